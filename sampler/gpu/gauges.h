/* A GPU's clock, load and memory, from the files that each vendor puts in a different place. */
#ifndef HWS_GPU_GAUGES_H
#define HWS_GPU_GAUGES_H

#include "gpu/device.h"

typedef enum hws_gpu_gauge {
    HWS_GPU_UTIL,
    HWS_GPU_FREQ,
    HWS_GPU_FREQ_CAP,
    HWS_GPU_MEMORY,
    HWS_GPU_GAUGES
} hws_gpu_gauge;

/* A stored gpu.util is in hundredths of a percent. */
#define HWS_GPU_FULL_LOAD 10000

typedef struct hws_gpu_files {
    int fd[HWS_GPU_GAUGES]; /* -1 where no file can be read. */
    const struct hws_gpu_file *format[HWS_GPU_GAUGES];
} hws_gpu_files;

/* Also sets the GPU's top clock, if a file tells it. Files that name no device belong to the first GPU. */
void hws_gpu_files_open(const hws_os *os, hws_gpu *gpu, bool is_first, hws_gpu_files *files);
/* In hundredths of a percent, Hz or bytes; or HWS_NOT_MEASURED. */
int64_t hws_gpu_files_read(const hws_os *os, const hws_gpu_files *files, hws_gpu_gauge gauge);
void hws_gpu_files_close(const hws_os *os, hws_gpu_files *files);

#endif
