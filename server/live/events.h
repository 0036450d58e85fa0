/* The markers, spans and kernels of a live batch. */
#ifndef LIVE_EVENTS_H
#define LIVE_EVENTS_H

#include "hwscope/sampler.h"
#include "support/json.h"

typedef struct live_events live_events;

/* `start_ns` is time 0, and is set before anything comes. NULL when memory runs out. */
live_events *live_events_new(const int64_t *start_ns);
void live_events_free(live_events *self); /* Accepts NULL. */
hws_sink live_events_sink(live_events *self);

/* Adds `events`, `omitted`, `summaries` and `threads` for what has come since the last call, as a stored
 * window has them. */
void live_events_take(live_events *self, cJSON *batch);

#endif
