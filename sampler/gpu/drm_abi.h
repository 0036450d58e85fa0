/* What all DRM drivers answer. They reuse each other's other numbers, so ask a node's name first. */
#ifndef HWS_GPU_DRM_ABI_H
#define HWS_GPU_DRM_ABI_H

#include "gpu/abi.h"

#define DRM_GET_VERSION (sizeof(void *) == 8 ? 0xC0406400U : 0xC0246400U)

typedef struct {
    int major, minor, patch;
    struct {
        size_t length;
        char *text;
    } name, date, description;
} drm_version;

/* Several drivers ask for their parameters in this form. */
typedef struct {
    uint32_t parameter, padding;
    uint64_t value;
} drm_parameter;

HWS_ASSERT_REQUEST(DRM_GET_VERSION, _IOWR, 'd', 0x00, drm_version);

#endif
