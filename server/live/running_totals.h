/* The default counters, added up for as long as somebody scrapes them. Totals outlast a pause in sampling. */
#ifndef LIVE_RUNNING_TOTALS_H
#define LIVE_RUNNING_TOTALS_H

#include "measure/measurement.h"
#include "measure/tally.h"

/* An integer for as long as all its parts are, which a double would round. */
typedef struct running_total {
    bool is_measured;
    int64_t exact;
    double rest;
} running_total;

typedef struct running_series {
    cJSON *described;
    hws_reading recent;
    running_total earlier; /* Before sampling last began. */
    running_total total;
} running_series;

/* Start from {0}. One thread at a time uses it. */
typedef struct running_totals {
    settings wanted;
    measurement measuring;
    tally since_start; /* Of sampling. */
    tally recent;
    running_series *series;
    size_t series_count;
    int64_t wanted_until_ns;
    int64_t taken_ns; /* When the tallies were last read into `series`. */
    hws_loss earlier_loss;
    bool is_ready; /* There has been a sample since sampling last began. */
} running_totals;

/* Begins sampling, or keeps it going for another five minutes. */
bool running_totals_want(running_totals *totals, const machine *host, problem *why);
/* Call a few times a second. Returns whether it still samples. */
bool running_totals_pump(running_totals *totals);
cJSON *running_totals_report(const running_totals *totals);
void running_totals_free(running_totals *totals);

/* The steps of those that need no sampler: readies `measuring` and its sinks, and reads what they have got.
 */
void running_totals_begin(running_totals *totals, const machine *host);
void running_totals_take(running_totals *totals);

#endif
