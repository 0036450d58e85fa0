/* Finding the GPUs and what their drivers say of them. Nothing stays open. */
#ifndef HWS_GPU_DEVICE_H
#define HWS_GPU_DEVICE_H

#include "gpu/catalog/counters.h"

#define HWS_MAX_GPUS 4

/* The set of requests that a driver answers. */
typedef enum hws_gpu_api {
    HWS_API_NONE = 0,
    HWS_API_LEGACY, /* These three are kbase. */
    HWS_API_JM,
    HWS_API_CSF,
    HWS_API_PANFROST,
    HWS_API_DRM /* Any other render node. */
} hws_gpu_api;

typedef struct hws_gpu_version {
    hws_gpu_api api;
    unsigned major, minor;
} hws_gpu_version;

/* Text is empty and numbers are 0 where unknown. */
typedef struct hws_gpu {
    char name[48];
    char driver[32];
    char release[48];
    char node[32];
    char sysfs[64]; /* The device's folder. */
    hws_gpu_version version;
    hws_mali_config config;
    const hws_mali_product *product; /* NULL for an unknown Mali, or another maker's GPU. */
    uint32_t l2_slice_bytes;
    int64_t max_hz;
    hws_error no_counters; /* Its status is HWS_OK when hardware counters should work. */
} hws_gpu;

/* Those with counters come first. With no GPU, all[0] still says why. */
typedef struct hws_gpus {
    hws_gpu all[HWS_MAX_GPUS];
    unsigned count;
} hws_gpus;

void hws_gpus_find(const hws_os *os, hws_gpus *gpus);

static inline bool hws_gpu_has_counters(const hws_gpu *gpu)
{
    return gpu->no_counters.status == HWS_OK;
}

/* The product that a user named, or NULL and an error that lists them all. */
const hws_mali_product *hws_gpu_product_named(const char *name, hws_error *error);

/* ---- Between the files that probe ---- */

/* Each fills in a zeroed `gpu`. False when there is no such node, or it is no GPU's. */
bool hws_kbase_probe(const hws_os *os, unsigned number, hws_gpu *gpu);
bool hws_drm_probe(const hws_os *os, unsigned number, hws_gpu *gpu);

/* Names a Mali whose config has its id, cores and features, and reads its cache and bus from the registers.
 */
void hws_gpu_identify(hws_gpu *gpu, uint32_t l2_features, uint32_t mem_features);
/* Explains a failed call on the GPU's node. `result` is a negative errno; `action` reads like "open". */
hws_status hws_gpu_fail(const hws_gpu *gpu, long result, const char *action, hws_error *error);

/* Opens a kbase node and shakes hands, which sets the GPU's API and version. Gives the descriptor, or -1. */
int hws_kbase_open(const hws_os *os, hws_gpu *gpu, hws_error *error);
/* An ioctl of the legacy API, with the function's own result turned into a negative errno. */
long hws_kbase_legacy_call(const hws_os *os, int fd, uint32_t request, void *argument);

/* kbase numbers its releases twice: 11.x for a job manager, 1.x for a command stream front end. */
static inline bool hws_kbase_is_from(hws_gpu_version version, unsigned jm_minor, unsigned csf_minor)
{
    bool is_csf = version.api == HWS_API_CSF;
    unsigned major = is_csf ? 1 : 11;
    return version.major != major ? version.major > major : version.minor >= (is_csf ? csf_minor : jm_minor);
}

#endif
