#include "os/descriptors.h"

#include <errno.h>
#include <limits.h>
#include <sys/resource.h>

enum { ALWAYS_KEPT = 24, LEAST_RESERVE = 24, MOST_RESERVE = 512 };

/* A number past the limit is a layer's own, and none of the kernel's. */
static bool fits(int fd, hws_need need)
{
    struct rlimit limits;
    if (fd < ALWAYS_KEPT || getrlimit(RLIMIT_NOFILE, &limits) != 0 || (rlim_t)fd >= limits.rlim_cur)
        return true;
    int limit = limits.rlim_cur < INT_MAX ? (int)limits.rlim_cur : INT_MAX;
    int reserve = limit / 6 < LEAST_RESERVE  ? LEAST_RESERVE
                  : limit / 6 < MOST_RESERVE ? limit / 6
                                             : MOST_RESERVE;
    return fd < (need == HWS_NEEDED ? limit - reserve : limit / 4);
}

int hws_keep_descriptor(const hws_os *os, int fd, hws_need need)
{
    if (fits(fd, need) || (os->raise_descriptor_limit(os) > 0 && fits(fd, need)))
        return fd;
    os->close(os, fd);
    return -EMFILE;
}
