/* The names of Arm Compute Library's benchmark instruments, as choices of counters and of what stat prints.
 */
#ifndef STAT_INSTRUMENTS_H
#define STAT_INSTRUMENTS_H

#include "measure/machine.h"
#include "measure/settings.h"

typedef enum instrument_family {
    FAMILY_WALL_CLOCK,
    FAMILY_PMU,
    FAMILY_MALI,
    FAMILY_OPENCL_TIME,
    FAMILY_OPENCL_MEMORY,
    FAMILY_SCHEDULER,
    FAMILY_COUNT
} instrument_family;

/* How the table prints a family's figures. */
typedef struct instrument_scale {
    const char *suffix;
    double divisor;
    const char *label; /* Takes the place of "ns", or goes before any other unit. */
} instrument_scale;

/* Start from {0}. */
typedef struct instruments {
    bool given;
    const instrument_scale *scales[FAMILY_COUNT]; /* NULL for a family that is not chosen. */
    bool timestamps[FAMILY_COUNT];
} instruments;

/* Adds a list such as "wall_clock_timer_ms,PMU". */
bool instruments_parse(instruments *chosen, const char *list, problem *why);

/* Adds their counters to the settings, and tells `note` what had to be left out. Refuses when nothing that
 * was asked for can be had. */
bool instruments_choose_counters(const instruments *chosen, const machine *host, settings *wanted,
                                 void (*note)(void *arg, const problem *missing), void *arg, problem *why);

/* The scale for a series, or NULL if no chosen instrument covers it. */
const instrument_scale *instruments_scale_of(const instruments *chosen, const char *series, const char *unit);
/* The one that suits a time. */
const instrument_scale *instruments_time_scale(double ns);

#endif
