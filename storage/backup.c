/* Copying a store's file alone would miss what is still in its log. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "locks.h"

static int copy_pages(sqlite3 *from, const char *path)
{
    sqlite3 *to = NULL;
    int code = sqlite3_open_v2(path, &to, SQLITE_OPEN_READWRITE, NULL);
    sqlite3_backup *backup = code == SQLITE_OK ? sqlite3_backup_init(to, "main", from, "main") : NULL;
    code = backup != NULL ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to);
    sqlite3_backup_finish(backup);
    sqlite3_close(to);
    return code;
}

bool store_backup(store *self, const char *path, store_error *error)
{
    database *db = db_begin_read(self, error);
    if (db == NULL)
        return false;
    char plain[PATH_MAX + 2]; /* SQLite would take some relative names for URIs. */
    snprintf(plain, sizeof plain, "%s%s", *path == '/' ? "" : "./", path);
    int file = create_private_file(plain);
    if (file < 0) {
        store_set_error(&db->error, STORE_DISK, "name a file that does not exist yet, in a folder that does",
                        "cannot create %.300s: %s", path, strerror(errno));
        return db_end(db, error);
    }
    close(file);
    int code = copy_pages(db->sqlite, plain);
    if (code != SQLITE_DONE) {
        store_set_error(&db->error, STORE_DISK, "check the disk, and that it has room for the whole store",
                        "cannot copy the store to %.300s: %s", path, sqlite3_errstr(code));
        unlink(plain);
    }
    return db_end(db, error);
}
