/* The options that `stat` and `versus` take from hyperfine. */
#ifndef CLI_HABIT_OPTIONS_H
#define CLI_HABIT_OPTIONS_H

#include "cli/command.h"
#include "stat/repeat.h"
#include "stat/run_statistics.h"

/* clang-format off */
#define HABIT_OPTIONS \
    {"runs", 0, "N", "the same as --repeat"}, \
    {"warmup", 'w', "N", "first make N runs that do not count (default 0)"}, \
    {"prepare", 0, "LINE", "run this in the shell before each run, untimed"}, \
    {"cleanup", 0, "LINE", "run this in the shell after the last run"}, \
    {"ignore-failure", 'i', NULL, "count a run whatever its exit code"}
/* clang-format on */

static inline const char *repeat_option(const invocation *call)
{
    return cli_value(call, "runs") != NULL ? "runs" : "repeat";
}

static inline bool cli_habits(const invocation *call, run_habits *out, problem *why)
{
    *out = (run_habits){.prepare = cli_value(call, "prepare"),
                        .cleanup = cli_value(call, "cleanup"),
                        .ignores_failure = cli_value(call, "ignore-failure") != NULL};
    return cli_integer(call, "warmup", 0, STAT_MAX_RUNS, &out->warmups, why);
}

#endif
