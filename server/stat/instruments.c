#include "stat/instruments.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The first of each is the default. */
static const instrument_scale amounts[] = {{"", 1, ""}, {"_K", 1e3, "K "}, {"_M", 1e6, "M "}, {NULL}};
static const instrument_scale times[] = {
    {"", 1e3, "us"}, {"_US", 1e3, "us"}, {"_MS", 1e6, "ms"}, {"_S", 1e9, "s"}, {NULL}};
static const instrument_scale kernel_times[] = {
    {"", 1, "ns"}, {"_US", 1e3, "us"}, {"_MS", 1e6, "ms"}, {"_S", 1e9, "s"}, {NULL}};

static const struct family {
    const char *name;
    const char *counters;
    const instrument_scale *scales;
    const char *series_prefix;
    const char *unit; /* If only the series in this unit are scaled. */
} families[FAMILY_COUNT] = {
    [FAMILY_WALL_CLOCK] = {"WALL_CLOCK", "wall.time", times, "wall."},
    [FAMILY_PMU] = {"PMU", "cpu.cycles,cpu.instructions", amounts, "cpu."},
    [FAMILY_MALI] = {"MALI", "gpu.work", amounts, "gpu."},
    [FAMILY_OPENCL_TIME] = {"OPENCL_TIMER", "cl.timer", kernel_times, "cl.", "ns"},
    [FAMILY_OPENCL_MEMORY] = {"OPENCL_MEMORY_USAGE", "cl.memory", amounts, "cl.", "bytes"},
    [FAMILY_SCHEDULER] = {"SCHEDULER", "", times},
};

static const struct instrument {
    const char *name;
    instrument_family family;
    bool timestamps;
} known[] = {
    {"WALL_CLOCK_TIMER", FAMILY_WALL_CLOCK},
    {"WALL_CLOCK_TIMESTAMPS", FAMILY_WALL_CLOCK, true},
    {"PMU", FAMILY_PMU},
    {"PMU_CYCLE_COUNTER", FAMILY_PMU},
    {"PMU_INSTRUCTION_COUNTER", FAMILY_PMU},
    {"MALI", FAMILY_MALI},
    {"OPENCL_TIMER", FAMILY_OPENCL_TIME},
    {"OPENCL_TIMESTAMPS", FAMILY_OPENCL_TIME, true},
    {"OPENCL_MEMORY_USAGE", FAMILY_OPENCL_MEMORY},
    {"SCHEDULER_TIMER", FAMILY_SCHEDULER},
    {"SCHEDULER_TIMESTAMPS", FAMILY_SCHEDULER, true},
    {NULL},
};

/* A suffix, once given, stays: "PMU_K,ALL" prints thousands. */
static void choose(instruments *chosen, const struct instrument *instrument, const instrument_scale *scale)
{
    if (chosen->scales[instrument->family] == NULL || *scale->suffix != '\0')
        chosen->scales[instrument->family] = scale;
    chosen->timestamps[instrument->family] |= instrument->timestamps;
}

static bool add_instrument(instruments *chosen, const char *input, problem *why)
{
    bool all = strcasecmp(input, "ALL") == 0;
    hws_suggestions nearest = {.input = input};
    for (const struct instrument *instrument = known; instrument->name != NULL; instrument++) {
        const instrument_scale *scale = families[instrument->family].scales;
        if (all)
            choose(chosen, instrument, scale);
        for (; !all && scale->suffix != NULL; scale++) {
            char name[64];
            snprintf(name, sizeof name, "%s%s", instrument->name, scale->suffix);
            hws_suggestions_consider(&nearest, name);
            if (hws_name_matches(name, input)) {
                choose(chosen, instrument, scale);
                return true;
            }
        }
    }
    if (all || strcasecmp(input, "NONE") == 0)
        return true;
    char suggestion[HWS_TEXT_SIZE];
    char hint[sizeof why->hint];
    hws_suggestions_text(&nearest, suggestion, sizeof suggestion);
    snprintf(hint, sizeof hint, "%s`hwscope stat --help` lists them, with the suffixes that fit", suggestion);
    return refuse(why, PROBLEM_INVALID, hint, "there is no instrument called \"%s\"", input);
}

bool instruments_parse(instruments *chosen, const char *list, problem *why)
{
    char name[HWS_NAME_SIZE];
    bool any = false;
    for (; hws_next_list_item(&list, name, sizeof name) > 0; any = true)
        if (!add_instrument(chosen, name, why))
            return false;
    chosen->given = true;
    return any || refuse(why, PROBLEM_INVALID, "name one, such as WALL_CLOCK_TIMER, or NONE",
                         "--instruments is empty");
}

typedef struct {
    bool available;
    hws_error why_not;
} availability;

static void check_counter(void *arg, const hws_counter *counter)
{
    availability *found = arg;
    found->available |= counter->status == HWS_OK;
    if (counter->status != HWS_OK) {
        snprintf(found->why_not.cause, HWS_TEXT_SIZE, "%s", counter->reason != NULL ? counter->reason : "");
        snprintf(found->why_not.remedy, HWS_TEXT_SIZE, "%s", counter->remedy != NULL ? counter->remedy : "");
    }
}

bool instruments_choose_counters(const instruments *chosen, const machine *host, settings *wanted,
                                 void (*note)(void *arg, const problem *missing), void *arg, problem *why)
{
    bool has_something = wanted->counters != NULL || chosen->scales[FAMILY_SCHEDULER] != NULL;
    problem missing = {0};
    for (instrument_family family = 0; family < FAMILY_COUNT; family++) {
        const char *list = chosen->scales[family] != NULL ? families[family].counters : "";
        for (char name[HWS_NAME_SIZE]; hws_next_list_item(&list, name, sizeof name) > 0;) {
            availability found = {.why_not = {.cause = "this machine has no such counters",
                                              .remedy = "`hwscope info` says what each source lacks"}};
            hws_find_counters(machine_context(host), &(hws_target){HWS_TARGET_COMMAND}, name, check_counter,
                              &found, NULL);
            has_something |= found.available;
            if (found.available && !settings_add_counters(wanted, name, why))
                return false;
            if (found.available)
                continue;
            problem_set(&missing, PROBLEM_CANNOT_MEASURE, found.why_not.remedy, "%s cannot measure %s: %s",
                        families[family].name, name, found.why_not.cause);
            note(arg, &missing);
        }
    }
    if (has_something || missing.code == PROBLEM_NONE)
        return true;
    *why = missing;
    return false;
}

const instrument_scale *instruments_scale_of(const instruments *chosen, const char *series, const char *unit)
{
    for (instrument_family family = 0; family < FAMILY_COUNT; family++) {
        const struct family *of = &families[family];
        if (of->series_prefix != NULL && strncmp(series, of->series_prefix, strlen(of->series_prefix)) == 0 &&
            (of->unit == NULL || strcmp(of->unit, unit) == 0))
            return chosen->scales[family];
    }
    return NULL;
}

const instrument_scale *instruments_time_scale(double ns)
{
    const instrument_scale *scale = times;
    while (scale[1].suffix != NULL && fabs(ns) >= scale[1].divisor)
        scale++;
    return scale;
}
