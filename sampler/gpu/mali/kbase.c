#include "gpu/mali/kbase.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/mali/kbase_abi.h"
#include "os/files.h"

enum { MAX_PROPERTY_BYTES = 1 << 16 };

/* Most platforms leave the driver's top clock at a placeholder no higher than this. */
enum { PLACEHOLDER_KHZ = 100000 };

typedef struct {
    uint64_t of[KBASE_PROPERTY_LIMIT];
    bool has_gpu_features;
} properties;

long hws_kbase_legacy_call(const hws_os *os, int fd, uint32_t request, void *argument)
{
    long result = os->ioctl(os, fd, request, (uintptr_t)argument);
    uint32_t code;
    memcpy(&code, argument, sizeof code);
    if (result < 0 || code == 0)
        return result;
    return code == LEGACY_OUT_OF_MEMORY ? -ENOMEM : -EIO;
}

/* Sends version 0.0: given its own major version, the driver would hide its real minor one. */
static long check_version(const hws_os *os, int fd, hws_mali_version *version)
{
    long failure = -ENOTTY;
    for (hws_mali_api api = HWS_API_LEGACY; api <= HWS_API_CSF; api++) {
        legacy_version check = {0};
        long result = api == HWS_API_LEGACY
                          ? hws_kbase_legacy_call(os, fd, LEGACY_VERSION, &check)
                          : os->ioctl(os, fd, api == HWS_API_JM ? KBASE_VERSION_JM : KBASE_VERSION_CSF,
                                      (uintptr_t)&check.version);
        if (result >= 0 && check.version.major != 0) {
            *version = (hws_mali_version){api, check.version.major, check.version.minor};
            return 0;
        }
        if (result == -EACCES)
            failure = result;
    }
    return failure;
}

int hws_kbase_open(const hws_os *os, const hws_gpu *gpu, hws_mali_version *version, hws_error *error)
{
    int fd = os->open(os, gpu->node, O_RDONLY);
    long result = fd >= 0 ? check_version(os, fd, version) : fd;
    if (result < 0) {
        hws_gpu_fail(gpu, result, fd >= 0 ? "get a driver version from" : "open", error);
        hws_close_file(os, &fd);
        return -1;
    }
    /* Some drivers refuse this and work all the same; a real problem shows in the next request. */
    legacy_flags flags = {.code = LEGACY_CODE_FLAGS, .flags = KBASE_FLAG_MONITOR};
    if (version->api == HWS_API_LEGACY)
        hws_kbase_legacy_call(os, fd, LEGACY_SET_FLAGS, &flags);
    else
        os->ioctl(os, fd, KBASE_SET_FLAGS, (uintptr_t)&flags.flags);
    return fd;
}

static long parse_properties(const unsigned char *records, size_t size, properties *out)
{
    for (size_t at = 0; at < size;) {
        uint32_t key;
        if (size - at < sizeof key)
            return -EPROTO;
        memcpy(&key, records + at, sizeof key);
        at += sizeof key;
        size_t width = (size_t)1 << (key & 3);
        if (size - at < width)
            return -EPROTO;
        uint64_t value = 0;
        memcpy(&value, records + at, width);
        at += width;
        if (key >> 2 < KBASE_PROPERTY_LIMIT)
            out->of[key >> 2] = value;
        out->has_gpu_features |= key >> 2 == KBASE_PROPERTY_GPU_FEATURES;
    }
    return 0;
}

static long read_properties(const hws_os *os, int fd, properties *out)
{
    long size = os->ioctl(os, fd, KBASE_GET_PROPERTIES, (uintptr_t) & (kbase_buffer){0});
    if (size <= 0 || size > MAX_PROPERTY_BYTES)
        return size < 0 ? size : -EPROTO;
    unsigned char *records = calloc(1, (size_t)size);
    if (records == NULL)
        return -ENOMEM;
    kbase_buffer buffer = {.address = (uintptr_t)records, .size = (uint32_t)size};
    long result = os->ioctl(os, fd, KBASE_GET_PROPERTIES, (uintptr_t)&buffer);
    if (result >= 0)
        result = parse_properties(records, (size_t)size, out);
    free(records);
    return result;
}

static long read_legacy_properties(const hws_os *os, int fd, properties *out)
{
    legacy_properties legacy = {.code = LEGACY_CODE_PROPERTIES};
    long result = hws_kbase_legacy_call(os, fd, LEGACY_GET_PROPERTIES, &legacy);
    out->of[KBASE_PROPERTY_MAX_KHZ] = legacy.max_khz;
    out->of[KBASE_PROPERTY_L2_LOG2_SIZE] = legacy.l2_log2_size;
    out->of[KBASE_PROPERTY_L2_SLICES] = legacy.l2_slices;
    out->of[KBASE_PROPERTY_SHADER_PRESENT] = legacy.shader_present;
    out->of[KBASE_PROPERTY_L2_FEATURES] = legacy.l2_features;
    out->of[KBASE_PROPERTY_MEM_FEATURES] = legacy.mem_features;
    out->of[KBASE_PROPERTY_GPU_ID] = legacy.gpu_id;
    out->of[KBASE_PROPERTY_THREAD_FEATURES] = legacy.thread_features;
    out->of[KBASE_PROPERTY_CORE_GROUPS] = legacy.core_groups;
    for (unsigned group = 0; group < KBASE_MAX_GROUPS; group++)
        out->of[KBASE_PROPERTY_GROUP_MASK + group] = legacy.groups[group].mask;
    return result;
}

