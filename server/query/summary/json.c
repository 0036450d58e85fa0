/* A session's summary as JSON. */
#include <stdlib.h>

#include "query/schedule_json.h"
#include "query/summary/frames_json.h"
#include "query/summary/series.h"
#include "query/summary/spans.h"
#include "session/parts.h"
#include "support/series_json.h"

static void replace_text(cJSON *entry, const char *key, const char *value)
{
    cJSON_ReplaceItemInObjectCaseSensitive(entry, key, cJSON_CreateString(value));
}

static void name_remainder(cJSON *entry, const hws_series *whole)
{
    char name[HWS_NAME_SIZE + 8];
    snprintf(name, sizeof name, "%s@other", whole->name);
    replace_text(entry, "name", name);
    replace_text(entry, "label", "other threads");
    replace_text(entry, "part", "other");
    replace_text(entry, "part_family", "tid");
}

static void add_series(const reader *source, const series_summary *of, cJSON *entry)
{
    const hws_series *series = hws_series_set_get(source->set, of->index);
    json_describe_series(entry, source->set, of->index,
                         series->stream != HWS_NONE ? reader_stream(source, series->stream)->label : NULL);
    if (of->is_remainder)
        name_remainder(entry, series);
    json_add_flag(entry, "remainder", of->is_remainder);
    json_add_total(entry, of->reading, of->sum);
    json_add_number(entry, "total_low", of->bounds.low.total);
    json_add_number(entry, "total_high", of->bounds.high.total);
    bool has_mean = hws_series_is_rate(series) || !hws_series_has_total(series);
    json_add_number(entry, "mean", has_mean ? of->reading.value : NAN);
    json_add_number(entry, "min", of->values.peaks.low);
    json_add_number(entry, "max", of->values.peaks.high);
    json_add_number(entry, "p50", of->values.p50);
    json_add_number(entry, "p95", of->values.p95);
    json_add_number(entry, "p99", of->values.p99);
    json_add_number(entry, "coverage", of->reading.coverage);
    json_add_integer(entry, "samples", of->values.samples);
    json_add_number(entry, "percentile_error", of->values.rank_error);
    json_add_text(entry, "reason", of->reason);
}

cJSON *sessions_summary(store *sessions, const session_query *query, problem *why)
{
    time_range range;
    series_list series;
    reader *source = reader_open_query(sessions, query, &range, &series, why);
    if (source == NULL)
        return NULL;
    frame_statistics *frames = frame_statistics_of(source, range);
    series_summaries all =
        summarise_series(source, series, range, frames != NULL ? &frames->times : &(spread){0});

    /* The session is described after its samples are read, so that it names the damage among them. */
    cJSON *document = cJSON_CreateObject();
    json_add(document, "session", reader_describe_briefly(source));
    json_add_milliseconds(document, "from", range.from_ns);
    json_add_milliseconds(document, "to", range.to_ns);
    json_add_flag(document, "selection", range_length(range) < range_length(reader_whole(source)));
    cJSON *list = json_add_array(document, "series");
    for (size_t at = 0; at < all.count; at++)
        add_series(source, &all.items[at], json_add_object(list, NULL));
    json_add(document, "frames", frames_json(frames));
    summary_add_spans(source, series, range, document);
    summary_add_schedule(source, range, document);
    free(frames);
    free(all.items);
    free(series.indexes);
    return reader_conclude(source, document, why);
}
