/* The tracepoint sched_waking, which fires where a thread is woken, in the waker's context. */
#ifndef HWS_SCHED_WAKE_UPS_H
#define HWS_SCHED_WAKE_UPS_H

#include <stdbool.h>
#include <stddef.h>

#include "hwscope/os.h"

typedef struct hws_waking_format {
    uint64_t id;
    unsigned thread_at; /* Where its data has the thread that is woken. */
} hws_waking_format;

enum { HWS_WAKING_MOST_BYTES = 64 };

/* False if it cannot be had, or would name threads by ids that are not this process's. */
bool hws_find_waking(const hws_os *os, hws_waking_format *out);
/* Takes HWS_WAKING_MOST_BYTES of its data. In an interrupt, whoever was running has nothing to do with it. */
int hws_woken_thread(const hws_waking_format *format, const unsigned char *data, bool *is_in_interrupt);

#endif
