#include "os/clock.h"

#include <time.h>

enum { TRIES = 3, QUICK_NS = 2000 };

/* The thread may be preempted between two clocks, so the quickest of a few tries is the truest. */
int64_t hws_clock_offset(const hws_os *os, int clock)
{
    int64_t offset_ns = 0;
    int64_t quickest_ns = INT64_MAX;
    for (unsigned tries = 0; tries < TRIES && quickest_ns > QUICK_NS; tries++) {
        int64_t before_ns = os->now(os, clock);
        int64_t boottime_ns = os->now(os, CLOCK_BOOTTIME);
        int64_t taken_ns = os->now(os, clock) - before_ns;
        if (taken_ns < quickest_ns) {
            quickest_ns = taken_ns;
            offset_ns = boottime_ns - before_ns - taken_ns / 2;
        }
    }
    return offset_ns;
}
