/* What to sample, from a request's JSON or a command's options. */
#ifndef MEASURE_SETTINGS_H
#define MEASURE_SETTINGS_H

#include "hwscope/hwscope.h"
#include "support/json.h"

#define DEFAULT_INTERVAL_NS INT64_C(100000000)
#define MAX_COUNTER_LIST_LENGTH 65536
#define MAX_TARGET_PIDS 1024
#define MAX_DURATION_S (366 * 86400)

/* Start from settings_default(). Owns its strings. */
typedef struct settings {
    char *counters; /* Separated by commas. NULL for the overview. */
    int64_t interval_ns;
    int64_t duration_ns; /* 0 for no limit. */
    bool per_cpu;
    bool per_thread;
    bool stacks; /* Set by any of the next three too. */
    bool explain;
    int stack_rate;                  /* 0 for the default. */
    char stack_event[HWS_NAME_SIZE]; /* Empty for time. */
    hws_target_kind target_kind;
    bool no_inherit;
    int pids[MAX_TARGET_PIDS]; /* Each once, in the order given. */
    size_t pid_count;
    char target_name[1024];
} settings;

static inline settings settings_default(void)
{
    return (settings){.interval_ns = DEFAULT_INTERVAL_NS};
}

/* {counters: [] or "A,B", interval_ms, duration_s, per_cpu, per_thread, no_inherit, stacks, stack_rate,
 * stack_event, explain, target: {pid: N or [N] or "N,M", or app or cgroup}}, all optional; or NULL. Other
 * members are the caller's to check. */
bool settings_from_json(settings *out, const cJSON *request, problem *why);
cJSON *settings_to_json(const settings *wanted);
bool settings_add_counters(settings *wanted, const char *list, problem *why);
/* After `stacks` and `explain` are set. 0 and NULL leave the defaults. */
bool settings_choose_stacks(settings *wanted, int rate, const char *event, problem *why);
/* Ids separated by commas or white space. */
bool settings_add_pids(settings *wanted, const char *list, problem *why);
bool settings_name_target(settings *wanted, hws_target_kind kind, const char *name, problem *why);
/* Refuses `no_inherit` for a target that has no descendants to leave out. */
bool settings_check_inherit(const settings *wanted, problem *why);
bool settings_copy(settings *out, const settings *wanted, problem *why);
bool settings_equal(const settings *a, const settings *b);
void settings_free(settings *wanted);

/* These point into the settings. */
hws_target settings_target(const settings *wanted);
hws_sampler_options settings_sampler_options(const settings *wanted);

#endif
