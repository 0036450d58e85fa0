/* A sampler whose output goes to a stored session, to sinks in memory, or to both. */
#ifndef MEASURE_MEASUREMENT_H
#define MEASURE_MEASUREMENT_H

#include "measure/machine.h"
#include "measure/own_values.h"
#include "measure/session_writer.h"
#include "measure/settings.h"

/* How often to pump: seldom enough to cost little, and often enough to look live. */
#define PUMP_PERIOD_NS INT64_C(250000000)

/* Start from {host, wanted}, and set the rest of the first group as needed. All must outlive it. */
typedef struct measurement {
    const machine *host;
    const settings *wanted;
    store *sessions; /* NULL to store nothing. */
    const char *name;
    hws_sink sinks[3]; /* Each gets everything, in this order. */

    int64_t session_id;
    int64_t start_ns;      /* Time 0 of its session, on CLOCK_BOOTTIME. */
    hws_progress progress; /* `finished` is also set when another process asks it to stop. */
    hws_sampler *sampler;
    struct profiler *profiler;
    session_writer *writer;
    int64_t committed_ns;
} measurement;

/* Whether the counters are known and available, without taking hold of any. */
bool measurement_check(const machine *host, const settings *wanted, problem *why);

/* Holds nothing after a failure. */
bool measurement_start(measurement *m, problem *why);
/* Passes on what is new, and commits when that is due. After a failure, finish it with that cause. */
bool measurement_pump(measurement *m, problem *why);
/* The parts of that, for a caller that commits on another thread. The second starts the next period. */
void measurement_drain(measurement *m);
bool measurement_commit_is_due(measurement *m);
/* Frees them. */
void measurement_put(measurement *m, own_values taken);
/* Takes the last sample and lets go of the counters, without touching the store. */
void measurement_stop(measurement *m);
/* Takes the last sample and lets go of everything. `cut_short_by` is NULL for a complete session. */
bool measurement_finish(measurement *m, const problem *cut_short_by, problem *why);

#endif
