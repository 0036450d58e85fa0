/* Measures a command again and again. */
#ifndef STAT_REPEAT_H
#define STAT_REPEAT_H

#include "stat/report.h"

/* What `stat` and `versus` do around each run. */
typedef struct run_habits {
    int64_t warmups;
    const char *prepare; /* Shell lines, or NULL: before each run, and after the last. */
    const char *cleanup;
    bool ignores_failure; /* A run counts whatever its exit code. */
} run_habits;

typedef struct repetition {
    run_plan plan; /* Without a command, a run lasts for the duration or until an interrupt. */
    run_habits habits;
    int64_t runs;
} repetition;

/* Adds the counters of the report's instruments, and wall.time, to those that were asked for. */
bool stat_choose_counters(stat_report *report, const machine *host, settings *wanted, problem *why);

/* False if it could not go on. Runs that failed, or an interrupt, give true and a problem. The report keeps
 * what was measured in either case. `exit_code` gets that of the first run that failed, or 0. */
bool stat_repeat(const repetition *all, stat_report *report, int *exit_code, problem *why);

typedef struct failure_words {
    char text[96];
} failure_words;

/* "failed with exit code 7", or "was killed by signal 9 (Killed)". */
failure_words word_failure(int exit_code, int signal);

/* Renames the session of a run that failed or was interrupted, so that `compare` does not take it. */
void set_session_aside(const run_plan *plan, const run_result *result);

#endif
