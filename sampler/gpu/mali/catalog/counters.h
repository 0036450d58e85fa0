/* The counters of each Mali product. The facts are in the .txt files beside this one. */
#ifndef HWS_GPU_MALI_CATALOG_COUNTERS_H
#define HWS_GPU_MALI_CATALOG_COUNTERS_H

#include "core/source.h"
#include "gpu/mali/catalog/products.h"

/* Numbered as kinstr_prfcnt numbers them. */
typedef enum hws_mali_block {
    HWS_MALI_FRONT_END = 0,
    HWS_MALI_TILER = 1,
    HWS_MALI_MEMORY = 2,
    HWS_MALI_CORE = 3,
    HWS_MALI_BLOCK_TYPES = 4
} hws_mali_block;

/* No product has more hardware counters than this. */
#define HWS_MALI_MAX_RAW 256

/* A hardware counter: the sum of `index` over all blocks of the type, shifted left by `shift`. */
typedef struct hws_mali_raw {
    const char *name; /* In full: "gpu.MaliGPUActiveCy". Lasts for ever. */
    hws_mali_block block;
    uint8_t index;
    uint8_t shift;
} hws_mali_raw;

/* Walks a product's hardware counters. Start with *cursor 0; false at the end. */
bool hws_mali_next_raw(const hws_mali_product *product, size_t *cursor, hws_mali_raw *out);
/* False when the product has no such counter, or derives it. The domain may be left out. */
bool hws_mali_find_raw(const hws_mali_product *product, const char *name, hws_mali_raw *out);

/* Offers the product's hardware counters, formulas and constants, and the neutral series. With `why_not` they
 * are all listed as unavailable for that reason. `config` gives the constants; without it they have no
 * formula.
 */
void hws_mali_offer(const hws_query *query, const hws_mali_product *product, const hws_mali_config *config,
                    const hws_error *why_not);

#endif
