/* app.cpu_time, its two modes, and app.threads of a target that has processes. */
#ifndef HWS_SYSTEM_TARGET_CPU_TIME_H
#define HWS_SYSTEM_TARGET_CPU_TIME_H

#include "system/target/rows.h"
#include "system/target/witness.h"

/* All zero is closed. */
typedef struct hws_cpu_time {
    hws_output *output;
    hws_row_writer rows;
    hws_witness witness;
    bool is_wanted; /* Otherwise only the threads are counted. */
    int64_t total_ns;
    int64_t written_ns;
    int64_t written_system_ns;
    uint32_t width;
    bool is_whole; /* Nothing is missing from this row. */
    bool has_run;  /* The target has had a process in this row. */
} hws_cpu_time;

hws_status hws_cpu_time_open(hws_cpu_time *time, const hws_request *request, hws_output *output,
                             int64_t period_ns, hws_error *error);
void hws_cpu_time_start(hws_cpu_time *time, const hws_census *census, int64_t start_ns);
/* For every census. */
void hws_cpu_time_read(hws_cpu_time *time, const hws_census *census, const hws_interval *interval,
                       bool ends_row);
void hws_cpu_time_close(hws_cpu_time *time);

#endif
