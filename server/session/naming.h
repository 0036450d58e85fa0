/* Sessions by their names. */
#ifndef SESSION_NAMING_H
#define SESSION_NAMING_H

#include "session/sessions.h"

typedef struct session_ids {
    int64_t *ids; /* Free it. */
    size_t count;
} session_ids;

/* The sessions so named, newest first; if there are none, those named so in another letter case. */
bool sessions_named(store *sessions, const char *name, session_ids *out, problem *why);

/* A number, "latest" or a name. A name that several have means the newest, unless it `must_be_unique`. */
bool sessions_find(store *sessions, const char *typed, bool must_be_unique, int64_t *id, problem *why);
/* A unique one, where a number need not be a session that opens, as one half deleted does not. */
bool sessions_find_unchecked(store *sessions, const char *typed, int64_t *id, problem *why);

#endif
