/* A Mali's counters, through whichever kernel interface it has. */
#ifndef HWS_GPU_MALI_READER_H
#define HWS_GPU_MALI_READER_H

#include "gpu/mali/mali.h"

extern const hws_gpu_reader_calls hws_mali_reader_calls;

uint32_t hws_mali_reader_id(const hws_mali_raw *counter);
/* The name of the interface that is tried first. */
const char *hws_mali_likely_interface(const hws_mali *mali);

#endif
