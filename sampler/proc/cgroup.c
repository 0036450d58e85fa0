#include "proc/cgroup.h"

#include <stdio.h>
#include <string.h>

#include "core/fail.h"

hws_status hws_find_cgroup(const hws_os *os, const char *name, char folder[HWS_PATH_SIZE], hws_error *error)
{
    static const char *const roots[] = {"", "/sys/fs/cgroup", "/sys/fs/cgroup/perf_event",
                                        "/sys/fs/cgroup/unified"};
    for (size_t at = 0; at < HWS_LENGTH(roots) && strstr(name, "/..") == NULL && strstr(name, "../") == NULL;
         at++) {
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
