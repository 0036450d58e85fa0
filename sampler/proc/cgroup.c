#include "proc/cgroup.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "core/fail.h"
#include "core/lines.h"
#include "hwscope/series.h"

#define MOUNTS "/sys/fs/cgroup"

/* A full path first. Then the hierarchies that perf can use, and v1's for CPU time. */
static const char *const roots[] = {"",
                                    MOUNTS,
                                    MOUNTS "/perf_event",
                                    MOUNTS "/unified",
                                    MOUNTS "/cpu,cpuacct",
                                    MOUNTS "/cpuacct",
                                    MOUNTS "/cpuacct,cpu",
                                    "/acct"};

static bool stays_below_its_root(const char *name)
{
    return strstr(name, "/..") == NULL && strstr(name, "../") == NULL;
}

hws_status hws_find_cgroup(const hws_os *os, const char *name, char folder[HWS_PATH_SIZE], hws_error *error)
{
    for (size_t at = 0; at < HWS_LENGTH(roots) && stays_below_its_root(name); at++) {
        snprintf(folder, HWS_PATH_SIZE, "%s/%s", roots[at], name + strspn(name, "/"));
        int fd = hws_open_file(os, "%s/cgroup.procs", folder);
        if (fd >= 0) {
            os->close(os, fd);
            return HWS_OK;
        }
    }
    hws_set_error(error, HWS_ERR_NO_TARGET, 0, "there is no cgroup called \"%.200s\"", name);
    hws_set_remedy(error, "name a folder below /sys/fs/cgroup; `cat /proc/PID/cgroup` shows a process's");
    return HWS_ERR_NO_TARGET;
}

int64_t hws_read_cgroup_cpu_ns(const hws_os *os, int fd)
{
    char text[512];
    hws_reread_text(os, fd, text, sizeof text);
    int64_t amount;
    const char *number = text;
    if (hws_take_number(&number, &amount))
        return amount;
    for (const char *line = text; *line != '\0'; line = hws_next_line(line))
        if ((number = hws_after(line, "usage_usec")) != NULL && hws_take_number(&number, &amount))
            return amount < INT64_MAX / 1000 ? amount * 1000 : HWS_NOT_MEASURED;
    return HWS_NOT_MEASURED;
}

/* v1 has a cpu.stat too, with no time in it. */
static int open_in(const hws_os *os, const char *root, const char *path)
{
    static const char *const files[] = {"cpu.stat", "cpuacct.usage"};
    int failure = -ENOENT;
    for (size_t at = 0; at < HWS_LENGTH(files); at++) {
        int fd = hws_open_file(os, "%s%s/%s", root, path, files[at]);
        if (fd >= 0 && hws_read_cgroup_cpu_ns(os, fd) != HWS_NOT_MEASURED)
            return fd;
        failure = fd < 0 && fd != -ENOENT ? fd : failure;
        hws_close_file(os, &fd);
    }
    return failure;
}

int hws_open_cgroup_cpu_time(const hws_os *os, const char *name)
{
    char folder[HWS_PATH_SIZE];
    if (hws_find_cgroup(os, name, folder, NULL) != HWS_OK)
        return -ENOENT;
    int fd = open_in(os, folder, "");
    /* With v1 the first folder below the mounts names a controller, and cpuacct has the same path again. */
    char members[8];
    const char *path = hws_after(folder, MOUNTS "/");
    if (fd != -ENOENT || path == NULL ||
        hws_read_text(os, members, sizeof members, MOUNTS "/cgroup.procs") >= 0)
        return fd;
    for (size_t at = HWS_LENGTH(roots); fd < 0 && at-- > 2;)
        fd = open_in(os, roots[at], path + strcspn(path, "/"));
    return fd;
}
