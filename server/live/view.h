/* Turns a sampler's rows into the points of live batches, thinned so that every peak survives. */
#ifndef LIVE_VIEW_H
#define LIVE_VIEW_H

#include "measure/tally.h"

typedef struct live_view live_view;

/* The tally must get everything before the view's sink does. `start_ns` is read when the first rows come. */
live_view *live_view_new(const tally *counted, const int64_t *start_ns);
void live_view_free(live_view *view);
hws_sink live_view_sink(live_view *view);

/* While nobody watches, rows are passed over. A new view is watched. */
void live_view_set_watched(live_view *view, bool watched);
/* Adds `series` to a batch, with all that came since the one before. */
void live_view_take_series(live_view *view, cJSON *batch);

#endif
