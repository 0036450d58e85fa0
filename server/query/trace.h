/* Follows some series through time, a step at a time. A step is one sample or one summary row of their
 * stream. A formula across streams has the samples of its slowest stream. */
#ifndef QUERY_TRACE_H
#define QUERY_TRACE_H

#include "query/tap.h"

/* Series that can be traced together. */
typedef struct trace_group {
    int32_t stream; /* HWS_NONE if they have no samples at all. */
    series_list series;
    const size_t *places; /* Where each stood in the list that was split. */
} trace_group;

/* Splits a list into groups, and visits each. */
void trace_each_group(reader *source, series_list series, void (*visit)(void *arg, const trace_group *group),
                      void *arg);

/* How many samples of a stream overlap the range. */
int64_t count_samples(reader *source, int32_t stream, time_range range);

typedef struct trace trace;

typedef struct trace_step {
    int level;
    int64_t start_ns;
    int64_t end_ns;
} trace_step;

/* `series` is a group or part of one, and must outlast the trace. NULL only if memory ran out. */
trace *trace_open(reader *source, int32_t stream, series_list series);
void trace_close(trace *self);

/* Series without summaries are walked sample by sample, whatever the detail. */
typedef void (*trace_visitor)(void *arg, const trace_step *step);
void trace_walk(trace *self, time_range range, store_detail detail, trace_visitor visit, void *arg);

/* These are for the visitor. `at` is a place in the trace's series. */
peaks trace_peaks(const trace *self, size_t at);
/* The sample's value, or that of one picked at random from the summary row. */
double trace_pick(trace *self, size_t at);
/* Adds the whole step to the trace's sums. */
void trace_take(trace *self);

/* The value over the steps taken since the last reset. */
double trace_value(const trace *self, size_t at);
void trace_reset(trace *self);

#endif
