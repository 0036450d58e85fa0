/* A session's scheduling as JSON. */
#ifndef QUERY_SCHEDULE_JSON_H
#define QUERY_SCHEDULE_JSON_H

#include "session/reader.h"

/* Adds a summary's `threads` and `processes`, and how many of each are left out. */
void summary_add_schedule(reader *source, time_range range, cJSON *summary);

/* The lanes of a range, in `points` steps. */
cJSON *schedule_lanes_json(reader *source, time_range range, size_t points);
/* GET /sessions/ID/schedule */
cJSON *sessions_schedule(store *sessions, const session_query *query, problem *why);

#endif
