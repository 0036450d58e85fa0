/* All that one sampler measures of one GPU: a stream of counters, and a slower one of gauges from files. */
#ifndef HWS_GPU_METER_H
#define HWS_GPU_METER_H

#include "gpu/counting.h"
#include "gpu/fdinfo.h"
#include "gpu/routes.h"

/* Files are read no more often than this. */
#define HWS_GPU_FILE_PERIOD_NS INT64_C(100000000)

typedef struct hws_gpu_meter {
    const hws_request *request;
    hws_output *output;
    hws_gpu *gpu;
    char part[16]; /* Empty for the first GPU. */
    hws_gpu_files files;
    hws_gpu_route routes[HWS_GPU_GAUGES]; /* None for a gauge that is not wanted. */
    hws_gpu_counting counting;            /* In use if it has a ring. */
    int64_t polled_ns;
    int64_t counted_ns; /* When the counters were last polled. */

    hws_ring *gauge_ring;
    hws_drm_usage usage;
    int64_t read_ns;      /* When the gauges were last read. */
    int64_t row_start_ns; /* A row is the mean of the readings since then. */
    int64_t sums[HWS_GPU_GAUGES];
    unsigned readings[HWS_GPU_GAUGES];
} hws_gpu_meter;

/* Starts from a zeroed meter. What this GPU cannot give is left out, and is no failure. */
hws_status hws_gpu_meter_open(hws_gpu_meter *meter, const hws_request *request, hws_output *output,
                              hws_gpu *gpu, unsigned number, hws_error *error);
void hws_gpu_meter_start(hws_gpu_meter *meter, int64_t start_ns);
/* Called every `poll_ns`, or for each sample taken by hand. */
void hws_gpu_meter_poll(hws_gpu_meter *meter, const hws_interval *interval, int64_t poll_ns);
void hws_gpu_meter_close(hws_gpu_meter *meter);

#endif
