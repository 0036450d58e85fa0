/* Finding a cgroup as a user names it. */
#ifndef HWS_PROC_CGROUP_H
#define HWS_PROC_CGROUP_H

#include "os/files.h"

/* `name` is the folder's full path, or its path below the hierarchy's root as /proc/PID/cgroup prints it.
 * Fails with HWS_ERR_NO_TARGET. */
hws_status hws_find_cgroup(const hws_os *os, const char *name, char folder[HWS_PATH_SIZE], hws_error *error);

/* Opens the file that has its CPU time, in whichever of v1, v2 or both is mounted. A negative errno if none
 * has. */
int hws_open_cgroup_cpu_time(const hws_os *os, const char *name);
/* The running total in that file, or HWS_NOT_MEASURED. */
int64_t hws_read_cgroup_cpu_ns(const hws_os *os, int fd);

#endif
