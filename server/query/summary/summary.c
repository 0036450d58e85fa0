#include <stdlib.h>

#include "query/summary/parts.h"

void add_total(cJSON *parent, hws_reading reading, hws_sum sum)
{
    if (reading.exact)
        json_add_integer(parent, "total", sum.total);
    else
        json_add_number(parent, "total", reading.total);
}

static const char *reason_for_null(const hws_series *series, hws_reading reading, const spread *values)
{
    if (isfinite(reading.value))
        return isnan(values->p50) ? "too few of its single samples have a value to give percentiles" : NULL;
    if (isinf(reading.value))
        return "its formula divides by zero in this window";
    if (reading.coverage == 0)
        return "its counter never got a turn on the hardware; record fewer events at once";
    if (values->samples == 0)
        return "it has no samples in this window";
    return series->kind == HWS_DERIVED ? "an input of its formula was not measured in this window"
                                       : "its source gave no value in this window";
}

static void describe(const reader *source, int32_t index, const meter *totals, const spread *values,
                     cJSON *entry)
{
    const hws_series *series = hws_series_set_get(source->set, index);
    hws_reading reading = meter_read(totals, index);
    reader_name_series(source, index, entry);
    json_add_text(entry, "group", series->group);
    json_add_text(entry, "role", role_name(series->role));
    add_total(entry, reading, meter_sum(totals, index));
    json_add_number(entry, "mean", reading.value);
    json_add_number(entry, "min", values->peaks.low);
    json_add_number(entry, "max", values->peaks.high);
    json_add_number(entry, "p50", values->p50);
    json_add_number(entry, "p95", values->p95);
    json_add_number(entry, "p99", values->p99);
    json_add_number(entry, "coverage", reading.coverage);
    json_add_integer(entry, "samples", values->samples);
    json_add_number(entry, "percentile_error", values->rank_error);
    json_add_text(entry, "reason", reason_for_null(series, reading, values));
}

static cJSON *describe_series(reader *source, series_list series, time_range range, const spread *frame_times)
{
    spread *spreads = reader_allocate(source, series.count, sizeof *spreads);
    if (spreads == NULL)
        return NULL;
    summary_spreads(source, series, range, spreads);
    meter *totals = meter_open(source, series);
    meter_add(totals, range);
    int32_t frame_time = frame_times->samples > 0 ? hws_series_set_find(source->set, "frame.time") : HWS_NONE;
    cJSON *list = cJSON_CreateArray();
    for (size_t at = 0; at < series.count; at++)
        describe(source, series.indexes[at], totals,
                 series.indexes[at] == frame_time ? frame_times : &spreads[at], json_add_object(list, NULL));
    meter_close(totals);
    free(spreads);
    return list;
}

cJSON *sessions_summary(store *sessions, const session_query *query, problem *why)
{
    time_range range;
    series_list series;
    reader *source = reader_open_query(sessions, query, &range, &series, why);
    if (source == NULL)
        return NULL;
    spread frame_times = {0};
    cJSON *frames = summary_frames(source, range, &frame_times);
    cJSON *list = describe_series(source, series, range, &frame_times);

    /* The session is described after its samples are read, so that it names the damage among them. */
    cJSON *document = cJSON_CreateObject();
    json_add(document, "session", reader_describe_briefly(source));
    json_add_milliseconds(document, "from", range.from_ns);
    json_add_milliseconds(document, "to", range.to_ns);
    json_add(document, "series", list);
    json_add(document, "frames", frames);
    summary_add_spans(source, series, range, document);
    free(series.indexes);
    return reader_conclude(source, document, why);
}
