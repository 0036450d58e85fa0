/* Counting on whole CPUs: the system, a cgroup, and the PMUs that cores share. */
#ifndef HWS_CPU_WHOLE_CPUS_H
#define HWS_CPU_WHOLE_CPUS_H

#include "cpu/survey.h"

hws_status hws_cgroup_open(const hws_os *os, const char *path, int *fd, hws_error *error);

/* Opens a site on each online CPU that has none: all at first, and later those that have come back. The
 * kernel never restarts the counters of a CPU that has been offline. `cgroup_fd` is -1 for the system. */
hws_status hws_open_missing_cpus(hws_survey *survey, int cgroup_fd, hws_error *error);

hws_status hws_open_uncore(hws_survey *survey, hws_error *error);

#endif
