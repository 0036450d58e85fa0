/* The requests of kgsl, Qualcomm's own kernel driver. Pointers have the caller's width. */
#ifndef HWS_GPU_ADRENO_KGSL_ABI_H
#define HWS_GPU_ADRENO_KGSL_ABI_H

#include "gpu/abi.h"

#define KGSL_GET_PROPERTY (sizeof(void *) == 8 ? 0xC0180902U : 0xC00C0902U)
#define KGSL_COUNTER_GET 0xC0140938U
#define KGSL_COUNTER_PUT 0x40100939U
#define KGSL_COUNTER_READ (sizeof(void *) == 8 ? 0xC018093BU : 0xC010093BU)

enum {
    KGSL_PROPERTY_DEVICE = 1,
    KGSL_MOST_READ = 100,
    KGSL_GROUP_CP = 0,
    KGSL_GROUP_RBBM = 1,
    KGSL_GROUP_BUS = 0xD
};

typedef struct {
    uint32_t property;
    void *value;
    size_t size;
} kgsl_property;

typedef struct {
    uint32_t device_id, chip_id, has_mmu;
    unsigned long memory_base;
    uint32_t gpu_id;
    size_t memory_size;
} kgsl_device_info;

typedef struct {
    uint32_t group, countable, low_register, high_register, padding;
} kgsl_counter_get;

typedef struct {
    uint32_t group, countable, padding[2];
} kgsl_counter_put;

typedef struct {
    uint32_t group, countable;
    uint64_t total;
} kgsl_reading;

typedef struct {
    kgsl_reading *readings;
    uint32_t count, padding[2];
} kgsl_counter_read;

HWS_ASSERT_REQUEST(KGSL_GET_PROPERTY, _IOWR, 0x09, 0x02, kgsl_property);
HWS_ASSERT_REQUEST(KGSL_COUNTER_GET, _IOWR, 0x09, 0x38, kgsl_counter_get);
HWS_ASSERT_REQUEST(KGSL_COUNTER_PUT, _IOW, 0x09, 0x39, kgsl_counter_put);
HWS_ASSERT_REQUEST(KGSL_COUNTER_READ, _IOWR, 0x09, 0x3B, kgsl_counter_read);
HWS_ASSERT(sizeof(kgsl_device_info) == (sizeof(void *) == 8 ? 40 : 24) && sizeof(kgsl_reading) == 16);

#endif
