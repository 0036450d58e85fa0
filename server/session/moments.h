/* The ends of a range as users give them: a marker's text, or a time such as "2s". A bare number is in ms, as
 * everywhere in the API. */
#ifndef SESSION_MOMENTS_H
#define SESSION_MOMENTS_H

#include "session/reader.h"

/* Whatever the letter case and the spaces around. */
bool is_same_marker(const char *typed, const char *label);

/* From the first marker `from` to the next marker `to`. NULL is the session's own start or end. */
bool reader_find_range(reader *source, const char *from, const char *to, time_range *out, problem *why);
/* The same for a query that has its id: sets its from_ms and to_ms. */
bool sessions_find_range(store *sessions, const char *from, const char *to, session_query *query,
                         problem *why);

#endif
