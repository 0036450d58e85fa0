/* An hws_os that answers from a tape. It never reaches the kernel, runs nothing and does not wait. */
#ifndef CHECK_BUNDLE_REPLAY_H
#define CHECK_BUNDLE_REPLAY_H

#include "check/bundle/calls.h"

typedef struct os_replay {
    hws_os os;
    tape *answers;
    descriptors open;
    int last_fd;
} os_replay;

void os_replay_open(os_replay *self, tape *answers);
void os_replay_close(os_replay *self);

#endif
