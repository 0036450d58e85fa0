/* The `sessions` table. A session that is being imported or deleted has the state `hidden`: no reader sees
 * it, and if its lock is free, whoever comes next removes it. */
#ifndef STORAGE_SESSIONS_H
#define STORAGE_SESSIONS_H

#include "database.h"

/* Gives a statement that holds the session's strings until it is reset, or NULL with STORE_NO_SESSION. */
sqlite3_stmt *session_find(database *db, int64_t id, store_session *out);

/* Begins a write to a session, which must exist. */
database *session_begin_change(store *self, int64_t id, write_mode mode, store_state *state,
                               store_error *error);

#endif
