/* Made-up sessions, stored as `simulated` through the real writer. The same plan gives the same samples. */
#ifndef TESTS_SUPPORT_SYNTHETIC_H
#define TESTS_SUPPORT_SYNTHETIC_H

#include "measure/session_writer.h"

typedef struct synthetic_plan {
    const char *name;
    int64_t start_ns;
    int64_t interval_ns; /* Each row ends up to 3% of this late. */
    int64_t samples;
    int series; /* Ten CPU counts, then the same for @cpu0, @cpu1 and so on. cpu.ipc comes with them. */
    /* Adds what makes reading hard: multiplexing, lost samples, missing values, a 90 s suspend after two
     * thirds, a slower stream of gauges, a thread's short stream, frames, spans, markers and notes. */
    bool varied;
    uint64_t seed;
    const hws_sink *observer; /* Also gets it all. May be NULL. */
    /* Called after each commit, which is once a second of the session. May be NULL. */
    void (*on_commit)(void *arg, int64_t id, const hws_progress *progress);
    void *arg;
} synthetic_plan;

/* Gives the session's id, or 0 if it was not stored whole. */
int64_t synthetic_record(store *sessions, const synthetic_plan *plan, problem *why);

/* A seeded number from 0 to `count` - 1. */
int64_t random_below(uint64_t *state, int64_t count);

#endif
