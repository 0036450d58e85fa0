/* Finding a store's file, and opening and closing it. */
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "locks.h"
#include "log.h"

bool store_make_folders(store *self, store_error *error)
{
    char *path = self->folder;
    for (char *end = path; *end != '\0';) {
        end += 1 + strcspn(end + 1, "/");
        char kept = *end;
        *end = '\0';
        if (access(path, F_OK) != 0 && (mkdir(path, 0700) != 0 || chmod(path, 0700) != 0) && errno != EEXIST)
            return store_fail(error, STORE_DISK, "name another store with --db",
                              "cannot make the folder %s: %s", path, strerror(errno));
        *end = kept;
    }
    return true;
}

/* Links are followed, so that all who share a file share its locks. The path never looks like a URI. */
static bool find_paths(store *self, const char *path, store_error *error)
{
    struct stat status;
    if (*path == '\0' || strlen(path) >= PATH_MAX - 2 || path[strlen(path) - 1] == '/' ||
        (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return store_fail(error, STORE_BAD_FILE, "give --db the name of a file, such as sessions.db",
                          "\"%.300s\" is not a file", path);
    char full[PATH_MAX];
    if (realpath(path, full) == NULL)
        snprintf(full, sizeof full, "%s%s", *path == '/' ? "" : "./", path);
    self->path = strdup(full);
    self->folder = strdup(dirname(full));
    return (self->path != NULL && self->folder != NULL) || store_fail_memory(error);
}

store *store_at(const char *path, store_error *error)
{
    *error = (store_error){0};
    store *self = calloc(1, sizeof *self);
    if (self == NULL) {
        (void)store_fail_memory(error);
        return NULL;
    }
    pthread_mutex_init(&self->mutex, NULL);
    if (find_paths(self, path, error))
        return self;
    store_close(self);
    return NULL;
}

/* A writer that is at work has looked already, and may be just between a checkpoint and vouching for it. */
static bool check_log_unless_written(store *self, store_error *error)
{
    if (!log_is_in_doubt(self))
        return true;
    store_error no_lock = {0};
    int lock = lock_for_writing(self, 0, &no_lock);
    bool fits = no_lock.status == STORE_BUSY || db_check_log(self, error);
    if (lock >= 0)
        lock_release(lock);
    return fits;
}

/* A store of an older format that cannot be upgraded now can still be read. */
static bool open_existing(store *self, store_error *error)
{
    database *db = db_begin_read(self, error);
    bool is_old = db != NULL && db->is_old;
    if (!db_end(db, error))
        return false;
    if (is_old)
        store_await_turn(self, &(store_error){0});
    return true;
}

store *store_open(const char *path, bool create, store_error *error)
{
    return store_open_telling(path, create, NULL, error);
}

store *store_open_telling(const char *path, bool create, store_upgrade_listener tell, store_error *error)
{
    store *self = store_at(path, error);
    if (self != NULL)
        self->tell_upgrade = tell;
    bool opened = self != NULL && check_log_unless_written(self, error);
    if (opened && create && !store_has_file(self, ""))
        opened = store_make_folders(self, error) &&
                 db_end(db_begin_write(self, WRITE_QUICKLY, WAIT_MS, error), error);
    else if (opened)
        opened = open_existing(self, error);
    if (opened)
        return self;
    store_close(self);
    return NULL;
}

void store_close(store *self)
{
    if (self == NULL)
        return;
    while (self->idle_count > 0)
        db_disconnect(self->idle[--self->idle_count]);
    pthread_mutex_destroy(&self->mutex);
    free(self->path);
    free(self->folder);
    free(self);
}

const char *store_path(const store *self)
{
    return self->path;
}
