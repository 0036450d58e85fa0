/* Opening and reading perf events, for every source that has some. */
#ifndef HWS_PERF_DESCRIPTORS_H
#define HWS_PERF_DESCRIPTORS_H

#include <linux/perf_event.h>

#include "hwscope/os.h"

/* Who gets a copy of a thread's event at birth. */
typedef enum hws_heirs {
    HWS_NO_HEIRS,
    HWS_NEW_THREADS, /* Before Linux 5.13 the event then fails to open, with EINVAL. */
    HWS_NEW_THREADS_AND_CHILDREN
} hws_heirs;

/* Gives a descriptor or a negative errno: EMFILE already when few descriptors are left. */
int hws_perf_open(const hws_os *os, struct perf_event_attr attributes, int pid, int cpu, int group_fd,
                  unsigned long flags);
void hws_perf_set_heirs(struct perf_event_attr *attributes, hws_heirs heirs);
/* False if the kernel cannot answer just now, or a pinned event does not fit. */
bool hws_perf_read(const hws_os *os, int fd, void *reading, size_t size);

#endif
