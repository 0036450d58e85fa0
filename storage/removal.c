/* Removing a session in short transactions, which keep the log small and let a recorder commit in between. */
#include <stdio.h>

#include "locks.h"
#include "removal.h"
#include "sessions.h"
#include "tables.h"

/* A step is divided by up to this much when the disk has no room for its log. Each step then frees room for a
 * larger one. */
enum { MOST_DIVISOR = 4096, PAGES_IN_STEP = 2 * MOST_DIVISOR };

static bool delete_rows(database *db, int64_t id, int divisor)
{
    int before = sqlite3_total_changes(db->sqlite);
    for (int number = TABLE_COUNT - 1; number > TABLE_SESSIONS; number--) {
        db_run(db, store_tables[number].delete_some, VALUES(INTEGER(id), INTEGER(divisor)));
        if (divisor > 1 && sqlite3_total_changes(db->sqlite) != before)
            break;
    }
    return sqlite3_total_changes(db->sqlite) != before;
}

/* Gives true when nothing is left. The session's own row goes last, so that the rest can be found again. */
static bool remove_some(database *db, int64_t id, int divisor)
{
    bool has_free_pages =
        db_integer(db, "PRAGMA auto_vacuum", NULL) != 0 && db_integer(db, "PRAGMA freelist_count", NULL) > 0;
    bool empty = !has_free_pages && !delete_rows(db, id, divisor);
    if (empty && db_ok(db)) {
        db_run(db, store_tables[TABLE_SESSIONS].delete_some, VALUES(INTEGER(id)));
        session_remove_lock_file(db->owner, id);
    }
    char shrink[48];
    snprintf(shrink, sizeof shrink, "PRAGMA incremental_vacuum(%d)", PAGES_IN_STEP / divisor);
    if (db_ok(db))
        db_check(db, sqlite3_exec(db->sqlite, shrink, NULL, NULL, NULL));
    return empty;
}

bool session_remove(store *owner, int64_t id, store_error *error)
{
    int divisor = 1;
    for (bool done = false; !done; lock_yield()) {
        database *db = db_begin_write(owner, WRITE_QUICKLY, WAIT_MS, error);
        done = db != NULL && remove_some(db, id, divisor);
        bool fitted = db_end(db, error);
        if (!fitted && (error->status != STORE_DISK || divisor == MOST_DIVISOR))
            return false;
        done &= fitted;
        if (done || !fitted || divisor > 1)
            db_checkpoint(owner);
        divisor = !fitted ? divisor * 2 : divisor > 1 ? divisor / 2 : 1;
    }
    return true;
}

/* Locks a hidden session that nobody is working on: this one, or for 0 any. */
static int64_t claim_abandoned(store *owner, int64_t wanted, int *lock)
{
    store_error ignored;
    database *db = db_begin_write(owner, WRITE_QUICKLY, WAIT_MS, &ignored);
    if (db == NULL)
        return 0;
    int64_t id = 0;
    sqlite3_stmt *row = db_query(db, "SELECT id FROM sessions WHERE state = 'hidden' AND ? IN (0, id)",
                                 VALUES(INTEGER(wanted)));
    while (id == 0 && db_next(db, row))
        if (!session_is_locked(owner, sqlite3_column_int64(row, 0)))
            id = sqlite3_column_int64(row, 0);
    *lock = id != 0 ? session_lock(db, id) : -1;
    db_end(db, &ignored);
    return *lock >= 0 ? id : 0;
}

void sessions_remove_abandoned(store *owner)
{
    int lock;
    bool removed = true;
    for (int64_t id; removed && (id = claim_abandoned(owner, 0, &lock)) != 0;) {
        removed = session_remove(owner, id, &(store_error){0});
        session_unlock(owner, id, lock);
    }
}

static bool is_hidden(store *owner, int64_t id)
{
    store_error ignored;
    database *db = db_begin_read(owner, &ignored);
    bool hidden = db != NULL &&
                  db_integer(db, "SELECT state = 'hidden' FROM sessions WHERE id = ?", VALUES(INTEGER(id)));
    db_end(db, &ignored);
    return hidden;
}

/* Gives the session's lock, or -1. */
static int hide(store *owner, int64_t id, store_error *error)
{
    store_state state;
    database *db = session_begin_change(owner, id, WRITE_DURABLY, &state, error);
    if (db == NULL)
        return -1;
    if (state == STORE_RECORDING)
        store_set_error(&db->error, STORE_CONFLICT, "stop it first", "session %lld is still recording",
                        (long long)id);
    db_run(db, "UPDATE sessions SET state = 'hidden' WHERE id = ?", VALUES(INTEGER(id)));
    int lock = session_lock(db, id);
    if (db_end(db, error))
        return lock;
    session_unlock(owner, id, lock);
    return -1;
}

bool store_delete(store *self, int64_t id, store_error *error)
{
    int lock = -1;
    if (!is_hidden(self, id) || claim_abandoned(self, id, &lock) == 0)
        lock = hide(self, id, error);
    bool deleted = lock >= 0 && session_remove(self, id, error);
    session_unlock(self, id, lock);
    if (deleted)
        sessions_remove_abandoned(self);
    else if (lock >= 0)
        error->hint =
            "the session is partly deleted: free a little space or end other readers, and delete it again";
    return deleted;
}
