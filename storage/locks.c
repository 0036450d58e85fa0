#include "locks.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SESSION_LOCK ".lock-"

enum { RETRY_US = 1000 };

typedef char lock_path[PATH_MAX + 32];

static void name_session_lock(lock_path path, const store *owner, int64_t id)
{
    snprintf(path, sizeof(lock_path), "%s" SESSION_LOCK "%" PRId64, owner->path, id);
}

int create_private_file(const char *path)
{
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0)
        fchmod(file, 0600);
    return file;
}

bool give_to_owner(int file, const store *owner)
{
    struct stat status;
    return geteuid() == 0 && stat(owner->path, &status) == 0 &&
           fchown(file, status.st_uid, status.st_gid) == 0;
}

static int take(const store *owner, const char *path, int wait_ms, store_error *error)
{
    int lock = create_private_file(path);
    if (lock >= 0)
        give_to_owner(lock, owner);
    else if (errno == EEXIST)
        lock = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);

    int cause = lock < 0 ? errno : EWOULDBLOCK;
    for (int waited_ms = 0; cause == EWOULDBLOCK && waited_ms <= wait_ms; waited_ms += RETRY_US / 1000) {
        if (flock(lock, LOCK_EX | LOCK_NB) == 0)
            return lock;
        cause = errno;
        usleep(RETRY_US);
    }
    if (lock >= 0)
        close(lock);
    if (cause == EWOULDBLOCK)
        store_set_error(error, STORE_BUSY, "resume or end the hwscope that is stopped, and try again",
                        "another process keeps %s locked", owner->path);
    else
        store_set_error(error, STORE_DISK, HINT_WRITABLE, "cannot write to %s: %s", owner->path,
                        strerror(cause));
    return -1;
}

int lock_for_writing(const store *owner, int wait_ms, store_error *error)
{
    lock_path path;
    snprintf(path, sizeof path, "%s.lock", owner->path);
    return take(owner, path, wait_ms, error);
}

/* Closing alone would leave it held by a child that has forked and not yet called exec. */
void lock_release(int lock)
{
    flock(lock, LOCK_UN);
    close(lock);
}

void lock_yield(void)
{
    usleep(2 * RETRY_US);
}

int session_lock(database *db, int64_t id)
{
    lock_path path;
    name_session_lock(path, db->owner, id);
    return db_ok(db) ? take(db->owner, path, WAIT_MS, &db->error) : -1;
}

void session_remove_lock_file(const store *owner, int64_t id)
{
    lock_path path;
    name_session_lock(path, owner, id);
    unlink(path);
}

void session_unlock(const store *owner, int64_t id, int lock)
{
    if (lock < 0)
        return;
    session_remove_lock_file(owner, id);
    lock_release(lock);
}

bool session_is_locked(const store *owner, int64_t id)
{
    lock_path path;
    name_session_lock(path, owner, id);
    int lock = open(path, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return errno != ENOENT;
    bool held = flock(lock, LOCK_SH | LOCK_NB) != 0;
    lock_release(lock);
    return held;
}

bool any_session_is_locked(const store *owner)
{
    const char *name = strrchr(owner->path, '/') + 1;
    size_t length = strlen(name);
    DIR *folder = opendir(owner->folder);
    bool found = false;
    for (const struct dirent *entry; folder != NULL && !found && (entry = readdir(folder)) != NULL;)
        found = strncmp(entry->d_name, name, length) == 0 &&
                strncmp(entry->d_name + length, SESSION_LOCK, strlen(SESSION_LOCK)) == 0 &&
                session_is_locked(owner, strtoll(entry->d_name + length + strlen(SESSION_LOCK), NULL, 10));
    if (folder != NULL)
        closedir(folder);
    return found;
}
