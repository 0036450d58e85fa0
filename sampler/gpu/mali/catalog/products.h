/* Which Mali is this? The facts are in products.txt. */
#ifndef HWS_GPU_MALI_CATALOG_PRODUCTS_H
#define HWS_GPU_MALI_CATALOG_PRODUCTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a driver reports of one GPU. */
typedef struct hws_mali_config {
    uint64_t gpu_id;
    uint64_t core_mask;
    uint32_t core_groups; /* Matters only to a v4 dump. 0 counts as 1. */
    uint32_t l2_slices;
    uint32_t bus_bytes; /* The external bus's width. */
    uint32_t core_features;
    uint32_t thread_features;
    bool lacks_ray_tracing; /* The driver says so. False when it does not say. */
} hws_mali_config;

/* What one shader core holds, and does in a cycle. */
typedef struct hws_mali_core {
    uint8_t engines;
    uint8_t fmas_per_engine;
    uint8_t texels;
    uint8_t pixels;
} hws_mali_core;

typedef struct hws_mali_product {
    char key[11];  /* "G720" */
    char name[16]; /* "Mali-G720". hws_mali_marketing_name() knows the names that go by core count. */
    char architecture[8];
    uint16_t id; /* The bits of gpu_id >> 16 that name the product. */
    uint8_t arch_major;
    uint8_t layout;       /* Products with the same layout have the same counters. */
    bool csf;             /* A command stream front end, and not a job manager. */
    uint8_t dump_version; /* 4 or 5 */
    uint8_t counters_per_block;
    uint8_t warp_width;
    uint8_t tile_size;
    hws_mali_core core; /* The usual one. hws_mali_core_of() knows the variants. */
} hws_mali_product;

/* Each gives NULL when there is no such product. */
const hws_mali_product *hws_mali_product_at(size_t index);
/* Takes the Midgard, 32-bit and 64-bit forms, and panfrost's id for the T600 (shifted left by 16). */
const hws_mali_product *hws_mali_product_by_id(uint64_t gpu_id);
/* By key or marketing name, whatever the letter case, spaces and hyphens: "g720", "Immortalis G925". */
const hws_mali_product *hws_mali_product_named(const char *name);

const char *hws_mali_marketing_name(const hws_mali_product *product, const hws_mali_config *config);
/* The fewest cores with which a product is sold under this marketing name or key. */
unsigned hws_mali_least_cores(const char *name);
hws_mali_core hws_mali_core_of(const hws_mali_product *product, const hws_mali_config *config);

static inline unsigned hws_mali_core_count(const hws_mali_config *config)
{
    return (unsigned)__builtin_popcountll(config->core_mask);
}

#endif
