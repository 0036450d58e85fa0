/* What each process of the machine uses, from its CPU clock, which any user may read. It writes usage
 * records. */
#ifndef HWS_SCHED_USAGE_H
#define HWS_SCHED_USAGE_H

#include "proc/target/set.h"

/* All zero is closed. */
typedef struct hws_usage {
    const hws_os *os;
    hws_record_ring *ring;
    struct hws_user *users; /* By pid. */
    size_t count;
    int64_t read_ns;
    int64_t listed_ns;
    int64_t busy_ns;
    bool has_started;
} hws_usage;

hws_status hws_usage_open(hws_usage *usage, const hws_os *os, hws_output *output, hws_error *error);
/* The first call only sets the baseline. */
void hws_usage_read(hws_usage *usage, const hws_census *targets, int64_t now_ns, bool is_last);
void hws_usage_close(hws_usage *usage);

#endif
