/* A DRM driver's load and memory, added up over the clients that this user may see in /proc/PID/fdinfo. */
#ifndef HWS_GPU_GAUGES_FDINFO_H
#define HWS_GPU_GAUGES_FDINFO_H

#include "gpu/gauges/gauge.h"
#include "gpu/gpu.h"

#define HWS_DRM_ENGINES 8

/* One open file of the GPU, however many descriptors share it. */
typedef struct hws_drm_client {
    int pid, fd;
    int64_t id;
    unsigned engine_count;
    uint32_t engine_ids[HWS_DRM_ENGINES];
    int64_t busy_ns[HWS_DRM_ENGINES];
    int64_t capacity[HWS_DRM_ENGINES]; /* How many like engines share each time. 0 counts as 1. */
    /* HWS_NOT_MEASURED where the driver does not tell. It tells what is resident only once there is a buffer.
     */
    int64_t total_bytes, resident_bytes;
} hws_drm_client;

/* Start from zero. */
typedef struct hws_drm_usage {
    hws_drm_client *clients;
    size_t count;
    int64_t read_ns;
    int64_t searched_ns;
} hws_drm_usage;

/* Sets the gauges that the driver reports in fdinfo. */
void hws_drm_usage_offers(const hws_os *os, const hws_gpu *gpu, bool offered[HWS_GPU_GAUGES]);

/* Sets the utilisation since the last call, which the first call cannot, and the memory. */
void hws_drm_usage_read(const hws_os *os, const hws_gpu *gpu, hws_drm_usage *usage, int64_t now_ns,
                        int64_t values[HWS_GPU_GAUGES]);
void hws_drm_usage_free(hws_drm_usage *usage);

/* False unless the text is that of one of the driver's clients. Leaves `pid` and `fd` alone. */
bool hws_drm_parse_fdinfo(const char *text, const char *driver, hws_drm_client *client);

#endif
