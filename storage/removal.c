/* Removing a session in short transactions, which keep the log small and let a recorder commit in between. */
#include "locks.h"
#include "records.h"
#include "sessions.h"

/* Gives true when nothing is left. The session's own row goes last, so that the rest can be found again. */
static bool remove_some(database *db, int64_t id)
{
    int before = sqlite3_total_changes(db->sqlite);
    for (int number = TABLE_SESSIONS + 1; number < TABLE_COUNT; number++)
        db_run(db, store_tables[number].delete_some, VALUES(INTEGER(id)));
    bool empty = sqlite3_total_changes(db->sqlite) == before;
    if (empty && db_ok(db)) {
        db_run(db, store_tables[TABLE_SESSIONS].delete_some, VALUES(INTEGER(id)));
        session_remove_lock_file(db->owner, id);
    }
    db_shrink(db);
    return empty;
}

bool session_remove(store *owner, int64_t id, store_error *error)
{
    for (bool done = false; !done;) {
        database *db = db_begin_write(owner, WRITE_QUICKLY, WAIT_MS, error);
        done = db != NULL && remove_some(db, id);
        if (!db_end(db, error))
            return false;
        if (!done)
            lock_yield();
    }
    db_checkpoint(owner);
    return true;
}

/* Locks a hidden session that nobody is working on. */
static int64_t claim_abandoned(store *owner, int *lock)
{
    store_error ignored;
    database *db = db_begin_write(owner, WRITE_QUICKLY, WAIT_MS, &ignored);
    if (db == NULL)
        return 0;
    int64_t id = 0;
    sqlite3_stmt *row = db_query(db, "SELECT id FROM sessions WHERE state = 'hidden'", NULL);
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
    for (int64_t id; removed && (id = claim_abandoned(owner, &lock)) != 0;) {
        removed = session_remove(owner, id, &(store_error){0});
        session_unlock(owner, id, lock);
    }
}
