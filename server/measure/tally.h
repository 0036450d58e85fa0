/* Adds up a sampler's output in memory: its series, each one's sum, and its notes. */
#ifndef MEASURE_TALLY_H
#define MEASURE_TALLY_H

#include "hwscope/sampler.h"
#include "support/json.h"

typedef struct tally_stream {
    char *label;
    uint32_t width;
    int64_t period_ns;
    int64_t from_ns; /* The time that its sums cover. Both are 0 until it has a row. */
    int64_t to_ns;
    int32_t *members; /* Its counts and gauges. */
    size_t member_count;
} tally_stream;

typedef struct tally {
    hws_series_set *set;
    int32_t series_count;
    hws_sum *sums; /* Indexed by series. */
    tally_stream *streams;
    int32_t stream_count;
    struct tally_join *joins; /* One for each formula across streams. */
    size_t join_count;
    cJSON *messages; /* [{message, hint}] */
    bool failed;     /* Memory ran out, and nothing more is added. */
} tally;

/* Start from {0}. */
hws_sink tally_sink(tally *counted);
void tally_free(tally *counted);
/* Starts the sums afresh. */
void tally_clear(tally *counted);

/* As a stored session would give it for the same rows. */
hws_reading tally_read(const tally *counted, int32_t index);

/* Adds the series' description to a list, and gives it. */
cJSON *tally_describe(const tally *counted, int32_t index, cJSON *list);
/* The same with the series' value, total and coverage. */
cJSON *tally_report(const tally *counted, int32_t index, cJSON *list);

#endif
