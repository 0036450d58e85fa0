/* The library's only way to the kernel. Replace it to simulate a driver or to make calls fail.
 *
 * Every call returns a negative errno on failure, retries on EINTR, and may be made from any thread. */
#ifndef HWSCOPE_OS_H
#define HWSCOPE_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hwscope/error.h"

struct perf_event_attr;
struct pollfd;

typedef struct hws_os hws_os;

/* Returns false to end the listing. "." and ".." are left out; the order is arbitrary. */
typedef bool (*hws_entry_visitor)(void *arg, const char *name);

typedef struct hws_child {
    int pid;
    int input;        /* The child's standard input. */
    int output;       /* The child's standard output. Its standard error is discarded. */
    bool on_terminal; /* Set before spawn(): the output is a pty, whose end reads as -EIO. */
} hws_child;

struct hws_os {
    const hws_os *inner; /* What a layer forwards to. */
    const char *sysroot; /* The native calls look for /proc, /sys and /dev below it. NULL for "/". */

    int (*open)(const hws_os *os, const char *path, int flags); /* Always close-on-exec; creates 0600. */
    int (*close)(const hws_os *os, int fd);
    long (*read)(const hws_os *os, int fd, void *buffer, size_t size);
    long (*pread)(const hws_os *os, int fd, void *buffer, size_t size, int64_t offset);
    long (*write)(const hws_os *os, int fd, const void *buffer, size_t size);
    long (*ioctl)(const hws_os *os, int fd, uint32_t request, uintptr_t argument);
    int (*mmap)(const hws_os *os, size_t size, int protection, int flags, int fd, int64_t offset, void **out);
    int (*munmap)(const hws_os *os, void *address, size_t size);
    int (*poll)(const hws_os *os, struct pollfd *fds, unsigned count, int64_t timeout_ns); /* < 0: for ever */
    int (*list_directory)(const hws_os *os, const char *path, hws_entry_visitor visit, void *arg);
    long (*read_link)(const hws_os *os, const char *path, char *buffer, size_t size); /* Terminated. */
    int (*event_fd)(const hws_os *os);                                                /* Non-blocking. */
    int (*memory_fd)(const hws_os *os, size_t size); /* Zeroed memory that another process can map. */
    int (*perf_event_open)(const hws_os *os, struct perf_event_attr *attr, int pid, int cpu, int group_fd,
                           unsigned long flags);
    long (*raise_descriptor_limit)(const hws_os *os); /* Returns the new limit. */
    /* Finds argv[0] on PATH and runs it with no shell. -ENOENT when there is no such program. */
    int (*spawn)(const hws_os *os, const char *const *argv, hws_child *child);
    int (*interrupt)(const hws_os *os, const hws_child *child); /* Sends it SIGINT. */
    /* Closes the pipes, waits up to grace_ns, then kills. Returns the exit code, or 128 + the signal. */
    int (*reap)(const hws_os *os, hws_child *child, int64_t grace_ns);
    int64_t (*now)(const hws_os *os, int clock); /* Nanoseconds on a CLOCK_* clock. */
    int (*user_id)(const hws_os *os);
    int (*lock)(const hws_os *os, int fd); /* An exclusive flock(), until close. -EAGAIN if another has it. */
    /* The root of a tracefs that is mounted nowhere, and goes at close. Only root gets one, from Linux 5.2.
     */
    int (*open_tracefs)(const hws_os *os);
};

/* The real system calls. */
HWS_API hws_os hws_os_native(void);

/* Forwards every call to `inner`. Put it first in your own struct and replace the calls you want. */
HWS_API hws_os hws_os_layer(const hws_os *inner);

typedef enum hws_android {
    HWS_NOT_ANDROID = 0,
    HWS_ANDROID_TOOLS =
        1, /* Only its tools are on PATH: enough to measure with, but not to trust its users. */
    HWS_ANDROID_SYSTEM = 2
} hws_android;

/* A static binary is the same on Linux and Android, so this is found out as it runs. */
HWS_API hws_android hws_find_android(const hws_os *os);

#endif
