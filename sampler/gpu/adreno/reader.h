/* An Adreno's counters through kgsl: running totals, in slots that all programs share. */
#ifndef HWS_GPU_ADRENO_READER_H
#define HWS_GPU_ADRENO_READER_H

#include "gpu/gpu.h"

extern const hws_gpu_reader_calls hws_adreno_reader_calls;

/* Whether the driver lets counters be read through its open node. This does not wake the GPU. */
hws_status hws_adreno_check_reading(const hws_os *os, const hws_gpu *gpu, int fd, hws_error *error);

#endif
