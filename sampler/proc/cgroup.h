/* Finding a cgroup as a user names it. */
#ifndef HWS_PROC_CGROUP_H
#define HWS_PROC_CGROUP_H

#include "os/files.h"

/* `name` is the folder's full path, or its path below the hierarchy's root as /proc/PID/cgroup prints it.
 * Fails with HWS_ERR_NO_TARGET. */
hws_status hws_find_cgroup(const hws_os *os, const char *name, char folder[HWS_PATH_SIZE], hws_error *error);

#endif
