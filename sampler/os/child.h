/* The native spawn(), interrupt() and reap() of the seam. */
#ifndef HWS_OS_CHILD_H
#define HWS_OS_CHILD_H

#include "hwscope/os.h"

int hws_native_spawn(const hws_os *os, const char *const *argv, hws_child *child);
int hws_native_interrupt(const hws_os *os, const hws_child *child);
int hws_native_reap(const hws_os *os, hws_child *child, int64_t grace_ns);

#endif