static void apply(const properties *known, hws_mali *mali)
{
    hws_gpu *gpu = &mali->gpu;
    const uint64_t *of = known->of;
    mali->config = (hws_mali_config){
        .gpu_id = of[KBASE_PROPERTY_GPU_ID],
        .core_groups = (uint32_t)of[KBASE_PROPERTY_CORE_GROUPS],
        .l2_slices = (uint32_t)of[KBASE_PROPERTY_L2_SLICES],
        .core_features = (uint32_t)of[KBASE_PROPERTY_CORE_FEATURES],
        .thread_features = (uint32_t)of[KBASE_PROPERTY_THREAD_FEATURES],
        .lacks_ray_tracing =
            known->has_gpu_features && (of[KBASE_PROPERTY_GPU_FEATURES] & KBASE_FEATURE_RAY_TRACING) == 0,
    };
    for (unsigned group = 0; group < mali->config.core_groups && group < KBASE_MAX_GROUPS; group++)
        mali->config.core_mask |= of[KBASE_PROPERTY_GROUP_MASK + group];
    if (mali->config.core_mask == 0)
        mali->config.core_mask = of[KBASE_PROPERTY_SHADER_PRESENT];
    if (of[KBASE_PROPERTY_L2_LOG2_SIZE] != 0 && of[KBASE_PROPERTY_L2_LOG2_SIZE] < 32)
        gpu->l2_slice_bytes = UINT32_C(1) << of[KBASE_PROPERTY_L2_LOG2_SIZE];
    if (of[KBASE_PROPERTY_MAX_KHZ] > PLACEHOLDER_KHZ && of[KBASE_PROPERTY_MAX_KHZ] <= UINT32_MAX)
        gpu->max_hz = (int64_t)of[KBASE_PROPERTY_MAX_KHZ] * 1000;
    hws_mali_identify(mali, (uint32_t)of[KBASE_PROPERTY_L2_FEATURES],
                      (uint32_t)of[KBASE_PROPERTY_MEM_FEATURES]);
}

/* The driver gives "K:r50p0-00eac0(GPL)". */
static void read_release(const hws_os *os, int fd, hws_gpu *gpu)
{
    char text[sizeof gpu->release] = "";
    kbase_buffer buffer = {.address = (uintptr_t)text, .size = sizeof text - 1};
    if (os->ioctl(os, fd, KBASE_GET_RELEASE, (uintptr_t)&buffer) < 0)
        return;
    const char *release = strncmp(text, "K:", 2) == 0 ? text + 2 : text;
    snprintf(gpu->release, sizeof gpu->release, "%.*s", (int)strcspn(release, "("), release);
}

/* For a node that cannot be asked: sysfs has "Mali-G52 2 cores r1p0 0x7402". */
static bool read_name(const hws_os *os, hws_gpu *gpu)
{
    char text[128];
    long length = hws_read_text(os, text, sizeof text, "%s/gpuinfo", gpu->sysfs);
    const char *end = length > 0 ? strstr(text, " cores") : NULL;
    while (end != NULL && end > text && *--end != ' ')
        continue;
    snprintf(gpu->name, sizeof gpu->name, "%.*s", end != NULL ? (int)(end - text) : 4,
             end != NULL ? text : "Mali");
    return length > 0;
}

static bool is_too_old(const hws_mali *mali)
{
    if (mali->product != NULL && mali->product->counters_per_block > 64)
        return !hws_kbase_is_from(mali->version, 34, 10);
    return mali->version.api != HWS_API_CSF && mali->version.major * 100 + mali->version.minor < 1002;
}

bool hws_kbase_probe(const hws_os *os, unsigned number, hws_mali *mali)
{
    static const char *const apis[] = {[HWS_API_LEGACY] = "UK", [HWS_API_JM] = "JM", [HWS_API_CSF] = "CSF"};
    hws_gpu *gpu = &mali->gpu;
    snprintf(gpu->driver, sizeof gpu->driver, "kbase");
    snprintf(gpu->node, sizeof gpu->node, "/dev/mali%u", number);
    snprintf(gpu->sysfs, sizeof gpu->sysfs, "/sys/class/misc/mali%u/device", number);
    int fd = hws_kbase_open(os, gpu, &mali->version, &gpu->no_counters);
    if (fd < 0 && gpu->no_counters.system_error == ENOENT)
        return number == 0 && read_name(os, gpu);
    if (fd < 0) {
        read_name(os, gpu);
        return true;
    }
    snprintf(gpu->abi, sizeof gpu->abi, "%s %u.%u", apis[mali->version.api], mali->version.major,
             mali->version.minor);
    properties known = {0};
    long result = mali->version.api == HWS_API_LEGACY ? read_legacy_properties(os, fd, &known)
                                                      : read_properties(os, fd, &known);
    if (mali->version.api != HWS_API_LEGACY)
        read_release(os, fd, gpu);
    hws_close_file(os, &fd);
    if (result < 0) {
        hws_gpu_fail(gpu, result, "read the GPU's properties from", &gpu->no_counters);
        read_name(os, gpu);
        return true;
    }
    apply(&known, mali);
    if (is_too_old(mali)) {
        hws_set_error(&gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
                      "the Mali driver (version %u.%u) is too old to give this GPU's counters",
                      mali->version.major, mali->version.minor);
        hws_set_remedy(&gpu->no_counters, "update the device's system software");
    }
    return true;
}
