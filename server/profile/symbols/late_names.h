/* Names a stored session's unnamed functions, from files that were not on the device. */
#ifndef PROFILE_SYMBOLS_LATE_NAMES_H
#define PROFILE_SYMBOLS_LATE_NAMES_H

#include "session/sessions.h"

typedef struct late_names {
    size_t unnamed; /* Before. */
    size_t named;
} late_names;

/* `path` is a file, or a folder that is searched to any depth. Only a file with a module's build id is used,
 * whatever it is called. The names are stored in the session. */
bool name_functions_from(store *sessions, int64_t id, const char *path, late_names *out, problem *why);

#endif
