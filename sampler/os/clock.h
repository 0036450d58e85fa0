/* Bringing times from another clock to CLOCK_BOOTTIME, on which the library tells every time. */
#ifndef HWS_OS_CLOCK_H
#define HWS_OS_CLOCK_H

#include "hwscope/os.h"

/* A step in the offset between two clocks that only a suspend explains. */
#define HWS_SUSPEND_NS INT64_C(50000000)

/* What CLOCK_BOOTTIME is ahead of `clock` by now. It grows in suspend, and drifts for a raw clock. */
int64_t hws_clock_offset(const hws_os *os, int clock);

#endif
