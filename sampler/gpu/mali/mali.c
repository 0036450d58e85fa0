#include "gpu/mali/mali.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const hws_mali_product *hws_mali_find_product(const char *name, hws_error *error)
{
    const hws_mali_product *product = hws_mali_product_named(name);
    if (product != NULL)
        return product;
    char keys[HWS_TEXT_SIZE] = "";
    for (size_t at = 0; (product = hws_mali_product_at(at)) != NULL; at++)
        snprintf(keys + strlen(keys), sizeof keys - strlen(keys), " %s", product->key);
    hws_set_error(error, HWS_ERR_INVALID, 0, "there is no Mali GPU called \"%.80s\"", name);
    hws_set_remedy(error, "use a marketing name, or one of:%s", keys);
    return NULL;
}

static uint32_t power_of_two(uint32_t exponent)
{
    return exponent < 32 ? UINT32_C(1) << exponent : 0;
}

static void describe_product(hws_mali *mali)
{
    hws_gpu *gpu = &mali->gpu;
    const hws_mali_product *product = mali->product;
    hws_mali_core core = hws_mali_core_of(product, &mali->config);
    snprintf(gpu->name, sizeof gpu->name, "%s", hws_mali_marketing_name(product, &mali->config));
    gpu->product = product->key;
    gpu->architecture = product->architecture;
    gpu->warp_width = product->warp_width;
    gpu->tile_size = product->tile_size;
    gpu->engines = core.engines;
    gpu->fmas_per_engine = core.fmas_per_engine;
    gpu->texels_per_cycle = core.texels;
    gpu->pixels_per_cycle = core.pixels;
    hws_mali_raw busy;
    if (hws_mali_find_raw(product, "MaliGPUActiveCy", &busy) ||
        hws_mali_find_raw(product, "MaliGPUAnyQueueActiveCy", &busy))
        gpu->busy_counter = busy.name;
}

void hws_mali_identify(hws_mali *mali, uint32_t l2_features, uint32_t mem_features)
{
    hws_gpu *gpu = &mali->gpu;
    hws_mali_config *config = &mali->config;
    if (config->l2_slices == 0)
        config->l2_slices = ((mem_features >> 8) & 0xF) + 1;
    if (gpu->l2_slice_bytes == 0)
        gpu->l2_slice_bytes = power_of_two((l2_features >> 16) & 0xFF);
    config->bus_bytes = power_of_two(l2_features >> 24) / 8;
    gpu->id = config->gpu_id;
    gpu->core_mask = config->core_mask;
    gpu->cores = hws_mali_core_count(config);
    gpu->l2_slices = config->l2_slices;
    gpu->bus_bytes = config->bus_bytes;
    if ((mali->product = hws_mali_product_by_id(config->gpu_id)) == NULL) {
        snprintf(gpu->name, sizeof gpu->name, "Mali 0x%08" PRIx64, config->gpu_id);
        hws_set_error(&gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
                      "this Mali GPU has the id 0x%08" PRIx64 ", whose counters hwscope does not know",
                      config->gpu_id);
        hws_set_remedy(&gpu->no_counters, "try a newer hwscope, or report the output of `hwscope info`");
        return;
    }
    describe_product(mali);
    if (config->core_mask == 0 || config->bus_bytes == 0 || config->l2_slices > 64 ||
        config->core_groups > 16)
        hws_set_error(&gpu->no_counters, HWS_ERR_SYSTEM, 0,
                      "the %s driver reports impossible cores, caches or bus width", gpu->driver);
}
