/* Stores sessions with exactly the samples that a test describes: see tests/support/described.mjs, which
 * fills in the defaults. Reads a JSON array of descriptions, and prints each session's id. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "measure/session_writer.h"
#include "session/loss.h"

static int64_t nanoseconds(const cJSON *parent, const char *key)
{
    return llround(json_number(parent, key) * 1e6);
}

/* A text holds an integer that a double would round. */
static int64_t stored_value(const cJSON *item)
{
    if (cJSON_IsString(item))
        return strtoll(item->valuestring, NULL, 10);
    return cJSON_IsNull(item) ? HWS_NOT_MEASURED : llround(item->valuedouble);
}

static void add_series(const hws_sink *sink, const cJSON *all)
{
    int32_t index = 0;
    const cJSON *one;
    cJSON_ArrayForEach (one, all) {
        const char *kind = json_text(one, "kind", "");
        hws_series series = {.name = json_text(one, "name", ""),
                             .kind = strcmp(kind, "count") == 0   ? HWS_COUNT
                                     : strcmp(kind, "gauge") == 0 ? HWS_GAUGE
                                                                  : HWS_DERIVED,
                             .role = json_flag(one, "internal") ? HWS_ROLE_INTERNAL : HWS_ROLE_CHOSEN,
                             .unit = json_text(one, "unit", ""),
                             .group = "",
                             .description = json_text(one, "description", ""),
                             .formula = json_text(one, "formula", ""),
                             .scale = json_number(one, "scale"),
                             .stream = (int32_t)json_integer(one, "stream", HWS_NONE),
                             .column = (int32_t)json_integer(one, "column", HWS_NONE),
                             .enabled = (int32_t)json_integer(one, "enabled", HWS_NONE),
                             .running = (int32_t)json_integer(one, "running", HWS_NONE),
                             .traits = (json_flag(one, "estimated") ? HWS_ESTIMATED : 0) |
                                       (json_flag(one, "peak_matters") ? HWS_PEAK_MATTERS : 0) |
                                       (json_flag(one, "no_rate") ? HWS_NO_RATE : 0) |
                                       (json_flag(one, "idle_is_zero") ? HWS_IDLE_IS_ZERO : 0)};
        sink->series(sink->self, index++, &series);
    }
}

static void add_rows(const hws_sink *sink, int32_t stream, const cJSON *rows)
{
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        int64_t values[HWS_ROW_HEAD + 256];
        size_t at = 0;
        for (const cJSON *item = row->child; item != NULL && at < sizeof values / sizeof *values;
             item = item->next, at++)
            values[at] = at < HWS_ROW_HEAD ? nanoseconds(item, NULL) : stored_value(item);
        sink->rows(sink->self, stream, values, 1);
    }
}

static hws_marker_kind marker_kind(const char *name)
{
    hws_marker_kind kind = HWS_MARKER_KINDS - 1;
    while (kind != HWS_MARKER_PLAIN && strcmp(hws_marker_kind_name(kind), name) != 0)
        kind--;
    return kind;
}

static void add_content(const hws_sink *sink, const cJSON *described)
{
    const cJSON *item;
    int32_t index = 0;
    cJSON_ArrayForEach (item, json_get(described, "streams"))
        sink->stream(
            sink->self, index++,
            &(hws_stream){"test", "", (uint32_t)json_integer(item, "width", 0), nanoseconds(item, "period")});
    add_series(sink, json_get(described, "series"));
    index = 0;
    cJSON_ArrayForEach (item, json_get(described, "streams"))
        add_rows(sink, index++, json_get(item, "rows"));
    cJSON_ArrayForEach (item, json_get(described, "events"))
        sink->event(sink->self,
                    &(hws_event){(hws_event_kind)json_integer(item, "kind", 0), nanoseconds(item, "start"),
                                 nanoseconds(item, "end"), json_text(item, "name", ""),
                                 json_text(item, "detail", ""), json_text(item, "source", "user"),
                                 (int32_t)json_integer(item, "thread", 0),
                                 (int32_t)json_integer(item, "depth", 0),
                                 marker_kind(json_text(item, "marker_kind", ""))});
    cJSON_ArrayForEach (item, json_get(described, "frames"))
        hws_sink_record(
            sink,
            &(hws_record){&hws_frame_records, nanoseconds(cJSON_GetArrayItem(item, 0), NULL),
                          nanoseconds(cJSON_GetArrayItem(item, 1), NULL),
                          (hws_value[]){{json_integer(cJSON_GetArrayItem(item, 2), NULL, 0)},
                                        {json_integer(cJSON_GetArrayItem(item, 3), NULL, HWS_NOT_MEASURED)}},
                          "test"});
}

static bool store_one(store *sessions, const cJSON *described, problem *why)
{
    session_header header = {.name = json_text(described, "name", NULL),
                             .interval_ns = nanoseconds(described, "interval"),
                             .simulated = json_flag(described, "simulated"),
                             .settings = json_get(described, "settings"),
                             .device = json_get(described, "device")};
    session_writer *writer = session_writer_open(sessions, &header, why);
    if (writer == NULL)
        return false;
    printf("%lld\n", (long long)session_writer_id(writer));
    hws_sink sink = session_writer_sink(writer);
    add_content(&sink, described);
    hws_progress progress = {.stop_ns = nanoseconds(described, "length"),
                             .samples = json_integer(described, "samples", 0),
                             .lost = json_loss(described)};
    progress.lost_samples = progress.lost.of[HWS_LOST_SAMPLES];
    problem cut_short = {PROBLEM_FAILED, "cut short by the test"};
    return session_writer_finish(writer, &progress, json_flag(described, "interrupted") ? &cut_short : NULL,
                                 why);
}

int main(int count, char **arguments)
{
    text input = {0};
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, stdin)) > 0;)
        text_append(&input, block, size);
    problem why = {0};
    cJSON *all = json_parse(text_string(&input), input.length, "the input", &why);
    store *sessions = all != NULL && count == 2 ? sessions_open(arguments[1], true, &why) : NULL;
    bool stored = sessions != NULL;
    const cJSON *described;
    cJSON_ArrayForEach (described, all)
        stored = stored && store_one(sessions, described, &why);
    fputs(why.message, stderr);
    sessions_close(sessions);
    cJSON_Delete(all);
    text_finish(&input);
    return !stored;
}
