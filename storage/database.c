#include "database.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

void db_exec(database *db, const char *sql, ...)
{
    va_list arguments;
    va_start(arguments, sql);
    char *whole = sqlite3_vmprintf(sql, arguments);
    va_end(arguments);
    if (db_ok(db))
        db_check(db, whole != NULL ? sqlite3_exec(db->sqlite, whole, NULL, NULL, NULL) : SQLITE_NOMEM);
    sqlite3_free(whole);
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
