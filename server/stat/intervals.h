/* A run's samples, interval by interval as they come. A sample goes whole into the interval in which it ends,
 * so the intervals add up to the run, and a source that is read less often has values only in some. */
#ifndef STAT_INTERVALS_H
#define STAT_INTERVALS_H

#include "measure/tally.h"

typedef struct stat_interval {
    int64_t end_ns; /* From the run's start. */
    int64_t length_ns;
    const hws_series_set *set;
    const hws_sum *sums; /* Indexed by series. */
} stat_interval;

/* Start from {period_ns, visit, arg}. */
typedef struct interval_queue {
    int64_t period_ns;
    void (*visit)(void *arg, const stat_interval *next);
    void *arg;
    int64_t origin_ns;
    int64_t first; /* The number of the first that waits. */
    int64_t visited_until_ns;
    struct waiting_interval *waiting;
    size_t count;
} interval_queue;

/* After the tally has had them. False when memory runs out. */
bool intervals_add_rows(interval_queue *self, const tally *counted, int32_t stream, const int64_t *rows,
                        size_t count);
/* Visits those that no more samples are due for. */
void intervals_visit_ready(interval_queue *self, const tally *counted);
/* Visits the rest, and is ready for another run. */
void intervals_finish(interval_queue *self, const tally *counted);

#endif
