/* All that one sampler measures of one GPU: a stream of counters, and a slower one of gauges from files. */
#ifndef HWS_GPU_STREAMS_H
#define HWS_GPU_STREAMS_H

#include "gpu/counting.h"
#include "gpu/gauges/fdinfo.h"
#include "gpu/gauges/origins.h"

/* Files are read this often, or up to twice as often if that fits the interval better. */
#define HWS_GPU_FILE_PERIOD_NS INT64_C(100000000)

typedef struct hws_gpu_streams {
    const hws_request *request;
    hws_output *output;
    hws_gpu *gpu;
    char part[16]; /* Empty for the first GPU. */
    hws_gpu_files files;
    hws_gpu_origin origins[HWS_GPU_GAUGES]; /* Nowhere for a gauge that is not wanted. */
    hws_gpu_counting counting;              /* In use if it has a ring. */

    hws_ring *gauge_ring;
    hws_drm_usage usage;
    hws_gpu_beat readings, gauge_rows;
    int64_t polled_ns;
    int64_t unread_ns;    /* The time awake since the gauges were last read. */
    int64_t row_start_ns; /* A row is the mean of the readings since then, each weighted by its time. */
    double sums[HWS_GPU_GAUGES];
    double weights[HWS_GPU_GAUGES];
} hws_gpu_streams;

/* Starts from zero. What this GPU cannot give is left out, and is no failure. */
hws_status hws_gpu_streams_open(hws_gpu_streams *streams, const hws_request *request, hws_output *output,
                                hws_gpu *gpu, unsigned number, hws_error *error);
/* The longest time between polls that serves its streams. */
int64_t hws_gpu_streams_poll_period(const hws_gpu_streams *streams);
void hws_gpu_streams_start(hws_gpu_streams *streams, int64_t start_ns);
void hws_gpu_streams_poll(hws_gpu_streams *streams, const hws_interval *interval);
void hws_gpu_streams_close(hws_gpu_streams *streams);

#endif
