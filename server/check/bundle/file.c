#include "check/bundle/file.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REMEDY "name a file that `hwscope check --bundle FILE` wrote"

enum { FORMAT = 1, LARGEST_SIZE = 64 << 20, MOST_CALLS = 200000 };

static bool is_text(const tape_answer *answer)
{
    for (size_t at = 0; at < answer->size; at++)
        if (!isprint((unsigned char)answer->bytes[at]) && !isspace((unsigned char)answer->bytes[at]))
            return false;
    return true;
}

static void write_answer(text *out, const tape_answer *answer)
{
    text_printf(out, "{\"step\":%lld,\"nth\":%lld,\"result\":%lld", (long long)answer->place.step,
                (long long)answer->place.nth, (long long)answer->result);
    if (answer->size > 0 && is_text(answer)) {
        text_add(out, ",\"text\":");
        json_print_text(out, answer->bytes);
    } else if (answer->size > 0) {
        text_add(out, ",\"hex\":\"");
        for (size_t at = 0; at < answer->size; at++)
            text_printf(out, "%02x", (unsigned char)answer->bytes[at]);
        text_add(out, "\"");
    }
    text_add(out, "}");
}

void bundle_write(text *out, const cJSON *report, const tape *answers)
{
    text_printf(out,
                "{\"hwscope_bundle\":%d,\"hwscope_version\":\"" HWSCOPE_VERSION "\",\n\"report\":", FORMAT);
    json_print(out, report);
    text_add(out, ",\n\"steps\":[");
    for (size_t at = 0; at < answers->step_count; at++) {
        text_add(out, at > 0 ? "," : "");
        json_print_text(out, answers->steps[at]);
    }
    text_add(out, "],\n\"calls\":[");
    const char *separator = "\n";
    for (size_t at = 0; at < answers->track_count; at++) {
        const tape_track *track = answers->tracks[at];
        /* A call that is not in a bundle is answered with ENOENT. */
        if (track->count == 0 || (track->count == 1 && track->answers[0].result == -ENOENT))
            continue;
        text_printf(out, "%s{\"call\":", separator);
        json_print_text(out, track->call);
        for (size_t answer = 0; answer < track->count; answer++) {
            text_add(out, answer == 0 ? ",\"answers\":[" : ",");
            write_answer(out, &track->answers[answer]);
        }
        text_add(out, "]}");
        separator = ",\n";
    }
    text_add(out, "\n]}\n");
}

static bool read_answer(tape *answers, const char *call, const cJSON *item)
{
    text bytes = {0};
    text_add(&bytes, json_text(item, "text", ""));
    const char *hex = json_text(item, "hex", "");
    for (; isxdigit((unsigned char)hex[0]) && isxdigit((unsigned char)hex[1]); hex += 2)
        text_append(&bytes,
                    &(unsigned char){(unsigned char)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16)}, 1);
    tape_place place = {json_integer(item, "step", -1), json_integer(item, "nth", -1)};
    bool is_sound = *hex == '\0' && place.step >= 0 && place.nth >= 0;
    if (is_sound && !bytes.failed)
        tape_put(answers, call, place, json_integer(item, "result", 0), bytes.bytes, bytes.length);
    answers->failed |= !text_finish(&bytes);
    return is_sound;
}

static bool read_document(const cJSON *document, const char *path, tape *answers, problem *why)
{
    int64_t format = json_integer(document, "hwscope_bundle", 0);
    if (format > FORMAT)
        return refuse(why, PROBLEM_INVALID, "replay it with a newer hwscope", "%s is a bundle of format %lld",
                      path, (long long)format);
    const cJSON *calls = json_get(document, "calls");
    bool is_sound = format == FORMAT && cJSON_IsArray(calls) && cJSON_GetArraySize(calls) <= MOST_CALLS;
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(document, "steps"))
        tape_add_step(answers, json_text(item, NULL, ""));
    cJSON_ArrayForEach (item, calls) {
        const cJSON *answer;
        cJSON_ArrayForEach (answer, json_get(item, "answers"))
            is_sound = is_sound && read_answer(answers, json_text(item, "call", ""), answer);
    }
    answers->step = 0;
    if (!is_sound || answers->step_count == 0)
        return refuse(why, PROBLEM_INVALID, REMEDY, "%s is not a bundle, or is damaged", path);
    return !answers->failed || refuse_memory(why);
}

bool bundle_read(const char *path, tape *answers, problem *why)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return refuse(why, PROBLEM_INVALID, REMEDY, "cannot open %s: %s", path, strerror(errno));
    text content = {0};
    char block[16384];
    for (size_t got = sizeof block; got == sizeof block && content.length <= LARGEST_SIZE && !content.failed;)
        text_append(&content, block, got = fread(block, 1, sizeof block, file));
    fclose(file);
    cJSON *document = content.length <= LARGEST_SIZE
                          ? json_parse(text_string(&content), content.length, path, &(problem){0})
                          : NULL;
    text_finish(&content);
    bool done = read_document(document, path, answers, why);
    cJSON_Delete(document);
    return done;
}
