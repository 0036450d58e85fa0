/* The summary's table of spans and kernels: each name's times, and what was counted while one was open. */
#ifndef QUERY_SUMMARY_SPANS_H
#define QUERY_SUMMARY_SPANS_H

#include "query/span_totals.h"

enum { SPAN_TABLE_MOST_ROWS = 200, SPAN_TABLE_MOST_SERIES = 64 };

typedef struct span_figure {
    int32_t series;
    hws_reading reading; /* NaN where its source is read too seldom to tell. */
    hws_sum sum;
    bool own_thread; /* Counted on the spans' own threads. Otherwise it is all that the series covers, such as
                        the whole process. */
    double counted;  /* The share of the spans' time for which it was measured. */
} span_figure;

typedef struct span_row {
    const hws_record_kind *kind;
    const char *name;
    span_total total;
    bool too_short; /* For the sampling interval, so it has no figures. */
    span_figure *figures;
    size_t figure_count;
} span_row;

typedef struct span_table {
    span_row *rows; /* The most time first. */
    size_t count;
    int64_t omitted; /* Spans whose names have no row. */
    span_totals totals[2];
} span_table;

/* A failure sticks to the reader. */
span_table span_table_of(reader *source, series_list series, time_range range);
void span_table_free(span_table *self);

/* From spans_json.c: adds `spans` and `spans_omitted`. */
void summary_add_spans(reader *source, series_list series, time_range range, cJSON *summary);

#endif
