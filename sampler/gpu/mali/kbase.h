/* The handshake with Arm's kbase driver, and the GPU's properties. */
#ifndef HWS_GPU_MALI_KBASE_H
#define HWS_GPU_MALI_KBASE_H

#include "gpu/mali/mali.h"

/* Fills in a blank `mali`. False when there is no such node. */
bool hws_kbase_probe(const hws_os *os, unsigned number, hws_mali *mali);
/* Opens the GPU's node and shakes hands, which tells the version. Gives the descriptor, or -1. */
int hws_kbase_open(const hws_os *os, const hws_gpu *gpu, hws_mali_version *version, hws_error *error);
/* An ioctl of the legacy API, with the function's own result turned into a negative errno. */
long hws_kbase_legacy_call(const hws_os *os, int fd, uint32_t request, void *argument);

#endif
