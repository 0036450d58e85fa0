/* Stretches of time that ascend and do not overlap, such as the waits of one thread. */
#ifndef EXPLAIN_WINDOWS_H
#define EXPLAIN_WINDOWS_H

#include "session/ranges.h"

/* Start from {0}, and free `items`. */
typedef struct windows {
    time_range *items;
    size_t count;
    int64_t total_ns;
} windows;

/* Adds one after the others. False when memory runs out. */
bool windows_add(windows *self, time_range range);
/* Adds the parts of `range` that lie in `within`. */
bool windows_add_within(windows *self, time_range range, const windows *within);
/* How much of the range lies in them. NULL stands for all time. */
int64_t windows_overlap(const windows *self, time_range range);
bool windows_hold(const windows *self, int64_t time_ns);

#endif
