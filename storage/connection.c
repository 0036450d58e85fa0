/* Opening a store's file: making it, recognising it, and reading it where nothing can be written. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "locks.h"
#include "log.h"
#include "schema.h"

/* Some builds overwrite deleted pages by default, which would double the writes to flash. */
static const char settings[] = "PRAGMA cache_size = -512; PRAGMA temp_store = MEMORY;"
                               "PRAGMA secure_delete = FAST; PRAGMA journal_size_limit = 4194304;"
                               "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON;";

bool store_has_file(const store *owner, const char *suffix)
{
    char path[PATH_MAX + 8];
    snprintf(path, sizeof path, "%s%s", owner->path, suffix);
    return access(path, F_OK) == 0 || errno != ENOENT;
}

static void open_sqlite(database *db, const char *name, int flags)
{
    if (!db_check(db, sqlite3_open_v2(name, &db->sqlite, flags | SQLITE_OPEN_NOMUTEX, NULL)))
        return;
    sqlite3_busy_timeout(db->sqlite, WAIT_MS);
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
}

/* Without its shared index, which cannot be made here, SQLite reads a store only if told that nobody writes.
 */
static void open_without_index(database *db)
{
    bool has_log = store_has_file(db->owner, "-wal");
    char uri[3 * PATH_MAX + 32];
    char *end = stpcpy(uri, "file:");
    for (const char *at = db->owner->path; *at != '\0'; at++)
        end += sprintf(end, "%%%02X", (unsigned char)*at);
    stpcpy(end, has_log ? "?vfs=unix-none" : "?immutable=1");
    open_sqlite(db, uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
    if (db_ok(db) && has_log)
        db_check(db, sqlite3_exec(db->sqlite, "PRAGMA locking_mode = EXCLUSIVE", NULL, NULL, NULL));
}

/* Whether the database has nothing in it yet. It fails unless it is that or a store that this version reads.
 */
static bool is_blank(database *db)
{
    /* Closing a file that is refused must not fold its log into it. */
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, (int)store_has_file(db->owner, "-wal"),
                      NULL);
    struct stat status;
    if (stat(db->owner->path, &status) == 0 && status.st_size == 1) /* SQLite would take it for empty. */
        return db_check(db, SQLITE_NOTADB);
    db_run(db, "BEGIN", NULL);
    int64_t application = db_integer(db, "PRAGMA application_id", NULL);
    int64_t format = db_integer(db, "PRAGMA user_version", NULL);
    bool blank = application == 0 && format == 0 && db_integer(db, "PRAGMA schema_version", NULL) == 0;
    db_run(db, "COMMIT", NULL);
    if (format > STORE_FORMAT && (application == STORE_APPLICATION_ID || application == 0))
        return store_fail(&db->error, STORE_BAD_FILE, "upgrade hwscope, or name another store with --db",
                          "%s is from a newer version of hwscope: its format is %lld, and this one reads %d",
                          db->owner->path, (long long)format, STORE_FORMAT);
    if (!blank && (application != STORE_APPLICATION_ID || format < 1))
        return store_fail(&db->error, STORE_BAD_FILE, "name another file with --db",
                          "%s is another program's database, not a store of hwscope", db->owner->path);
    db->is_old = !blank && format < STORE_FORMAT;
    db->reusable &= !db->is_old;
    if (db_ok(db))
        sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return blank && db_ok(db);
}

static void close_sqlite(database *db)
{
    /* The last to close would fold the log into a file that it may not belong to. */
    if (db->sqlite != NULL && log_is_in_doubt(db->owner))
        sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    for (sqlite3_stmt *one; db->sqlite != NULL && (one = sqlite3_next_stmt(db->sqlite, NULL)) != NULL;)
        sqlite3_finalize(one);
    sqlite3_close(db->sqlite);
    db->sqlite = NULL;
}

static bool found_no_room(database *db)
{
    int cause = db->error.status == STORE_DISK ? sqlite3_system_errno(db->sqlite) : 0;
    return cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
}

/* A full disk has no room for the index, yet that is when sessions must be copied off it. */
static bool is_blank_on_full_disk(database *db)
{
    close_sqlite(db);
    db->error.status = STORE_OK;
    db->reusable = false;
    open_without_index(db);
    bool blank = db_ok(db) && is_blank(db);
    /* It holds no lock, so closing it must not remove a log that a writer has begun meanwhile. */
    if (db_ok(db))
        sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    return blank;
}

void db_disconnect(database *db)
{
    close_sqlite(db);
    free(db);
}

database *db_connect(store *owner, bool create, store_error *error)
{
    database *db = calloc(1, sizeof *db);
    if (db == NULL) {
        (void)store_fail_memory(error);
        return NULL;
    }
    db->owner = owner;
    db->write_lock = -1;
    /* SQLite would follow the umask. A file that is new has no locks that closing it could drop. */
    int file = create ? create_private_file(owner->path) : -1;
    if (file >= 0)
        close(file);

    bool blank = !create && !store_has_file(owner, "");
    if (!blank) {
        db->reusable = access(owner->folder, W_OK) == 0;
        if (db->reusable || store_has_file(owner, "-shm"))
            open_sqlite(db, owner->path, SQLITE_OPEN_READWRITE);
        else
            open_without_index(db);
        blank = db_ok(db) && is_blank(db);
        if (!create && found_no_room(db))
            blank = is_blank_on_full_disk(db);
    }
    if (blank && !create) {
        close_sqlite(db);
        db->reusable = false;
        open_sqlite(db, ":memory:", SQLITE_OPEN_READWRITE);
    }
    if (blank && db_ok(db))
        schema_create(db);
    if (db_ok(db) && db_check(db, sqlite3_exec(db->sqlite, settings, NULL, NULL, NULL)))
        return db;
    *error = db->error;
    db_disconnect(db);
    return NULL;
}
