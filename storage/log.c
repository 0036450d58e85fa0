#include "log.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#define MOST_RESERVE (UINT64_C(256) << 20)

typedef struct {
    char path[PATH_MAX + 8];
    struct stat status;
} log_file;

static bool find_log(const store *owner, log_file *log)
{
    snprintf(log->path, sizeof log->path, "%s-wal", owner->path);
    return stat(log->path, &log->status) == 0;
}

/* By the database's ctime, which `cp -p` and `mv` cannot set back. */
static bool is_behind(const store *owner, log_file *log, struct timespec *changed)
{
    struct stat status;
    if (!find_log(owner, log) || stat(owner->path, &status) != 0)
        return false;
    struct timespec written = log->status.st_mtim;
    *changed = status.st_ctim;
    return changed->tv_sec != written.tv_sec ? changed->tv_sec > written.tv_sec
                                             : changed->tv_nsec > written.tv_nsec;
}

bool log_is_in_doubt(const store *owner)
{
    log_file log;
    struct timespec changed;
    return is_behind(owner, &log, &changed);
}

void log_vouch(const store *owner)
{
    log_file log;
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    /* Only the log's owner may name a time; another user of a shared store can still say "now". */
    if (is_behind(owner, &log, &times[1]) && utimensat(AT_FDCWD, log.path, times, 0) != 0)
        utimensat(AT_FDCWD, log.path, NULL, 0);
}

disk_room log_disk_room(const store *owner)
{
    struct statvfs disk;
    if (statvfs(owner->folder, &disk) != 0 || disk.f_blocks == 0)
        return (disk_room){.free = UINT64_MAX};
    uint64_t twentieth = (uint64_t)disk.f_blocks * disk.f_frsize / 20;
    log_file log;
    return (disk_room){.free = (uint64_t)disk.f_bavail * disk.f_frsize,
                       .reserve = twentieth < MOST_RESERVE ? twentieth : MOST_RESERVE,
                       .log = find_log(owner, &log) ? (uint64_t)log.status.st_size : 0};
}

bool log_crowds_disk(const store *owner)
{
    disk_room room = log_disk_room(owner);
    return room.log > 0 && room.free < room.reserve + 4 * room.log;
}
