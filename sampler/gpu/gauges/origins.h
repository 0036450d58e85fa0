/* Where each of a GPU's gauges comes from on this machine, and how the catalog describes it. */
#ifndef HWS_GPU_GAUGES_ORIGINS_H
#define HWS_GPU_GAUGES_ORIGINS_H

#include "gpu/gauges/files.h"

typedef enum hws_gpu_origin {
    HWS_FROM_NOWHERE = 0,
    HWS_FROM_FILE,
    HWS_FROM_COUNTS, /* Active cycles over the clock that a file gives. */
    /* The rest are estimates. */
    HWS_FROM_POWERED_TIME, /* A file that leaves out the time for which the GPU was off. */
    HWS_FROM_FDINFO,
    HWS_FROM_CYCLES /* The counters, and the driver's own cycle counts or the top clock. */
} hws_gpu_origin;

static inline bool hws_gpu_origin_is_counted(hws_gpu_origin origin)
{
    return origin == HWS_FROM_COUNTS || origin == HWS_FROM_CYCLES;
}

/* Whether the counters may be used for gauges. */
typedef enum hws_gpu_counter_use {
    HWS_COUNT_NEVER,
    HWS_COUNT_IF_NEEDED,
    HWS_COUNT_FREELY
} hws_gpu_counter_use;

void hws_gpu_choose_origins(const hws_os *os, const hws_gpu *gpu, const hws_gpu_files *files,
                            hws_gpu_counter_use use, hws_gpu_origin origins[HWS_GPU_GAUGES]);
void hws_gpu_explain_no_origin(const hws_gpu *gpu, hws_gpu_gauge gauge, hws_error *why);

/* The gauge as the catalog has it. */
hws_counter hws_gpu_gauge_counter(hws_gpu_gauge gauge, hws_gpu_origin origin);
const char *hws_gpu_gauge_name(hws_gpu_gauge gauge);

#endif
