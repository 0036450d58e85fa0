/* One series' points as JSON text, gathered until a batch takes them. */
#ifndef LIVE_POINTS_H
#define LIVE_POINTS_H

#include "support/json.h"

/* Start from {0}. */
typedef struct live_points {
    text t, value, min, max;
} live_points;

/* A point of NaNs is a gap. */
void live_points_add(live_points *points, int64_t t_ns, double value, double min, double max);
/* Adds {name, t, value, min, max} to the list, unless there are no points, and forgets them. */
void live_points_take(live_points *points, const char *name, cJSON *list);

#endif
