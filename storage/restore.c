/* Putting a backup in a store's place. It is copied and checked under another name first, so the store
 * changes only by renames, and the old one is kept with its log. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "locks.h"

typedef struct {
    char text[PATH_MAX + 48];
} file_name;

static file_name beside(const char *path, const char *suffix)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%s%s", path, suffix);
    return name;
}

static void remove_store(const char *path)
{
    static const char *const suffixes[] = {"", "-wal", "-shm", ".lock"};
    for (size_t at = 0; at < sizeof suffixes / sizeof *suffixes; at++)
        unlink(beside(path, suffixes[at]).text);
}

static bool copy_file(const store *owner, const char *from, const char *to, store_error *error)
{
    int in = open(from, O_RDONLY | O_CLOEXEC);
    int out = in >= 0 ? create_private_file(to) : -1;
    ssize_t count = out >= 0 ? 1 : -1;
    while (count > 0)
        count = sendfile(out, in, NULL, 1 << 30);
    bool copied = (count == 0 && fsync(out) == 0) ||
                  store_fail(error, STORE_DISK, "check its name, and that the store's disk has room for it",
                             "cannot copy %.300s: %s", from, strerror(errno));
    if (out >= 0) {
        give_to_owner(out, owner);
        close(out);
    }
    if (in >= 0)
        close(in);
    return copied;
}

/* Closing the copy folds its log into it. */
static bool check_copy(const char *path, const char *backup, store_error *error)
{
    struct stat status;
    store *copy = stat(path, &status) == 0 && status.st_size > 0 ? store_open(path, false, error) : NULL;
    database *db = copy != NULL ? db_begin_read(copy, error) : NULL;
    bool intact = db != NULL && db_is_intact(db);
    intact &= db_end(db, error);
    store_close(copy);
    if (intact || (error->status != STORE_OK && error->status != STORE_BAD_FILE))
        return intact;
    error->status = STORE_OK;
    return store_fail(
        error, STORE_BAD_FILE,
        "name a file made by `hwscope backup`; a .hwscope file is read by `hwscope import FILE`",
        "%.300s is not a whole store that this version of hwscope reads", backup);
}

static bool copy_backup(const store *owner, const store *backup, const char *to, store_error *error)
{
    file_name log = beside(backup->path, "-wal");
    remove_store(to);
    return copy_file(owner, backup->path, to, error) &&
           (access(log.text, F_OK) != 0 || copy_file(owner, log.text, beside(to, "-wal").text, error)) &&
           check_copy(to, backup->path, error);
}

static bool move(const char *from, const char *to, store_error *error)
{
    return rename(from, to) == 0 || errno == ENOENT ||
           store_fail(error, STORE_DISK, HINT_WRITABLE, "cannot move %.300s: %s", from, strerror(errno));
}

/* The log goes first, so that at no moment does it lie beside the new file. */
static bool set_aside(const store *owner, char *kept, size_t kept_size, store_error *error)
{
    int number = 1;
    do
        snprintf(kept, kept_size, "%s.replaced-%d", owner->path, number++);
    while (access(kept, F_OK) == 0);
    bool existed = access(owner->path, F_OK) == 0;
    if (!move(beside(owner->path, "-wal").text, beside(kept, "-wal").text, error) ||
        !move(owner->path, kept, error))
        return false;
    unlink(beside(owner->path, "-shm").text);
    if (!existed)
        *kept = '\0';
    return true;
}

static void sync_folder(const store *owner)
{
    int folder = open(owner->folder, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

bool store_restore(const char *path, const char *backup, char *kept, size_t kept_size, store_error *error)
{
    store *source = store_at(backup, error);
    store *self = source != NULL ? store_at(path, error) : NULL;
    int lock = self != NULL && store_make_folders(self, error) ? lock_for_writing(self, WAIT_MS, error) : -1;
    bool restored = lock >= 0;
    if (restored && strcmp(source->path, self->path) == 0)
        restored = store_fail(error, STORE_BAD_FILE, "name the backup, and the store with --db",
                              "%s is the store itself", self->path);
    if (restored && any_session_is_locked(self))
        restored = store_fail(error, STORE_CONFLICT, "end it first, as with `hwscope stop`",
                              "a session of %s is being recorded, imported or deleted", self->path);
    if (restored) {
        file_name copy = beside(self->path, ".restoring");
        restored = copy_backup(self, source, copy.text, error) && set_aside(self, kept, kept_size, error) &&
                   move(copy.text, self->path, error);
        remove_store(copy.text);
        sync_folder(self);
    }
    if (lock >= 0)
        lock_release(lock);
    store_close(self);
    store_close(source);
    return restored;
}
