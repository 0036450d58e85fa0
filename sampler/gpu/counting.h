/* Turns one GPU's samples into a stream's rows on CLOCK_BOOTTIME, and keeps its reader alive. */
#ifndef HWS_GPU_COUNTING_H
#define HWS_GPU_COUNTING_H

#include "gpu/reader.h"

/* Start from zero. A row is the decoder's counts, then the utilisation and the clock if they are wanted. */
typedef struct hws_gpu_counting {
    /* Set by the owner. */
    hws_mali_decoder decoder;
    hws_output *output;
    hws_ring *ring;
    unsigned active_column; /* The GPU's active cycles, which the next two need. */
    bool with_util;
    bool with_freq;

    hws_gpu_reader reader;
    int64_t period_ns;        /* Of a sample. 0 when sampling by hand. */
    unsigned samples_per_row; /* More than one where the interval would let a counter overflow. */

    hws_gpu_sample row; /* The sum of the samples in the decoder. */
    unsigned row_samples;
    int64_t offset_ns;       /* From the driver's clock to ours. */
    int64_t last_raw_end_ns; /* The last row's end on each clock. */
    int64_t last_end_ns;
    int64_t heard_ns;  /* When the last sample came, or the reader was last opened. */
    int64_t silent_ns; /* How long, in all, there was no working reader. */

    int64_t clock_hz; /* The mean of the clock file's readings since the last row, and how many there are. */
    unsigned clock_readings;
    unsigned noted; /* The decoder's flaws that the user has been told of. */
} hws_gpu_counting;

/* Opens the reader for the counters in the decoder. */
hws_status hws_gpu_counting_open(hws_gpu_counting *counting, const hws_request *request, hws_gpu *gpu,
                                 hws_error *error);
/* The longest time between polls at which no sample is lost. */
int64_t hws_gpu_counting_patience(const hws_gpu_counting *counting);
void hws_gpu_counting_start(hws_gpu_counting *counting);
/* `clock_hz` is what the GPU's clock file says now, or HWS_NOT_MEASURED. */
void hws_gpu_counting_poll(hws_gpu_counting *counting, const hws_interval *interval, int64_t clock_hz);
void hws_gpu_counting_close(hws_gpu_counting *counting);

#endif
