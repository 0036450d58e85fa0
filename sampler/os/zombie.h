/* A child of this process that has exited and has yet to be waited for. Neither call waits or reaps. */
#ifndef HWS_OS_ZOMBIE_H
#define HWS_OS_ZOMBIE_H

#include <stdbool.h>
#include <stdint.h>

bool hws_is_zombie_child(int pid);
/* The most bytes that it, or one of the descendants that it waited for, had resident. 0 for any other. */
int64_t hws_zombie_peak(int pid);

#endif
