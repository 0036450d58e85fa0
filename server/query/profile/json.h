/* A profile as JSON, streamed. docs/profile.md has the fields. */
#ifndef QUERY_PROFILE_JSON_H
#define QUERY_PROFILE_JSON_H

#include "query/profile/asked.h"

void profile_write_json(const reader *source, const asked_profile *asked, text *out);

/* A bad query is refused before anything is written. The caller finishes `out`. */
bool sessions_write_profile(store *sessions, const session_query *query, text *out, problem *why);

#endif
