/* What a driver says of a Mali GPU. */
#ifndef HWS_GPU_MALI_MALI_H
#define HWS_GPU_MALI_MALI_H

#include "gpu/gpu.h"
#include "gpu/mali/catalog/counters.h"

/* The set of requests that a driver answers. */
typedef enum hws_mali_api {
    HWS_API_NONE = 0,
    HWS_API_LEGACY, /* These three are kbase. */
    HWS_API_JM,
    HWS_API_CSF,
    HWS_API_PANFROST
} hws_mali_api;

typedef struct hws_mali_version {
    hws_mali_api api;
    unsigned major, minor;
} hws_mali_version;

typedef struct hws_mali {
    hws_gpu gpu;
    hws_mali_version version;
    hws_mali_config config;
    const hws_mali_product *product; /* NULL for one that is not known. */
} hws_mali;

/* The product that a user named, or NULL and an error that lists them all. */
const hws_mali_product *hws_mali_find_product(const char *name, hws_error *error);

/* Names a Mali whose config has its id, cores and features, and reads its cache and bus from the registers.
 */
void hws_mali_identify(hws_mali *mali, uint32_t l2_features, uint32_t mem_features);

/* kbase numbers its releases twice: 11.x for a job manager, 1.x for a command stream front end. */
static inline bool hws_kbase_is_from(hws_mali_version version, unsigned jm_minor, unsigned csf_minor)
{
    bool is_csf = version.api == HWS_API_CSF;
    unsigned major = is_csf ? 1 : 11;
    return version.major != major ? version.major > major : version.minor >= (is_csf ? csf_minor : jm_minor);
}

/* Before release r49, a CSF driver wipes what was counted since anyone's last sample whenever a reader
 * comes, starts, stops or goes. */
static inline bool hws_kbase_wipes_counts(hws_mali_version version)
{
    return version.api == HWS_API_CSF && !hws_kbase_is_from(version, 0, 30);
}

#endif
