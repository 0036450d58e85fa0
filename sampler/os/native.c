#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/memfd.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "os/child.h"

#define RETURN_RETRIED(type, call)                                                                           \
    do {                                                                                                     \
        long result;                                                                                         \
        while ((result = (call)) < 0 && errno == EINTR)                                                      \
            continue;                                                                                        \
        return (type)(result >= 0 ? result : -errno);                                                        \
    } while (0)

static const char *below_sysroot(const hws_os *os, const char *path, char rooted[PATH_MAX])
{
    bool of_the_device =
        strncmp(path, "/proc", 5) == 0 || strncmp(path, "/sys", 4) == 0 || strncmp(path, "/dev", 4) == 0;
    if (os->sysroot == NULL || !of_the_device)
        return path;
    snprintf(rooted, PATH_MAX, "%s%s", os->sysroot, path);
    return rooted;
}

static int native_open(const hws_os *os, const char *path, int flags)
{
    char rooted[PATH_MAX];
    RETURN_RETRIED(int, open(below_sysroot(os, path, rooted), flags | O_CLOEXEC, 0600));
}

static int native_close(const hws_os *os, int fd)
{
    return close(fd) == 0 ? 0 : -errno;
}

static long native_read(const hws_os *os, int fd, void *buffer, size_t size)
{
    RETURN_RETRIED(long, read(fd, buffer, size));
}

static long native_pread(const hws_os *os, int fd, void *buffer, size_t size, int64_t offset)
{
    RETURN_RETRIED(long, pread(fd, buffer, size, offset));
}

static long native_write(const hws_os *os, int fd, const void *buffer, size_t size)
{
    RETURN_RETRIED(long, write(fd, buffer, size));
}

static long native_ioctl(const hws_os *os, int fd, uint32_t request, uintptr_t argument)
{
    /* C libraries disagree on the request's type. */
    RETURN_RETRIED(long, syscall(SYS_ioctl, fd, (unsigned long)request, argument));
}

static int native_mmap(const hws_os *os, size_t size, int protection, int flags, int fd, int64_t offset,
                       void **out)
{
    void *address = mmap(NULL, size, protection, flags, fd, offset);
    if (address == MAP_FAILED)
        return -errno;
    *out = address;
    return 0;
}

static int native_munmap(const hws_os *os, void *address, size_t size)
{
    return munmap(address, size) == 0 ? 0 : -errno;
}

static int native_poll(const hws_os *os, struct pollfd *fds, unsigned count, int64_t timeout_ns)
{
    struct timespec timeout = {.tv_sec = timeout_ns / 1000000000, .tv_nsec = (long)(timeout_ns % 1000000000)};
    RETURN_RETRIED(int, ppoll(fds, count, timeout_ns < 0 ? NULL : &timeout, NULL));
}

static int native_list_directory(const hws_os *os, const char *path, hws_entry_visitor visit, void *arg)
{
    char rooted[PATH_MAX];
    DIR *directory = opendir(below_sysroot(os, path, rooted));
    if (directory == NULL)
        return -errno;
    for (const struct dirent *entry; (entry = readdir(directory)) != NULL;) {
        bool is_dots = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
        if (!is_dots && !visit(arg, entry->d_name))
            break;
    }
    closedir(directory);
    return 0;
}

static long native_read_link(const hws_os *os, const char *path, char *buffer, size_t size)
{
    char rooted[PATH_MAX];
    long length = readlink(below_sysroot(os, path, rooted), buffer, size - 1);
    buffer[length < 0 ? 0 : length] = '\0';
    return length < 0 ? -errno : length;
}

static int native_event_fd(const hws_os *os)
{
    RETURN_RETRIED(int, eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
}

static int native_memory_fd(const hws_os *os, size_t size)
{
    int fd = (int)syscall(SYS_memfd_create, "hwscope", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd < 0)
        return -errno;
    /* Sealed, or the other process could shrink it under our mapping. */
    if (ftruncate(fd, (off_t)size) != 0 ||
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
        int failure = -errno;
        close(fd);
        return failure;
    }
    return fd;
}

static int native_perf_event_open(const hws_os *os, struct perf_event_attr *attr, int pid, int cpu,
                                  int group_fd, unsigned long flags)
{
    RETURN_RETRIED(int, syscall(SYS_perf_event_open, attr, pid, cpu, group_fd, flags | PERF_FLAG_FD_CLOEXEC));
}

static long native_raise_descriptor_limit(const hws_os *os)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return -errno;
    limit.rlim_cur = limit.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &limit) != 0)
        return -errno;
    return limit.rlim_cur > INT_MAX ? INT_MAX : (long)limit.rlim_cur;
}

static int64_t native_now(const hws_os *os, int clock)
{
    struct timespec time;
    if (clock_gettime(clock, &time) != 0)
        return -errno;
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static int native_user_id(const hws_os *os)
{
    return (int)geteuid();
}

static int native_lock(const hws_os *os, int fd)
{
    RETURN_RETRIED(int, flock(fd, LOCK_EX | LOCK_NB));
}

static int native_open_tracefs(const hws_os *os)
{
    /* The same on every architecture, and newer than many C libraries. */
    enum {
        CALL_FSOPEN = 430,
        CALL_FSCONFIG = 431,
        CALL_FSMOUNT = 432,
        CLOSE_ON_EXEC = 1,
        CREATE = 6,
        READ_ONLY = 1
    };
    int context = (int)syscall(CALL_FSOPEN, "tracefs", CLOSE_ON_EXEC);
    if (context < 0)
        return -errno;
    int root = syscall(CALL_FSCONFIG, context, CREATE, NULL, NULL, 0) == 0
                   ? (int)syscall(CALL_FSMOUNT, context, CLOSE_ON_EXEC, READ_ONLY)
                   : -1;
    root = root >= 0 ? root : -errno;
    close(context);
    return root;
}

hws_os hws_os_native(void)
{
    return (hws_os){
        .open = native_open,
        .close = native_close,
        .read = native_read,
        .pread = native_pread,
        .write = native_write,
        .ioctl = native_ioctl,
        .mmap = native_mmap,
        .munmap = native_munmap,
        .poll = native_poll,
        .list_directory = native_list_directory,
        .read_link = native_read_link,
        .event_fd = native_event_fd,
        .memory_fd = native_memory_fd,
        .perf_event_open = native_perf_event_open,
        .raise_descriptor_limit = native_raise_descriptor_limit,
        .spawn = hws_native_spawn,
        .interrupt = hws_native_interrupt,
        .reap = hws_native_reap,
        .now = native_now,
        .user_id = native_user_id,
        .lock = native_lock,
        .open_tracefs = native_open_tracefs,
    };
}
