/* Sampling the whole system with no thread awake: each CPU samples itself from a timer, and the samples are
 * joined into rows in batches. It spares each CPU a cross-CPU call, and one of them a wake-up, every
 * interval.
 *
 * Intervals are slots on one grid. Every timer is started early in a slot, so all CPUs' samples for a row lie
 * within a fraction of an interval. A slot that some CPU has no sample for is counted as lost and joins the
 * next row, which keeps totals exact. */
#ifndef HWS_CPU_KERNEL_TIMING_H
#define HWS_CPU_KERNEL_TIMING_H

#include "cpu/survey.h"

typedef struct hws_kernel_timing hws_kernel_timing;

/* NULL where it would gain nothing or cannot work. Otherwise it enables and reads the survey's sites from now
 * on, and wants drain() then wind() every *poll_ns. */
hws_kernel_timing *hws_kernel_timing_new(hws_survey *survey, hws_output *output, int64_t interval_ns,
                                         int64_t *poll_ns);
void hws_kernel_timing_free(hws_kernel_timing *timing); /* Accepts NULL. */

void hws_kernel_timing_start(hws_kernel_timing *timing, int64_t start_ns);
void hws_kernel_timing_drain(hws_kernel_timing *timing, const hws_interval *interval);
/* Starts the sites that have been opened since, and replaces the timers that need it. */
void hws_kernel_timing_wind(hws_kernel_timing *timing);

#endif
