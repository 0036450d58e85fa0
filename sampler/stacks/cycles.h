/* Turns a sample's cycles into time, by how fast its CPU has lately run the target. */
#ifndef HWS_STACKS_CYCLES_H
#define HWS_STACKS_CYCLES_H

#include "perf/tap.h"

/* Start from all zero. */
typedef struct hws_cycle_times {
    hws_tap_total now[HWS_MAX_CPUS]; /* For hws_tap_totals(). */
    hws_tap_total before[HWS_MAX_CPUS];
    double ns_per_cycle[HWS_MAX_CPUS];
    int64_t sampled_ns[HWS_MAX_CPUS];
} hws_cycle_times;

/* `period_ns` is what the kernel aims at. */
int64_t hws_time_of_cycles(hws_cycle_times *times, const hws_tapped_record *record, int64_t cycles,
                           int64_t period_ns);

#endif
