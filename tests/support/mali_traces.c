#include "support/mali_traces.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/files.h"
#include "support/gpu_rig.h"
#include "support/suite.h"

void for_each_trace(void (*visit)(const char *file, cJSON *trace))
{
    char pattern[HWS_PATH_SIZE];
    snprintf(pattern, sizeof pattern, "%s/mali/traces/*.json", reference_data());
    glob_t files;
    ck_assert_int_eq(glob(pattern, 0, NULL, &files), 0);
    hws_os os = hws_os_native();
    for (size_t at = 0; at < files.gl_pathc; at++) {
        char *text = hws_read_whole_file(&os, "%s", files.gl_pathv[at]);
        cJSON *trace = cJSON_Parse(text);
        ck_assert_msg(trace != NULL, "cannot read %s", files.gl_pathv[at]);
        visit(strrchr(files.gl_pathv[at], '/') + 1, trace);
        cJSON_Delete(trace);
        free(text);
    }
    globfree(&files);
    rig_close();
}

int64_t trace_number(const cJSON *object, const char *key)
{
    const cJSON *item = MEMBER(object, key);
    return cJSON_IsString(item) ? strtoll(item->valuestring, NULL, 0)
           : item != NULL       ? (int64_t)item->valuedouble
                                : 0;
}

bool trace_says(const cJSON *object, const char *key, const char *text)
{
    const char *found = cJSON_GetStringValue(MEMBER(object, key));
    return found != NULL && strcmp(found, text) == 0;
}

size_t trace_bytes(const cJSON *object, const char *key, void *out, size_t size)
{
    const char *hex = cJSON_GetStringValue(MEMBER(object, key));
    size_t length = hex != NULL ? strlen(hex) / 2 : 0;
    if (length > size)
        ck_abort_msg("%zu recorded bytes do not fit in %zu", length, size);
    for (size_t at = 0; at < length; at++)
        ((unsigned char *)out)[at] =
            (unsigned char)strtol((char[]){hex[2 * at], hex[2 * at + 1], '\0'}, NULL, 16);
    return length;
}

long trace_result(const cJSON *call)
{
    return (long)(trace_number(call, "ret") >= 0 ? trace_number(call, "ret") : -trace_number(call, "errno"));
}

void trace_memory(const cJSON *call, unsigned char *mapping, size_t size)
{
    const cJSON *memory = MEMBER(call, "memory");
    ck_assert_uint_le(trace_number(memory, "offset") + trace_number(memory, "length"), size);
    memset(mapping + trace_number(memory, "offset"), 0, (size_t)trace_number(memory, "length"));
    const cJSON *piece;
    cJSON_ArrayForEach (piece, MEMBER(memory, "pieces")) {
        size_t offset = (size_t)trace_number(piece, "offset");
        trace_bytes(piece, "hex", mapping + offset, size - offset);
    }
}

hws_sim_model trace_model(const cJSON *trace)
{
    const cJSON *gpu = MEMBER(trace, "gpu");
    const cJSON *blocks = MEMBER(MEMBER(trace, "expected"), "block_extents");
    hws_sim_model model = rig_quiet_model(cJSON_GetStringValue(MEMBER(gpu, "product")));
    char *minor;
    model.version.major =
        (unsigned)strtoul(cJSON_GetStringValue(MEMBER(MEMBER(trace, "driver"), "abi")), &minor, 10);
    model.version.minor = (unsigned)strtoul(minor + 1, NULL, 10);
    model.config.l2_slices = (uint32_t)trace_number(blocks, "memory");
    model.config.core_mask =
        trace_says(gpu, "topology", "as_shipped")
            ? (UINT64_C(1) << trace_number(blocks, "core")) - 1
            : (uint64_t)trace_number(MEMBER(MEMBER(trace, "expected"), "constants"), "shader_core_mask");
    model.clock_domains = model.product->csf;
    model.has_clock_file = false;
    return model;
}
