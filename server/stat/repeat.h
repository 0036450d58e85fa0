/* Measures a command again and again. */
#ifndef STAT_REPEAT_H
#define STAT_REPEAT_H

#include "stat/report.h"

typedef struct repetition {
    run_plan plan;
    int64_t warmups;
    int64_t runs;
    FILE *progress; /* Gets a line as each of several runs begins or fails. */
} repetition;

/* Adds the counters of the report's instruments, and wall.time, to those that were asked for. */
bool stat_choose_counters(stat_report *report, const machine *host, settings *wanted, problem *why);

/* False if it could not go on. Runs that failed, or an interrupt, give true and a problem. The report keeps
 * what was measured in either case. `exit_code` gets that of the first run that failed, or 0. */
bool stat_repeat(const repetition *all, stat_report *report, int *exit_code, problem *why);

#endif
