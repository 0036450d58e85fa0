/* A child of this process that has exited and has yet to be waited for. Neither call waits or reaps. */
#ifndef HWS_OS_ZOMBIE_H
#define HWS_OS_ZOMBIE_H

#include <stdbool.h>
#include <stdint.h>

bool hws_is_zombie_child(int pid);

/* Of it and the descendants that it waited for. */
typedef struct hws_zombie_usage {
    int64_t user_ns;
    int64_t system_ns;
    int64_t peak_bytes; /* The most that one of them had resident. */
} hws_zombie_usage;

/* False for any other process. */
bool hws_read_zombie(int pid, hws_zombie_usage *usage);

#endif
