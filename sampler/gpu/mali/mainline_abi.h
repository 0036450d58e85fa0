/* The requests of panfrost, panthor and lima. */
#ifndef HWS_GPU_MALI_MAINLINE_ABI_H
#define HWS_GPU_MALI_MAINLINE_ABI_H

#include "gpu/drm_abi.h"

#define PANFROST_GET_PARAMETER 0xC0106444U
#define PANFROST_ENABLE 0x40086446U
#define PANFROST_DUMP 0x40086447U /* Takes no length: the buffer must hold the whole layout. */
#define PANTHOR_QUERY 0xC0106440U
#define LIMA_GET_PARAMETER 0xC0106440U

enum {
    PANFROST_PRODUCT = 0,
    PANFROST_REVISION = 1,
    PANFROST_SHADER_PRESENT = 2,
    PANFROST_L2_PRESENT = 4,
    PANFROST_L2_FEATURES = 8,
    PANFROST_CORE_FEATURES = 9,
    PANFROST_MEM_FEATURES = 11,
    PANFROST_THREAD_FEATURES = 13
};

enum { LIMA_PRODUCT = 0, LIMA_PIXEL_PROCESSORS = 1 };

typedef struct {
    uint32_t enable, set;
} panfrost_enable;

typedef struct {
    uint32_t type, size;
    uint64_t address;
} panthor_query;

typedef struct {
    uint32_t gpu_id, unused_4[2], l2_features, unused_16, mem_features, unused_24, thread_features;
    uint32_t unused_32[10];
    uint64_t shader_present, unused_80[2];
    uint32_t core_features, unused_100;
} panthor_gpu_info;

HWS_ASSERT_REQUEST(PANFROST_GET_PARAMETER, _IOWR, 'd', 0x44, drm_parameter);
HWS_ASSERT_REQUEST(PANFROST_ENABLE, _IOW, 'd', 0x46, panfrost_enable);
HWS_ASSERT_REQUEST(PANFROST_DUMP, _IOW, 'd', 0x47, uint64_t);
HWS_ASSERT_REQUEST(PANTHOR_QUERY, _IOWR, 'd', 0x40, panthor_query);
HWS_ASSERT_REQUEST(LIMA_GET_PARAMETER, _IOWR, 'd', 0x40, drm_parameter);
HWS_ASSERT(sizeof(panthor_gpu_info) == 104 && offsetof(panthor_gpu_info, shader_present) == 72);

#endif
