/* The steps of formulas across streams, such as page faults per frame.
 *
 * A step starts where the one before ended, or where all streams have rows again, and lasts until the longest
 * of their rows there ends. So it is one frame while frames are longer than the sampling interval, and one
 * interval while they are shorter. Rows that it cuts are shared out. */
#ifndef QUERY_JOIN_H
#define QUERY_JOIN_H

#include "query/track.h"

typedef struct join join;

/* The next row of one of the track's inputs, which lasts until the next call for that input. NULL if there is
 * none, or none yet. */
typedef const int64_t *(*join_reader)(void *arg, size_t input);

/* No step reaches outside `limits`. NULL when memory runs out. */
join *join_new(const track *joined, time_range limits, join_reader read, void *arg);
void join_free(join *self);

/* NULL while a row is missing. Ask again when more have come. */
const step *join_next(join *self);
/* The step that waits for rows, as far as it has got, or NULL. */
const step *join_unfinished(const join *self);

#endif
