/* What perf has recorded of the scheduler since the last look, as the tracker's events. They are copied out
 * first, which frees the kernel's buffers soonest, and shows any gap before an event within it is believed.
 */
#ifndef HWS_SCHED_BATCH_H
#define HWS_SCHED_BATCH_H

#include "perf/tap.h"
#include "proc/schedule/tracker.h"
#include "sched/wake_ups.h"

enum { HWS_SWITCHES, HWS_WAKINGS };

typedef struct hws_sched_events {
    hws_sched_event *items;
    size_t count;
    size_t room;
} hws_sched_events;

/* Start from zero. */
typedef struct hws_sched_batch {
    hws_sched_events events; /* By time. */
    int64_t gap_from_ns;     /* INT64_MAX if nothing is missing. */
    int64_t gap_to_ns;
    int64_t lost;
    bool is_crowded; /* A buffer was more than an eighth full. */
    unsigned number;
    struct hws_buffer_use {
        unsigned batch;
        size_t bytes; /* In that batch. */
        int64_t last_ns;
        bool was_full;
    } buffers[HWS_MAX_CPUS][HWS_MAX_TAPPED];
} hws_sched_batch;

/* False when memory runs out. */
bool hws_sched_events_add(hws_sched_events *events, const hws_sched_event *event);

void hws_sched_batch_fill(hws_sched_batch *batch, hws_tap *tap, const hws_waking_format *waking,
                          const hws_os *os);
void hws_sched_batch_add_gap(hws_sched_batch *batch, int64_t from_ns, int64_t to_ns);

#endif
