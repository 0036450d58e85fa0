/* The program's end of the channel. It runs in the measured program, so it calls the system directly. */
#ifndef HWS_ANNOTATE_WRITER_H
#define HWS_ANNOTATE_WRITER_H

#include <stddef.h>
#include <time.h>

#include "annotate/send.h"

/* Maps the channel that the environment names, or gives NULL. */
hws_channel *hws_channel_attach(void);

static inline int64_t hws_channel_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

#endif
