/* A session's series as points to draw: {from, to, series: [{name, ..., t, value, min, max, start, after}],
 * messages}. The answer is streamed, so memory does not grow with it. A bad query is refused before anything
 * is written; after a later failure the output is incomplete. The caller finishes `out`. */
#ifndef QUERY_SAMPLES_H
#define QUERY_SAMPLES_H

#include "session/reader.h"

/* `points` is 0 for the default. */
bool samples_write(reader *source, series_list series, time_range range, int points, text *out, problem *why);
bool sessions_write_samples(store *sessions, const session_query *query, text *out, problem *why);

#endif
