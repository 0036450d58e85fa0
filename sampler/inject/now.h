/* The time and the calling thread, without a system call where that can be: each would cost more than the
 * rest of a present. */
#ifndef HWS_INJECT_NOW_H
#define HWS_INJECT_NOW_H

#include <stdint.h>

int64_t boottime_ns(void);
int32_t own_thread(void);

#endif
