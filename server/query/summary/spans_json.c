#include <math.h>

#include "query/summary/spans.h"
#include "support/series_json.h"

/* Less than this is a hole, and not the moment at a thread's start or end. */
static const double fully_counted = 0.99;

static const char *reason_of(const span_row *row, const hws_loss *lost)
{
    if (loss_touches(lost, row->kind == &hws_span_records ? HWS_LOST_SPANS : HWS_LOST_KERNELS))
        return "some were lost while recording, so these figures cover only the rest";
    if (row->too_short)
        return "it is shorter than the sampling interval, so the counters that fell in it cannot be told "
               "from "
               "those around it; record with a shorter --interval";
    const char *reason = NULL;
    for (size_t at = 0; at < row->figure_count; at++) {
        const span_figure *figure = &row->figures[at];
        if (!isfinite(figure->reading.value))
            return "a series is null where it was not measured, or its source is read too seldom to tell";
        if (figure->counted < fully_counted)
            reason = "a series covers only the share of these spans' time that `counted` gives";
    }
    return reason;
}

static void add_row(const reader *source, const span_row *row, const hws_loss *lost, cJSON *entry)
{
    const record_digest *whole = &row->total.whole;
    json_add_text(entry, "kind", row->kind->name);
    json_add_text(entry, "name", row->name);
    json_add_integer(entry, "count", whole->count);
    json_add_integer(entry, "cut", row->total.cut);
    json_add_number(entry, "total_ms", (double)row->total.inside_ns / 1e6);
    json_add_number(entry, "mean_ms", (double)whole->total_ns / (double)whole->count / 1e6);
    json_add_number(entry, "min_ms", (double)whole->shortest_ns / 1e6);
    json_add_number(entry, "max_ms", (double)whole->longest_ns / 1e6);
    json_add_flag(entry, "too_short", row->too_short);
    cJSON *list = json_add_array(entry, "series");
    for (size_t at = 0; at < row->figure_count; at++) {
        const span_figure *figure = &row->figures[at];
        const hws_series *series = hws_series_set_get(reader_series(source), figure->series);
        cJSON *object = json_add_object(list, NULL);
        json_add_text(object, "name", series->name);
        json_add_text(object, "unit", series->unit);
        json_add_total(object, figure->reading, figure->sum);
        json_add_number(object, "mean", figure->reading.value);
        json_add_flag(object, "own_thread", figure->own_thread);
        json_add_number(object, "counted", figure->counted);
    }
    json_add_text(entry, "reason", reason_of(row, lost));
}

void summary_add_spans(reader *source, series_list series, time_range range, cJSON *summary)
{
    span_table table = span_table_of(source, series, range);
    hws_loss lost = reader_loss(source);
    cJSON *list = json_add_array(summary, "spans");
    for (size_t at = 0; at < table.count; at++)
        add_row(source, &table.rows[at], &lost, json_add_object(list, NULL));
    json_add_integer(summary, "spans_omitted", table.omitted);
    span_table_free(&table);
}
