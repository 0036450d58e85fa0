/* A sampler's share of a GPU's counters.
 *
 * A context has one reader for each GPU, because a second one fails on some drivers and wipes the first one's
 * counts on others. Whichever tap wants a sample asks for it, and its counts are added to every started tap.
 * So each tap gets every count exactly once, in rows that end at its own moments. No driver's timer is used:
 * kbase's skips ticks when other readers come and go, and gives up its last counts only by stopping. */
#ifndef HWS_GPU_TAP_H
#define HWS_GPU_TAP_H

#include "gpu/gpu.h"

/* Start from zero. One thread at a time uses a tap; different taps need no care. */
typedef struct hws_gpu_tap {
    /* Set by the owner, before opening. */
    uint32_t ids[HWS_GPU_MAX_COUNTS];
    unsigned width;

    hws_gpu_abilities abilities;
    const hws_context *context;
    struct hws_gpu_reader *reader; /* NULL while closed. */

    /* Under the reader's lock. */
    struct hws_gpu_tap *next;
    uint16_t places[HWS_GPU_MAX_COUNTS]; /* Of its counters, in the reader's samples. */
    bool is_started;
    bool has_sum;
    bool was_wiped;
    hws_gpu_sample sum;
} hws_gpu_tap;

hws_status hws_gpu_tap_open(hws_gpu_tap *tap, const hws_context *context, const hws_gpu *gpu,
                            hws_error *error);
void hws_gpu_tap_start(hws_gpu_tap *tap);
/* Asks the driver for its counts, and replaces a reader that has failed. Sets `why` if one is given up now.
 * False when the counts up to this moment could not be had. */
bool hws_gpu_tap_sample(hws_gpu_tap *tap, hws_error *why);
/* Hands over the sum of the samples since the last time. False when there is none, or none of any length. */
bool hws_gpu_tap_take(hws_gpu_tap *tap, hws_gpu_sample *out);
/* Whether counts may have been wiped since the last call. Only where `abilities` says that they can be. */
bool hws_gpu_tap_was_wiped(hws_gpu_tap *tap);
void hws_gpu_tap_close(hws_gpu_tap *tap); /* Accepts a closed one. */

#endif
