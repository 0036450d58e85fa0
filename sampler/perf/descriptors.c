#include "perf/descriptors.h"

#include <errno.h>

#include "os/descriptors.h"

int hws_perf_open(const hws_os *os, struct perf_event_attr attributes, int pid, int cpu, int group_fd,
                  unsigned long flags)
{
    attributes.size = sizeof attributes;
    int fd = os->perf_event_open(os, &attributes, pid, cpu, group_fd, flags);
    /* Apple's PMU driver insists on this, and many others refuse it. */
    if (fd == -EOPNOTSUPP && !attributes.exclude_guest) {
        attributes.exclude_guest = 1;
        int retried = os->perf_event_open(os, &attributes, pid, cpu, group_fd, flags);
        fd = retried != -EINVAL ? retried : fd;
    }
    return hws_keep_descriptor(os, fd, HWS_NEEDED);
}

void hws_perf_set_heirs(struct perf_event_attr *attributes, hws_heirs heirs)
{
    attributes->inherit = heirs != HWS_NO_HEIRS;
    attributes->inherit_thread = heirs == HWS_NEW_THREADS;
}

/* The kernel refuses while one of the heirs is between fork and exit of its own copy of the group. */
bool hws_perf_read(const hws_os *os, int fd, void *reading, size_t size)
{
    long length = -ECHILD;
    for (int tries = 0; length == -ECHILD && tries < 4; tries++)
        length = os->read(os, fd, reading, size);
    return length > 0;
}
