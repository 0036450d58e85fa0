/* Perf events that write records, opened on all of a target, with their records merged by time. Each event
 * has a buffer on each CPU, which the copies on all threads share. One thread uses a tap. */
#ifndef HWS_PERF_TAP_H
#define HWS_PERF_TAP_H

#include "perf/buffer.h"
#include "proc/target/set.h"

enum { HWS_MAX_TAPPED = 2 };

typedef struct hws_tapped_event {
    /* The tap adds the clock and inheritance. `sample_type` gets TID and TIME, and must have nothing that
     * comes before those or is added to other records, such as IP, ID or CPU. */
    struct perf_event_attr attributes;
    size_t buffer_size; /* For each CPU. It is halved until it can be had, and this then says what it is. */
} hws_tapped_event;

/* Start from all zero, and set the events. */
typedef struct hws_tap {
    hws_tapped_event events[HWS_MAX_TAPPED];
    unsigned event_count;
    bool is_cpu_wide; /* Known once it is mapped. A cgroup is not. */
    unsigned cpu_count;

    const hws_request *request; /* The rest is private. */
    hws_output *output;
    hws_target_view view;
    uint32_t arrivals;
    struct hws_tap_buffer *buffers;
    size_t buffer_count;
    struct hws_tap_descriptor *descriptors;
    size_t descriptor_count;
    uint64_t *scratch;
} hws_tap;

/* From open(). Between these two the attributes may still change. Close the tap whether or not they succeed.
 */
hws_status hws_tap_map(hws_tap *tap, const hws_request *request, hws_output *output, hws_error *error);
/* Gives a negative errno, and may then be tried again with other attributes. */
int hws_tap_attach(hws_tap *tap);
void hws_tap_start(hws_tap *tap);
/* At each poll: attaches to an app's new processes. Gives a negative errno. */
int hws_tap_follow(hws_tap *tap);
void hws_tap_stop(hws_tap *tap);
void hws_tap_close(hws_tap *tap);

typedef struct hws_tapped_record {
    unsigned event;
    int cpu;
    struct perf_event_header header;
    const uint64_t *words; /* The header is word 0. */
    int pid;               /* These two are of the thread that ran. */
    int tid;
    int64_t time_ns; /* On CLOCK_BOOTTIME. */
    /* Its buffer had no room left after it, so others may be missing. The kernel says so only later. */
    bool fills_buffer;
} hws_tapped_record;

/* Visits all that has been written so far, in order of time. */
void hws_tap_drain(hws_tap *tap, void (*visit)(void *arg, const hws_tapped_record *record), void *arg);

typedef struct hws_tap_total {
    int64_t count;
    int64_t running_ns;
} hws_tap_total;

/* What the first event has counted so far. It interrupts each running thread. `by_cpu`, of HWS_MAX_CPUS, is
 * set for the CPUs that there are. */
hws_tap_total hws_tap_totals(hws_tap *tap, hws_tap_total *by_cpu);

#endif
