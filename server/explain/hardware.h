/* How busy the GPU was, and how fast the CPUs ran. */
#ifndef EXPLAIN_HARDWARE_H
#define EXPLAIN_HARDWARE_H

#include "explain/activity.h"

typedef struct hardware hardware;

/* NULL after a failure. */
hardware *hardware_open(reader *source);
void hardware_close(hardware *self); /* Accepts NULL. */

typedef struct gpu_load {
    double share;         /* From 0 to 1. NaN where it was not measured, or only estimated. */
    int64_t most_idle_ns; /* All that its samples leave idle, since any of that could lie in the windows. */
} gpu_load;

gpu_load hardware_gpu_load(hardware *self, const windows *within);

typedef struct cpu_speed {
    double hz;     /* The mean clock while a thread ran. NaN where it is not known. */
    double top_hz; /* The same of the top clocks, which tells little cores from big. */
} cpu_speed;

cpu_speed hardware_cpu_speed(hardware *self, const activity *of, int32_t tid);

#endif
