#include "sessions.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "locks.h"
#include "tables.h"

#define SELECT_SESSIONS                                                                                      \
    "SELECT id, name, notes, tags, state, started_at, boot_ns, interval_ns, simulated, duration_ns, "        \
    "samples, lost_samples, lost_events, lost FROM sessions WHERE state <> 'hidden' "

const char *store_state_name(store_state state)
{
    return state == STORE_RECORDING ? "recording" : state == STORE_COMPLETE ? "complete" : "interrupted";
}

/* A recorder that finished after this transaction began has let go of its lock too, so look again. */
static bool recorder_died(database *db, int64_t id)
{
    if (session_is_locked(db->owner, id))
        return false;
    store_error ignored;
    database *later = db_begin_read(db->owner, &ignored);
    bool finished = later != NULL && db_integer(later, "SELECT state = 'complete' FROM sessions WHERE id = ?",
                                                VALUES(INTEGER(id))) != 0;
    db_end(later, &ignored);
    return !finished;
}

static store_session read_session(database *db, sqlite3_stmt *row)
{
    store_session session = {.id = sqlite3_column_int64(row, 0),
                             .name = db_text(row, 1),
                             .notes = db_text(row, 2),
                             .tags = db_text(row, 3),
                             .state = STORE_INTERRUPTED,
                             .started_at = db_text(row, 5),
                             .boot_ns = db_time(row, 6),
                             .interval_ns = db_time(row, 7),
                             .simulated = sqlite3_column_int(row, 8) != 0,
                             .progress = {.duration_ns = db_time(row, 9),
                                          .samples = sqlite3_column_int64(row, 10),
                                          .lost_samples = sqlite3_column_int64(row, 11),
                                          .lost_events = sqlite3_column_int64(row, 12)}};
    snprintf(session.progress.lost, sizeof session.progress.lost, "%s", db_text(row, 13));
    if (strcmp(db_text(row, 4), "complete") == 0)
        session.state = STORE_COMPLETE;
    else if (strcmp(db_text(row, 4), "recording") == 0 && !recorder_died(db, session.id))
        session.state = STORE_RECORDING;
    return session;
}

sqlite3_stmt *session_find(database *db, int64_t id, store_session *out)
{
    sqlite3_stmt *row = db_query(db, SELECT_SESSIONS "AND id = ?", VALUES(INTEGER(id)));
    if (!db_next(db, row)) {
        store_set_error(&db->error, STORE_NO_SESSION, "`hwscope sessions` lists them",
                        "there is no session %" PRId64, id);
        return NULL;
    }
    *out = read_session(db, row);
    return row;
}

bool store_list(store *self, store_session_visitor visit, void *arg, store_error *error)
{
    database *db = db_begin_read(self, error);
    if (db == NULL)
        return false;
    for (sqlite3_stmt *row = db_query(db, SELECT_SESSIONS "ORDER BY id DESC", NULL); db_next(db, row);) {
        store_session session = read_session(db, row);
        if (!visit(arg, &session))
            break;
    }
    return db_end(db, error);
}

/* Looks first, so that a mistake creates no file. */
database *session_begin_change(store *self, int64_t id, write_mode mode, store_state *state,
                               store_error *error)
{
    store_session session = {0};
    database *db = db_begin_read(self, error);
    if (db != NULL)
        session_find(db, id, &session);
    db = db_end(db, error) ? db_begin_write(self, mode, WAIT_MS, error) : NULL;
    if (db != NULL)
        sqlite3_reset(session_find(db, id, &session));
    *state = session.state;
    return db;
}

bool store_edit(store *self, int64_t id, const char *name, const char *notes, const char *tags,
                store_error *error)
{
    store_state state;
    database *db = session_begin_change(self, id, WRITE_DURABLY, &state, error);
    if (db != NULL)
        db_run(db,
               "UPDATE sessions SET name = coalesce(?, name), notes = coalesce(?, notes), "
               "tags = coalesce(?, tags) WHERE id = ?",
               VALUES(TEXT(name), TEXT(notes), TEXT(tags), INTEGER(id)));
    return db_end(db, error);
}

bool store_ask_to_stop(store *self, int64_t id, store_error *error)
{
    store_state state;
    database *db = session_begin_change(self, id, WRITE_QUICKLY, &state, error);
    if (db == NULL)
        return false;
    if (state != STORE_RECORDING)
        store_set_error(&db->error, STORE_CONFLICT, "`hwscope sessions` shows each session's state",
                        "session %" PRId64 " is not recording", id);
    db_run(db, "UPDATE sessions SET stop_asked = 1 WHERE id = ?", VALUES(INTEGER(id)));
    return db_end(db, error);
}

int64_t store_find_unsettled(store *self, int64_t below_id)
{
    store_error ignored;
    database *db = db_begin_read(self, &ignored);
    if (db == NULL)
        return 0;
    int64_t id =
        db_integer(db,
                   "SELECT id FROM sessions WHERE id < ? AND (state = 'recording' OR state <> 'hidden' "
                   "AND NOT EXISTS (SELECT 1 FROM totals WHERE session = id) "
                   "AND EXISTS (SELECT 1 FROM series WHERE session = id)) ORDER BY id DESC LIMIT 1",
                   VALUES(INTEGER(below_id)));
    db_end(db, &ignored);
    return id;
}

static db_value total_of(const store_total *total)
{
    return total->exact ? INTEGER(total->exact_total) : REAL(total->total);
}

bool store_settle(store *self, int64_t id, const store_total *totals, size_t count, store_error *error)
{
    store_state state;
    database *db = session_begin_change(self, id, WRITE_QUICKLY, &state, error);
    if (db == NULL)
        return false;
    for (const store_total *one = totals; one < totals + count; one++)
        db_run(
            db, store_tables[TABLE_TOTALS].insert,
            VALUES(INTEGER(id), INTEGER(one->series), total_of(one), REAL(one->mean), REAL(one->coverage)));
    db_run(db, "UPDATE sessions SET state = ? WHERE id = ?",
           VALUES(TEXT(store_state_name(state)), INTEGER(id)));
    if (db_ok(db) && state != STORE_RECORDING)
        session_remove_lock_file(self, id);
    return db_end(db, error);
}
