/* Turns a tap's samples into a stream's rows on CLOCK_BOOTTIME, and counts every row that is lost. */
#ifndef HWS_GPU_COUNTING_H
#define HWS_GPU_COUNTING_H

#include "gpu/beat.h"
#include "gpu/tap.h"

/* Start from zero. A row is the tap's counts, then the utilisation and the clock if they are wanted. */
typedef struct hws_gpu_counting {
    /* Set by the owner. */
    hws_gpu_tap tap;
    hws_output *output;
    hws_ring *ring;
    unsigned busy_column; /* The GPU's active cycles, which the next two need. */
    bool with_util;
    bool with_freq;

    int64_t max_hz;
    hws_gpu_beat rows;
    hws_gpu_beat samples;    /* More often than rows where the interval would let a counter fill. */
    int64_t last_raw_end_ns; /* The last row's end on each clock. */
    int64_t last_end_ns;
    int64_t clock_hz; /* The mean of the clock file's readings since the last row, and how many there are. */
    unsigned clock_readings;
    unsigned noted; /* The flaws that the user has been told of. */

    /* Where counts can be wiped, rows are held back until a look has shown that theirs were not. */
    hws_gpu_beat looks;
    int64_t *held;
    size_t held_count, held_capacity;
    bool next_is_wiped;
} hws_gpu_counting;

/* Opens the tap, for the counters that are in it. */
hws_status hws_gpu_counting_open(hws_gpu_counting *counting, const hws_request *request, const hws_gpu *gpu,
                                 hws_error *error);
/* Call it at least once an interval. `clock_hz` is what the clock file says now, or HWS_NOT_MEASURED. */
void hws_gpu_counting_poll(hws_gpu_counting *counting, const hws_interval *interval, int64_t clock_hz);
void hws_gpu_counting_close(hws_gpu_counting *counting);

#endif
