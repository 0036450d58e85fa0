/* A GPU's clock, load and memory, from the files that each vendor puts in a different place. */
#ifndef HWS_GPU_GAUGES_FILES_H
#define HWS_GPU_GAUGES_FILES_H

#include "gpu/gauges/gauge.h"
#include "gpu/gpu.h"

enum { HWS_GPU_QUEUES = 8 };

/* The last reading of a load file that must be compared with the next. */
typedef struct hws_gpu_busy_times {
    int64_t read_ns;   /* 0 before the first. */
    int64_t window_ns; /* For a file that changes only now and then: the time between its last two changes. */
    bool has_changed;
    int64_t of[HWS_GPU_QUEUES];
} hws_gpu_busy_times;

typedef struct hws_gpu_files {
    int fd[HWS_GPU_GAUGES]; /* -1 where no file can be read. */
    const struct hws_gpu_file *format[HWS_GPU_GAUGES];
    bool load_is_estimated; /* Its file leaves out the time for which the GPU was off. */
    hws_gpu_busy_times busy;
} hws_gpu_files;

/* Also sets the GPU's top clock, if a file tells it. Files that name no device belong to the first GPU. */
void hws_gpu_files_open(const hws_os *os, hws_gpu *gpu, bool is_first, hws_gpu_files *files);
/* In hundredths of a percent, Hz or bytes; or HWS_NOT_MEASURED. A load may be that since the last call. */
int64_t hws_gpu_files_read(const hws_os *os, hws_gpu_files *files, hws_gpu_gauge gauge);
void hws_gpu_files_close(const hws_os *os, hws_gpu_files *files);

#endif
