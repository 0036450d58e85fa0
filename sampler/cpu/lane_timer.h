/* A cpu-clock event that joins a lane's group, so that at each interval the CPU itself copies the group's
 * counts into a ring that this process maps. */
#ifndef HWS_CPU_LANE_TIMER_H
#define HWS_CPU_LANE_TIMER_H

#include "cpu/site.h"
#include "perf/buffer.h"

/* All zero until it is mapped. */
typedef struct hws_lane_timer {
    hws_lane *lane;
    hws_perf_buffer buffer;
    int fd;          /* Either may be -1. */
    int replaced_fd; /* The timer before, which may still owe one sample. */
    bool saw_idle;   /* Since it was armed. */
    bool was_throttled;
    unsigned samples_to_doubt;
} hws_lane_timer;

/* The ring holds at least that many samples. False on failure. */
bool hws_lane_timer_map(const hws_os *os, hws_lane_timer *timer, hws_lane *lane, size_t samples);
/* Starts a new timer, whose first sample comes one interval from now. */
bool hws_lane_timer_arm(const hws_os *os, hws_lane_timer *timer, int cpu, int64_t interval_ns);
void hws_lane_timer_close(const hws_os *os, hws_lane_timer *timer);

/* When the next sample was taken, on CLOCK_MONOTONIC. INT64_MAX if there is none. */
int64_t hws_lane_timer_peek(hws_lane_timer *timer);
/* Loads the sample just peeked at into the lane. */
void hws_lane_timer_take(hws_lane_timer *timer);

#endif
