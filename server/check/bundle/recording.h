/* A layer of hws_os that puts every answer on a tape, less what is private. */
#ifndef CHECK_BUNDLE_RECORDING_H
#define CHECK_BUNDLE_RECORDING_H

#include "check/bundle/calls.h"
#include "check/bundle/privacy.h"

typedef struct os_recording {
    hws_os os;
    tape *answers;
    privacy secrets;
    descriptors open;
} os_recording;

void os_recording_open(os_recording *self, const hws_os *inner, tape *answers, const privacy *secrets);
void os_recording_close(os_recording *self);

#endif
