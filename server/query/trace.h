/* The steps of a track in a stored session. */
#ifndef QUERY_TRACE_H
#define QUERY_TRACE_H

#include "query/track.h"

series_layout reader_layout(const reader *source);
/* Free it with tracks_free(). */
track_list reader_tracks(reader *source, series_list series);

/* How many steps of level 0 overlap the range. For a joined track, at most how many. */
int64_t count_steps(reader *source, const track *followed, time_range range);

typedef void (*step_visitor)(void *arg, const step *next);

/* Covers the range with as few steps as `detail` allows: summary rows that lie wholly inside it, and steps of
 * level 0 that overlap it. A track without summaries has only those. */
void trace_walk(reader *source, const track *followed, time_range range, store_detail detail,
                step_visitor visit, void *arg);

/* The steps of level 0 that overlap a range, one at a time. All of these accept a NULL trace, which comes
 * with a failure of the reader. */
typedef struct trace trace;

trace *trace_open(reader *source, const track *followed, time_range range);
void trace_restart(trace *self, time_range range);
/* NULL at the end. A step lasts until the next call. */
const step *trace_next(trace *self);
void trace_close(trace *self);

#endif
