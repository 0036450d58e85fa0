/* The default counters, added up for as long as somebody scrapes them. Totals outlast a pause in sampling. */
#ifndef LIVE_RUNNING_TOTALS_H
#define LIVE_RUNNING_TOTALS_H

#include "measure/measurement.h"
#include "measure/tally.h"

/* Start from {0}. One thread at a time uses it. */
typedef struct running_totals {
    settings wanted;
    measurement measuring;
    tally counted;
    cJSON *series;
    int64_t wanted_until_ns;
    int64_t taken_ns; /* When the tally was last added to `series`. */
    int64_t earlier_lost_samples;
    bool is_ready; /* There has been a sample since sampling last began. */
} running_totals;

/* Begins sampling, or keeps it going for another five minutes. */
bool running_totals_want(running_totals *totals, const machine *host, problem *why);
/* Call a few times a second. Returns whether it still samples. */
bool running_totals_pump(running_totals *totals);
cJSON *running_totals_report(const running_totals *totals);
void running_totals_free(running_totals *totals);

#endif
