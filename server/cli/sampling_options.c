#include "cli/sampling_options.h"

#include <string.h>

const cli_option sampling_options[] = {
    {"counters", 'e', "A,B", "counters, presets and NAME=FORMULA; repeatable (default: overview)"},
    {"interval", 'I', "TIME", "time between samples, from 100us to 60s (default: 100ms)"},
    {"per-cpu", 0, NULL, "a series for each CPU too"},
    {"per-thread", 0, NULL, "a series for each thread too"},
    {"no-inherit", 0, NULL, "leave out the descendants of a process, app or command"},
    {"stacks", 'g', NULL, "sample call stacks, for `profile` and flame graphs"},
    {"stack-rate", 'F', "N", "stacks a second for each running thread (default: 999)"},
    {"stack-event", 0, "COUNTER", "take stacks on this counter, such as page-faults, and not on time"},
    {"explain", 0, NULL, "record frames, stacks, waits and scheduling, for `explain`"},
    SIMULATE_GPU_OPTION,
    {NULL},
};

const cli_option target_options[] = {
    {"all-cpus", 'a', NULL, "the whole system"},
    {"pid", 'p', "N,M", "running processes, with their threads and descendants; repeatable"},
    {"app", 0, "NAME",
     "every process of a program, script or package: waited for, and followed through restarts"},
    {"cgroup", 0, "PATH", "a cgroup"},
    {NULL},
};

static bool read_target(const invocation *call, settings *out, problem *why)
{
    int targets = 0;
    for (const cli_option *option = target_options; option->name != NULL; option++)
        targets += (cli_value(call, option->name) != NULL) + (option->value != NULL &&
                                                              strcmp(option->name, "pid") != 0 &&
                                                              cli_nth_value(call, option->name, 1) != NULL);
    /* As in perf, a command beside a target only sets how long that is measured. */
    bool is_system = cli_value(call, "all-cpus") != NULL;
    if (targets > 1)
        return refuse(why, PROBLEM_INVALID, "give one of -a, --pid, --app and --cgroup",
                      "there is more than one target");
    if (cli_value(call, "app") != NULL)
        return settings_name_target(out, HWS_TARGET_APP, cli_value(call, "app"), why);
    if (cli_value(call, "cgroup") != NULL)
        return settings_name_target(out, HWS_TARGET_CGROUP, cli_value(call, "cgroup"), why);
    out->target_kind = is_system ? HWS_TARGET_SYSTEM : HWS_TARGET_DEFAULT;
    const char *list;
    for (int at = 0; (list = cli_nth_value(call, "pid", at)) != NULL; at++)
        if (!settings_add_pids(out, list, why))
            return false;
    return true;
}

static bool read_stacks(const invocation *call, settings *out, problem *why)
{
    int64_t rate = 0;
    const char *event = cli_value(call, "stack-event");
    out->stacks = cli_value(call, "stacks") != NULL;
    out->explain = cli_value(call, "explain") != NULL;
    return cli_integer(call, "stack-rate", 1, HWS_MAX_STACK_RATE, &rate, why) &&
           settings_choose_stacks(out, (int)rate, event, why);
}

bool cli_settings(const invocation *call, settings *out, problem *why)
{
    *out = settings_default();
    out->per_cpu = cli_value(call, "per-cpu") != NULL;
    out->per_thread = cli_value(call, "per-thread") != NULL;
    out->no_inherit = cli_value(call, "no-inherit") != NULL;
    const char *list;
    for (int at = 0; (list = cli_nth_value(call, "counters", at)) != NULL; at++)
        if (!settings_add_counters(out, list, why))
            return false;
    if (!cli_duration(call, "interval", "ms", &out->interval_ns, why) ||
        !cli_duration(call, "duration", "s", &out->duration_ns, why))
        return false;
    if (out->interval_ns < HWS_MIN_INTERVAL_NS || out->interval_ns > HWS_MAX_INTERVAL_NS)
        return refuse(why, PROBLEM_INVALID, "give an interval from 100us to 60s", "--interval cannot be %s",
                      cli_value(call, "interval"));
    if (cli_value(call, "duration") != NULL &&
        (out->duration_ns < 1000000 || out->duration_ns > MAX_DURATION_S * INT64_C(1000000000)))
        return refuse(why, PROBLEM_INVALID,
                      "give a duration from 1ms to a year, or none to record until Ctrl-C",
                      "--duration cannot be %s", cli_value(call, "duration"));
    return read_stacks(call, out, why) && read_target(call, out, why) &&
           ((call->launched != NULL && out->target_kind == HWS_TARGET_DEFAULT) ||
            settings_check_inherit(out, why));
}
