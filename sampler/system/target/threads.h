/* app.busiest_thread, and the CPU time of each of the target's threads. A thread gets a stream of its own
 * once it matters, or from its first work if every thread was asked for. Its first row reaches back, so that
 * its total is that of the whole session. */
#ifndef HWS_SYSTEM_TARGET_THREADS_H
#define HWS_SYSTEM_TARGET_THREADS_H

#include "proc/target/family.h"
#include "system/target/rows.h"

/* All zero is closed. */
typedef struct hws_thread_times {
    const hws_request *request;
    hws_output *output;
    int64_t period_ns;
    bool is_wanted;
    bool has_parts;
    hws_row_writer busiest;
    struct hws_timed_thread *threads; /* By tid. */
    size_t count;
    unsigned stream_count;
    int64_t start_ns;
    int64_t total_ns;       /* Of all threads, since the start. */
    uint32_t census_number; /* These two are as of the last reading. */
    int64_t census_ns;
    int64_t ahead_ns; /* What the threads, which are read after the census, had that it had not yet. */
    bool has_overflowed;
} hws_thread_times;

hws_status hws_thread_times_open(hws_thread_times *times, const hws_request *request, hws_output *output,
                                 int64_t period_ns, hws_error *error);
void hws_thread_times_start(hws_thread_times *times, const hws_census *census, int64_t start_ns);
/* Ends a row. */
void hws_thread_times_read(hws_thread_times *times, const hws_census *census, const hws_interval *interval);
void hws_thread_times_close(hws_thread_times *times);

#endif
