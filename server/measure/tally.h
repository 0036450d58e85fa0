/* Adds up a sampler's output in memory: its series, each one's sum, and its notes. */
#ifndef MEASURE_TALLY_H
#define MEASURE_TALLY_H

#include "hwscope/sampler.h"
#include "support/json.h"

typedef struct tally_stream {
    char *label;
    uint32_t width;
    int64_t period_ns;
    int64_t until_ns; /* The end of its latest row. */
    int32_t *members; /* Its series, formulas included. */
    size_t member_count;
} tally_stream;

typedef struct tally {
    hws_series_set *set;
    int32_t series_count;
    hws_sum *sums; /* Indexed by series. */
    tally_stream *streams;
    int32_t stream_count;
    cJSON *messages; /* [{message, hint}] */
    bool failed;     /* Memory ran out, and nothing more is added. */
} tally;

/* Start from {0}. */
hws_sink tally_sink(tally *counted);
void tally_free(tally *counted);
/* Starts the sums afresh. */
void tally_clear(tally *counted);

/* Adds the `inside_ns` of a row that lie in some window to that window's sums. */
void tally_add_row(const tally *counted, int32_t stream, const int64_t *row, int64_t inside_ns,
                   hws_sum *sums);

/* Adds {name, kind, unit, group, description, formula, role, label} to a list, and gives it. */
cJSON *tally_describe(const tally *counted, int32_t index, cJSON *list);
/* The same with the series' value, total and coverage. */
cJSON *tally_report(const tally *counted, int32_t index, cJSON *list);

#endif
