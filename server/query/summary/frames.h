/* Frame statistics of a range. A range holds the frames that end in it. It also holds the frame under way at
 * its end if no other ends in it, or if that one has already stalled inside it. */
#ifndef QUERY_SUMMARY_FRAMES_H
#define QUERY_SUMMARY_FRAMES_H

#include "query/summary/spread.h"

enum { FRAME_BUCKETS = 1001, WORST_FRAMES = 10 };

typedef struct frame_bucket {
    int64_t count;
    time_range longest;
} frame_bucket;

/* What is not known is NaN or HWS_NOT_MEASURED, and `reason` says why. */
typedef struct frame_statistics {
    int64_t count;
    double fps;
    double one_percent_low;
    spread times; /* Of single frames, in ms. */
    int64_t jank;
    int64_t big_jank;
    double stutter;
    double slow_50ms;
    double slow_34ms;
    bool is_slow_session;
    int64_t pauses;
    time_range longest_pause;
    time_range worst[WORST_FRAMES]; /* Longest first. */
    size_t worst_count;
    frame_bucket histogram[FRAME_BUCKETS]; /* By whole ms. The last holds all longer frames too. */
    const char *reason;
} frame_statistics;

/* NULL if the session has no frames. Free it with free(). */
frame_statistics *frame_statistics_of(reader *source, time_range range);

#endif
