/* Passes simpleperf's reports on to the session, once where they overlap, and makes them add up to the app's
 * CPU time. */
#ifndef HWS_ANDROID_STACKS_LEDGER_H
#define HWS_ANDROID_STACKS_LEDGER_H

#include "android/stacks/report.h"
#include "perf/stack_outlet.h"

typedef struct hws_cpu_reading {
    int64_t time_ns;
    int64_t cpu_ns;
} hws_cpu_reading;

/* Start from {outlet, names}, and set `taken_ns` at the start. */
typedef struct hws_stack_ledger {
    hws_stack_outlet outlet;
    hws_record_ring *names;
    int64_t taken_ns; /* The last sample of the reports so far. */
    int64_t limit_ns;
    int64_t weight;
    hws_cpu_reading *readings; /* From `next` on, they are later than every sample so far. */
    size_t reading_count;
    size_t next;
    int64_t first_cpu_ns;
    bool has_read;
    int64_t newest_ns; /* These two are of the report being read. */
    bool has_lost;
} hws_stack_ledger;

/* The target's CPU time so far. Leave it out where weights are not time. */
void hws_ledger_note_cpu(hws_stack_ledger *ledger, int64_t time_ns, int64_t cpu_ns);
/* Samples after `limit_ns` are left out. False if it is no whole report. */
bool hws_ledger_take(hws_stack_ledger *ledger, const uint8_t *report, size_t size, int64_t limit_ns);
/* No sample before this time is still to come. */
void hws_ledger_settle(hws_stack_ledger *ledger, int64_t until_ns);
void hws_ledger_free(hws_stack_ledger *ledger);

#endif
