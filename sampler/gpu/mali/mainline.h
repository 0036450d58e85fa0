/* Identifying a Mali behind one of the mainline kernel's drivers. */
#ifndef HWS_GPU_MALI_MAINLINE_H
#define HWS_GPU_MALI_MAINLINE_H

#include "gpu/mali/mali.h"

/* `fd` is its render node, or a negative errno. False when its driver is none of them. */
bool hws_mali_probe_mainline(const hws_os *os, int fd, hws_mali *mali);
/* Explains why panfrost's counters cannot be enabled. `result` is a negative errno. */
hws_status hws_panfrost_fail(const hws_gpu *gpu, long result, hws_error *error);

#endif
