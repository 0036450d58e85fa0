/* The steps of a track whose rows are still arriving. Streams do not arrive together, so for a formula across
 * them the early one's rows wait here for the late one's. */
#ifndef QUERY_ARRIVALS_H
#define QUERY_ARRIVALS_H

#include "query/track.h"

typedef struct arrivals arrivals;

/* The track has several inputs. NULL when memory runs out. */
arrivals *arrivals_new(const track *joined);
void arrivals_free(arrivals *self);

/* Rows of other streams are ignored. False when memory runs out. */
bool arrivals_add(arrivals *self, int32_t stream, const int64_t *row);
/* As join_next() and join_unfinished(). */
const step *arrivals_next(arrivals *self);
const step *arrivals_unfinished(const arrivals *self);

#endif
