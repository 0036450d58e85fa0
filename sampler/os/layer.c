#include "hwscope/os.h"

#define FORWARD(type, call, parameters, ...)                                                                 \
    static type forward_##call parameters                                                                    \
    {                                                                                                        \
        const hws_os *inner = os->inner;                                                                     \
        return inner->call(__VA_ARGS__);                                                                     \
    }

FORWARD(int, open, (const hws_os *os, const char *path, int flags), inner, path, flags)
FORWARD(int, close, (const hws_os *os, int fd), inner, fd)
FORWARD(long, read, (const hws_os *os, int fd, void *buffer, size_t size), inner, fd, buffer, size)
FORWARD(long, pread, (const hws_os *os, int fd, void *buffer, size_t size, int64_t at), inner, fd, buffer,
        size, at)
FORWARD(long, write, (const hws_os *os, int fd, const void *buffer, size_t size), inner, fd, buffer, size)
FORWARD(long, ioctl, (const hws_os *os, int fd, uint32_t request, uintptr_t argument), inner, fd, request,
        argument)
FORWARD(int, mmap, (const hws_os *os, size_t size, int protection, int flags, int fd, int64_t at, void **out),
        inner, size, protection, flags, fd, at, out)
FORWARD(int, munmap, (const hws_os *os, void *address, size_t size), inner, address, size)
FORWARD(int, poll, (const hws_os *os, struct pollfd *fds, unsigned count, int64_t timeout_ns), inner, fds,
        count, timeout_ns)
FORWARD(int, list_directory, (const hws_os *os, const char *path, hws_entry_visitor visit, void *arg), inner,
        path, visit, arg)
FORWARD(long, read_link, (const hws_os *os, const char *path, char *buffer, size_t size), inner, path, buffer,
        size)
FORWARD(int, event_fd, (const hws_os *os), inner)
FORWARD(int, memory_fd, (const hws_os *os, size_t size), inner, size)
FORWARD(int, perf_event_open,
        (const hws_os *os, struct perf_event_attr *attr, int pid, int cpu, int group_fd, unsigned long flags),
        inner, attr, pid, cpu, group_fd, flags)
FORWARD(long, raise_descriptor_limit, (const hws_os *os), inner)
FORWARD(int, spawn, (const hws_os *os, const char *const *argv, hws_child *child), inner, argv, child)
FORWARD(int, interrupt, (const hws_os *os, const hws_child *child), inner, child)
FORWARD(int, reap, (const hws_os *os, hws_child *child, int64_t grace_ns), inner, child, grace_ns)
FORWARD(int64_t, now, (const hws_os *os, int clock), inner, clock)
FORWARD(int, user_id, (const hws_os *os), inner)
FORWARD(int, lock, (const hws_os *os, int fd), inner, fd)
FORWARD(int, open_tracefs, (const hws_os *os), inner)

hws_os hws_os_layer(const hws_os *inner)
{
    return (hws_os){
        .inner = inner,
        .sysroot = inner->sysroot,
        .open = forward_open,
        .close = forward_close,
        .read = forward_read,
        .pread = forward_pread,
        .write = forward_write,
        .ioctl = forward_ioctl,
        .mmap = forward_mmap,
        .munmap = forward_munmap,
        .poll = forward_poll,
        .list_directory = forward_list_directory,
        .read_link = forward_read_link,
        .event_fd = forward_event_fd,
        .memory_fd = forward_memory_fd,
        .perf_event_open = forward_perf_event_open,
        .raise_descriptor_limit = forward_raise_descriptor_limit,
        .spawn = forward_spawn,
        .interrupt = forward_interrupt,
        .reap = forward_reap,
        .now = forward_now,
        .user_id = forward_user_id,
        .lock = forward_lock,
        .open_tracefs = forward_open_tracefs,
    };
}
