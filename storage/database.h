/* A store's SQLite connections. Each piece of work borrows one, inside a transaction. A failure sticks to the
 * connection and makes its later statements do nothing, so check once, at the end. */
#ifndef STORAGE_DATABASE_H
#define STORAGE_DATABASE_H

#include <pthread.h>
#include <sqlite3.h>

#include "storage/store.h"

typedef struct database {
    store *owner;
    sqlite3 *sqlite;
    bool reusable;
    bool is_old;    /* The store is of an older format. */
    int write_lock; /* -1 while it only reads. */
    store_error error;
} database;

enum { MOST_IDLE = 2 };

struct store {
    char *path;
    char *folder;
    pthread_mutex_t mutex; /* Guards the idle connections only. */
    database *idle[MOST_IDLE];
    size_t idle_count;
    store_upgrade_listener tell_upgrade; /* May be NULL. */
};

#define HINT_WRITABLE "make it and its folder writable, or name another store with --db"

/* Gives false. */
#define store_fail(...) (store_set_error(__VA_ARGS__), false)
#define store_fail_memory(error) store_fail((error), STORE_NO_MEMORY, "free some memory", "out of memory")
/* The first failure is kept. `message` is a printf format. */
void store_set_error(store_error *error, store_status status, const char *hint, const char *message, ...)
    __attribute__((format(printf, 4, 5)));

/* From connection.c: a new connection to a store. A store that is not there yet is made if
 * `create` is set, which takes the write lock for granted, and otherwise reads as empty. */
database *db_connect(store *owner, bool create, store_error *error);
void db_disconnect(database *db);
/* Whether FILE with this suffix exists. */
bool store_has_file(const store *owner, const char *suffix);
/* A store whose file has not been looked at yet. */
store *store_at(const char *path, store_error *error);
bool store_make_folders(store *self, store_error *error);

typedef enum {
    WRITE_DURABLY, /* On the disk when it ends. */
    WRITE_QUICKLY  /* Outlives the process, and a power cut once a later write is durable. */
} write_mode;

enum { WAIT_MS = 15000 };

/* These clear `error` first. */
database *db_begin_read(store *owner, store_error *error);
database *db_begin_write(store *owner, write_mode mode, int wait_ms, store_error *error);
/* Commits, or after a failure rolls back, and gives the connection back. Accepts NULL. */
bool db_end(database *db, store_error *error);
/* Reads the whole database. */
bool db_is_intact(database *db);
/* Fails if the database was replaced and its log was not. It takes the write lock for granted. */
bool db_check_log(store *owner, store_error *error);
/* Moves the log into the database file and empties it, unless someone is reading. */
void db_checkpoint(store *owner);
/* Gives the free pages back to the file system. */
void db_shrink(database *db);
/* Fails if a recording or an import should stop, to leave room on the disk, before it writes `size` bytes. */
void db_require_space(database *db, size_t size);

static inline bool db_ok(const database *db)
{
    return db->error.status == STORE_OK;
}

/* Notes the failure if `code` is one. */
bool db_check(database *db, int code);

typedef struct db_value {
    int type; /* SQLITE_INTEGER and so on, or 0 to end a list. */
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
} db_value;

#define VALUES(...) ((const db_value[]){__VA_ARGS__, {0}})
#define INTEGER(number) ((db_value){.type = SQLITE_INTEGER, .integer = (number)})
#define REAL(number) ((db_value){.type = SQLITE_FLOAT, .real = (number)})
#define BLOB(data, length) ((db_value){.type = SQLITE_BLOB, .bytes = (data), .size = (length)})
db_value text_or_null(const char *text);
#define TEXT(text) text_or_null(text)

/* A statement that the connection keeps. `values` may be NULL, and what they point to must outlast the rows.
 */
sqlite3_stmt *db_query(database *db, const char *sql, const db_value *values);
/* Steps to the next row. To leave before the last, call sqlite3_reset(). */
bool db_next(database *db, sqlite3_stmt *statement);
void db_run(database *db, const char *sql, const db_value *values);
/* Any number of statements that are not worth keeping. `sql` is a printf format. */
void db_exec(database *db, const char *sql, ...) __attribute__((format(printf, 2, 3)));
/* The first column of the first row, or 0. */
int64_t db_integer(database *db, const char *sql, const db_value *values);
/* Never NULL. */
const char *db_text(sqlite3_stmt *statement, int column);
/* Cut to the times that a store can hold. */
int64_t db_time(sqlite3_stmt *statement, int column);

#endif
