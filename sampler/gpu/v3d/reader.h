/* V3D's counters, through the one monitor that counts every program's jobs. */
#ifndef HWS_GPU_V3D_READER_H
#define HWS_GPU_V3D_READER_H

#include "gpu/gpu.h"

/* A counter's id is the driver's number for it. */
extern const hws_gpu_reader_calls hws_v3d_reader_calls;

#endif
