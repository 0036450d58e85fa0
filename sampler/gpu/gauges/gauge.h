/* The levels that any GPU may have, whether or not its counters can be read. */
#ifndef HWS_GPU_GAUGES_GAUGE_H
#define HWS_GPU_GAUGES_GAUGE_H

typedef enum hws_gpu_gauge {
    HWS_GPU_UTIL,
    HWS_GPU_FREQ,
    HWS_GPU_FREQ_CAP,
    HWS_GPU_MEMORY,
    HWS_GPU_GAUGES
} hws_gpu_gauge;

/* A stored gpu.util is in hundredths of a percent. */
#define HWS_GPU_FULL_LOAD 10000

#endif
