/* Looking through another process's open files, for those that belong to a GPU. */
#ifndef HWS_GPU_DESCRIPTORS_H
#define HWS_GPU_DESCRIPTORS_H

#include "hwscope/os.h"

typedef void (*hws_descriptor_visitor)(void *arg, int pid, int fd);

/* Visits the descriptors whose link in /proc begins with one of `prefixes`, which end with NULL. Those that
 * this user may not see are left out. */
void hws_visit_descriptors(const hws_os *os, int pid, const char *const *prefixes,
                           hws_descriptor_visitor visit, void *arg);

#endif
