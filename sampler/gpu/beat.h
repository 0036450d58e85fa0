/* Something that is due once in each period of the time that a sampler has been awake. */
#ifndef HWS_GPU_BEAT_H
#define HWS_GPU_BEAT_H

#include "core/source.h"

typedef struct hws_gpu_beat {
    int64_t period_ns; /* 0 for every poll. */
    int64_t owed_ns;
} hws_gpu_beat;

/* Call it for each poll. Gives how many periods have ended, or at least 1 for the last poll. */
static inline int64_t hws_gpu_beat_count(hws_gpu_beat *beat, const hws_interval *interval)
{
    if (beat->period_ns == 0)
        return 1;
    /* Polls are never early, but their times and their period are rounded down. */
    int64_t slack_ns = beat->period_ns / 64 < 10000000 ? beat->period_ns / 64 : 10000000;
    beat->owed_ns += interval->end_ns - interval->start_ns;
    int64_t count = (beat->owed_ns + slack_ns) / beat->period_ns;
    beat->owed_ns -= count * beat->period_ns;
    return count == 0 && interval->last ? 1 : count;
}

#endif
