/* Borrowing a connection for one transaction. */
#include <string.h>

#include "locks.h"
#include "log.h"
#include "migration/upgrade.h"

static database *take_idle(store *owner)
{
    pthread_mutex_lock(&owner->mutex);
    database *db = owner->idle_count > 0 ? owner->idle[--owner->idle_count] : NULL;
    pthread_mutex_unlock(&owner->mutex);
    return db;
}

/* What is written to a file that was removed or replaced would be lost without a word. */
static database *borrow(store *owner, bool create, store_error *error)
{
    for (database *db; (db = take_idle(owner)) != NULL; db_disconnect(db)) {
        int has_moved = 0;
        sqlite3_file_control(db->sqlite, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
        if (!has_moved)
            return db;
    }
    return db_connect(owner, create, error);
}

static void give_back(database *db)
{
    store *owner = db->owner;
    if (db->write_lock >= 0) {
        log_vouch(owner);
        lock_release(db->write_lock);
    }
    db->write_lock = -1;
    db->error.status = STORE_OK;
    pthread_mutex_lock(&owner->mutex);
    bool kept = db->reusable && owner->idle_count < MOST_IDLE;
    if (kept)
        owner->idle[owner->idle_count++] = db;
    pthread_mutex_unlock(&owner->mutex);
    if (!kept)
        db_disconnect(db);
}

static database *checked(database *db, store_error *error)
{
    if (db_ok(db))
        return db;
    db_end(db, error);
    return NULL;
}

static database *begin(database *db, const char *sql, store_error *error)
{
    db_run(db, sql, NULL);
    return checked(db, error);
}

database *db_begin_read(store *owner, store_error *error)
{
    error->status = STORE_OK;
    database *db = borrow(owner, false, error);
    if (db != NULL && db->is_old) {
        db_run(db, "BEGIN", NULL);
        upgrade_for_reading(db);
        return checked(db, error);
    }
    return db != NULL ? begin(db, "BEGIN", error) : NULL;
}

bool db_is_intact(database *db)
{
    sqlite3_stmt *row = db_query(db, "PRAGMA integrity_check(1)", NULL);
    bool intact = db_next(db, row) && strcmp(db_text(row, 0), "ok") == 0;
    sqlite3_reset(row);
    /* A log that holds only the list of sessions leaves a sound database, but the wrong list. */
    return intact && (db_integer(db, "PRAGMA schema_version", NULL) == 0 ||
                      db_integer(db,
                                 "SELECT (SELECT total(id) FROM sessions WHERE state <> 'hidden') = "
                                 "(SELECT total(session) FROM setups WHERE session NOT IN "
                                 "(SELECT id FROM sessions WHERE state = 'hidden'))",
                                 NULL));
}

bool db_check_log(store *owner, store_error *error)
{
    if (!log_is_in_doubt(owner))
        return true;
    /* They remember the pages that the file had before. */
    for (database *idle; (idle = take_idle(owner)) != NULL;)
        db_disconnect(idle);
    store_error found = {0};
    database *db = db_connect(owner, false, &found);
    bool fits = db != NULL && db_is_intact(db);
    if (db != NULL) {
        found = db->error;
        db_disconnect(db);
    }
    if (fits)
        log_vouch(owner);
    else if (found.status != STORE_OK && !found.is_damage)
        *error = found;
    else
        store_set_error(error, STORE_BAD_FILE,
                        "put the copy in its place with `hwscope restore COPY`; nothing has been changed",
                        "%s does not fit the log beside it, as when a copy was put over a store that was "
                        "in use or had been killed",
                        owner->path);
    return fits;
}

static void empty_log(database *db)
{
    sqlite3_busy_timeout(db->sqlite, 0);
    sqlite3_exec(db->sqlite, "PRAGMA wal_checkpoint(TRUNCATE)", NULL, NULL, NULL);
    sqlite3_busy_timeout(db->sqlite, WAIT_MS);
}

static database *borrow_upgraded(store *owner, store_error *error)
{
    database *db = borrow(owner, true, error);
    if (db == NULL || !db->is_old)
        return db;
    upgrade_store(db);
    store_error failure = db->error;
    log_vouch(owner);
    db_disconnect(db);
    if (failure.status == STORE_OK)
        return borrow(owner, true, error);
    *error = failure;
    return NULL;
}

static database *borrow_to_write(store *owner, int wait_ms, store_error *error)
{
    int lock = lock_for_writing(owner, wait_ms, error);
    database *db = lock >= 0 && db_check_log(owner, error) ? borrow_upgraded(owner, error) : NULL;
    if (db != NULL)
        db->write_lock = lock;
    else if (lock >= 0)
        lock_release(lock);
    return db;
}

database *db_begin_write(store *owner, write_mode mode, int wait_ms, store_error *error)
{
    error->status = STORE_OK;
    database *db = borrow_to_write(owner, wait_ms, error);
    if (db == NULL)
        return NULL;
    if (log_crowds_disk(owner))
        empty_log(db);
    const char *pragma = mode == WRITE_DURABLY ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL";
    db_check(db, sqlite3_exec(db->sqlite, pragma, NULL, NULL, NULL));
    sqlite3_busy_timeout(db->sqlite, wait_ms);
    return begin(db, "BEGIN IMMEDIATE", error);
}

bool db_end(database *db, store_error *error)
{
    if (db == NULL)
        return false;
    for (sqlite3_stmt *one = NULL; (one = sqlite3_next_stmt(db->sqlite, one)) != NULL;)
        sqlite3_reset(one);
    db_run(db, "COMMIT", NULL);
    bool succeeded = db_ok(db);
    if (!succeeded)
        *error = db->error;
    if (!sqlite3_get_autocommit(db->sqlite) &&
        sqlite3_exec(db->sqlite, "ROLLBACK", NULL, NULL, NULL) != SQLITE_OK)
        db->reusable = false;
    give_back(db);
    return succeeded;
}

void db_checkpoint(store *owner)
{
    database *db = borrow_to_write(owner, WAIT_MS, &(store_error){0});
    if (db == NULL)
        return;
    empty_log(db);
    give_back(db);
}

void db_shrink(database *db)
{
    db_run(db, "PRAGMA incremental_vacuum", NULL);
}

void db_require_space(database *db, size_t size)
{
    disk_room room = log_disk_room(db->owner);
    /* What is in the log will take its room once more, when it moves into the database. */
    if (room.free < room.reserve + room.log + 2 * (uint64_t)size)
        store_set_error(&db->error, STORE_DISK,
                        "free some space, or remove a session with `hwscope delete ID`",
                        "the disk that holds %s is nearly full: %.1f MB are left", db->owner->path,
                        (double)room.free / 1e6);
}

bool store_await_turn(store *self, store_error *error)
{
    return db_end(db_begin_write(self, WRITE_QUICKLY, WAIT_MS, error), error);
}
