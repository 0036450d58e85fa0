/* Which series `stat` shows, and their values, for all CPUs or for some. */
#ifndef STAT_SHOWN_SERIES_H
#define STAT_SHOWN_SERIES_H

#include <sched.h>

#include "measure/machine.h"
#include "support/run_table.h"

/* Start from {0}. */
typedef struct series_filter {
    bool hides_wall_time;
    bool hides_threads;
    bool hides_cpus;
    bool has_cpus; /* Then `cpus` are those that count, and every CPU has its own series. */
    cpu_set_t cpus;
} series_filter;

/* A list such as "0,2-3". */
bool series_filter_choose_cpus(series_filter *self, const char *list, const machine *host, problem *why);

bool is_shown(const series_filter *self, const hws_series *series);

/* The value with each count summed over the chosen CPUs, and each level averaged. A series that belongs to no
 * CPU, such as memory, is as it is. `sums` is indexed by series. */
run_value value_on_cpus(const series_filter *self, const hws_series_set *set, int32_t index,
                        const hws_sum *sums);

#endif
