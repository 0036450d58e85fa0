/* Which Adreno is this? */
#ifndef HWS_GPU_ADRENO_CHIPS_H
#define HWS_GPU_ADRENO_CHIPS_H

#include <stdint.h>

typedef enum hws_adreno_generation { HWS_A6XX, HWS_A7XX, HWS_ADRENO_GENERATIONS } hws_adreno_generation;

typedef struct hws_adreno_chip {
    uint32_t id; /* With 0xFF for any patch level. */
    char key[8]; /* "740" */
    uint8_t generation;
    uint8_t bus_bytes; /* 0 where the bus counts reads and writes together. */
} hws_adreno_chip;

/* NULL for one whose counters are not known. A wrong number would count something else, with no error. */
const hws_adreno_chip *hws_adreno_chip_by_id(uint32_t id);

#endif
