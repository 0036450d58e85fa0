/* Lanes to draw: the target's threads by state, and the CPUs by process. */
#ifndef QUERY_SCHEDULE_LANES_H
#define QUERY_SCHEDULE_LANES_H

#include "hwscope/topology.h"
#include "session/schedule.h"

enum { MOST_THREAD_LANES = 64 };

typedef struct thread_bin {
    int64_t ns[THREAD_STATES];
} thread_bin;

typedef struct cpu_bin {
    int64_t busy_ns;
    int32_t pid; /* Of the process that had the most of it. */
    int64_t its_ns;
} cpu_bin;

/* The range in `bin_count` equal parts. */
typedef struct schedule_lanes {
    time_range range;
    size_t bin_count;
    thread_total *threads; /* The busiest first. */
    size_t thread_count;
    size_t threads_omitted;
    thread_bin *thread_bins;         /* Lane after lane. */
    cpu_bin *cpu_bins[HWS_MAX_CPUS]; /* NULL where nothing ran. */
} schedule_lanes;

void schedule_lanes_fill(schedule_lanes *self, const schedule *of, time_range range, size_t bin_count);
void schedule_lanes_free(schedule_lanes *self);

#endif
