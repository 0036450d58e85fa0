/* Reports a present. One API may be built on another, so only a thread's outermost call counts. */
#ifndef HWS_INJECT_PRESENTS_H
#define HWS_INJECT_PRESENTS_H

#include "inject/link.h"

typedef struct present {
    hws_channel *channel; /* NULL if it is not to be reported. */
    int32_t thread;
    int32_t *presenting;
    int64_t time_ns;
} present;

/* Call these around the driver's function. */
present present_begin(void);
void present_end(const present *self, uint64_t surface, bool succeeded);

#endif
