#include "database.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "locks.h"
#include "log.h"

void store_set_error(store_error *error, store_status status, const char *hint, const char *message, ...)
{
    if (error->status != STORE_OK)
        return;
    error->status = status;
    error->hint = hint;
    va_list arguments;
    va_start(arguments, message);
    vsnprintf(error->message, sizeof error->message, message, arguments);
    va_end(arguments);
}

bool db_check(database *db, int code)
{
    store_error *error = &db->error;
    const char *path = db->owner->path;
    int cause = errno; /* sqlite3_system_errno() misses a failure in a commit. */
    switch (code & 0xFF) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        return true;
    case SQLITE_NOMEM:
        return store_fail_memory(error);
    case SQLITE_FULL:
        return store_fail(error, STORE_DISK, "free some space: even deleting a session needs a little",
                          "the disk that holds %s is full", path);
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
    case SQLITE_PROTOCOL:
        return store_fail(error, STORE_BUSY, "close the program that holds it, and try again",
                          "%s is locked by another program", path);
    case SQLITE_READONLY:
        return store_fail(error, STORE_DISK, HINT_WRITABLE, "%s is read-only", path);
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
    case SQLITE_IOERR:
        cause = sqlite3_system_errno(db->sqlite) != 0 ? sqlite3_system_errno(db->sqlite) : cause;
        return store_fail(error, STORE_DISK, "check the disk, or name another store with --db",
                          "cannot read or write %s: %s", path,
                          cause != 0 ? strerror(cause) : sqlite3_errstr(code));
    case SQLITE_NOTADB:
        return store_fail(error, STORE_BAD_FILE,
                          "name another file with --db; a .hwscope file is read by `hwscope import FILE`",
                          "%s is not a database", path);
    default:
        error->is_damage |= error->status == STORE_OK;
        return store_fail(error, STORE_BAD_FILE,
                          "`hwscope restore` a backup, or export the sessions that still open to a new store",
                          "%s is damaged: %s", path, sqlite3_errmsg(db->sqlite));
    }
}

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

static database *begin(database *db, const char *sql, store_error *error)
{
    db_run(db, sql, NULL);
    if (db_ok(db))
        return db;
    db_end(db, error);
    return NULL;
}

database *db_begin_read(store *owner, store_error *error)
{
    error->status = STORE_OK;
    database *db = borrow(owner, false, error);
    return db != NULL ? begin(db, "BEGIN", error) : NULL;
}

bool db_is_intact(database *db)
{
    sqlite3_stmt *row = db_query(db, "PRAGMA integrity_check(1)", NULL);
    bool intact = db_next(db, row) && strcmp(db_text(row, 0), "ok") == 0;
    sqlite3_reset(row);
    return intact;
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

static database *borrow_to_write(store *owner, int wait_ms, store_error *error)
{
    int lock = lock_for_writing(owner, wait_ms, error);
    database *db = lock >= 0 && db_check_log(owner, error) ? borrow(owner, true, error) : NULL;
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

db_value text_or_null(const char *text)
{
    return text != NULL ? (db_value){.type = SQLITE_TEXT, .bytes = text, .size = strlen(text)}
                        : (db_value){.type = SQLITE_NULL};
}

static int bind(sqlite3_stmt *statement, int index, const db_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, index, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text64(statement, index, value->bytes, value->size, SQLITE_STATIC, SQLITE_UTF8);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, index, value->bytes, value->size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

static sqlite3_stmt *prepare(database *db, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    while ((statement = sqlite3_next_stmt(db->sqlite, statement)) != NULL) {
        const char *its_sql = sqlite3_sql(statement);
        if (its_sql != NULL && strcmp(its_sql, sql) == 0 && !sqlite3_stmt_busy(statement))
            return statement;
    }
    db_check(db, sqlite3_prepare_v3(db->sqlite, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL));
    return statement;
}

sqlite3_stmt *db_query(database *db, const char *sql, const db_value *values)
{
    sqlite3_stmt *statement = db_ok(db) ? prepare(db, sql) : NULL;
    for (int at = 0; statement != NULL && values != NULL && values[at].type != 0; at++)
        db_check(db, bind(statement, at + 1, &values[at]));
    return statement;
}

bool db_next(database *db, sqlite3_stmt *statement)
{
    errno = 0;
    int code = db_ok(db) ? sqlite3_step(statement) : SQLITE_DONE;
    if (code == SQLITE_ROW)
        return true;
    db_check(db, code);
    sqlite3_reset(statement);
    return false;
}

void db_run(database *db, const char *sql, const db_value *values)
{
    for (sqlite3_stmt *statement = db_query(db, sql, values); db_next(db, statement);)
        continue;
}

int64_t db_integer(database *db, const char *sql, const db_value *values)
{
    sqlite3_stmt *statement = db_query(db, sql, values);
    int64_t value = db_next(db, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_reset(statement);
    return value;
}

const char *db_text(sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text != NULL ? text : "";
}

int64_t db_time(sqlite3_stmt *statement, int column)
{
    int64_t value = sqlite3_column_int64(statement, column);
    return value < 0 ? 0 : value > STORE_MAX_TIME ? STORE_MAX_TIME : value;
}

bool store_await_turn(store *self, store_error *error)
{
    return db_end(db_begin_write(self, WRITE_QUICKLY, WAIT_MS, error), error);
}
