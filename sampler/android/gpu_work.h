/* The parser of `dumpsys gpu --gpuwork`, which Android has from version 13. */
#ifndef HWS_ANDROID_GPU_WORK_H
#define HWS_ANDROID_GPU_WORK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Some users' running totals over all GPUs, which Android can clear at any time. */
typedef struct hws_gpu_work {
    int64_t active_ns;
    int64_t errors; /* Periods that the driver reported wrongly. */
    int64_t everyones_ns;
} hws_gpu_work;

/* False if the text has no such table, as where the driver lacks the tracepoint. */
bool hws_parse_gpu_work(const char *text, const int64_t *users, size_t user_count, hws_gpu_work *out);
bool hws_is_among_users(int64_t uid, const int64_t *users, size_t user_count);

#endif
