#include "gpu/mali/sim/driver.h"

/* So that each handshake and both counter interfaces are met. */
static hws_mali_version driver_for(const hws_mali_product *product)
{
    if (product->csf)
        return (hws_mali_version){HWS_API_CSF, 1, 31};
    if (product->arch_major < 6)
        return (hws_mali_version){HWS_API_LEGACY, 10, 6};
    return (hws_mali_version){HWS_API_JM, 11, product->arch_major < 9 ? 31 : 47};
}

hws_status hws_sim_model_named(const char *name, hws_sim_model *out, hws_error *error)
{
    const hws_mali_product *product = hws_mali_find_product(name, error);
    if (product == NULL)
        return HWS_ERR_INVALID;
    unsigned arch = product->arch_major;
    unsigned cores = hws_mali_least_cores(name) > 1 ? hws_mali_least_cores(name) : 4;
    /* From Bifrost on, real masks have holes. */
    uint64_t mask = (UINT64_C(1) << cores) - 1;
    if (arch >= 6)
        mask = (mask & 3) | (mask & ~UINT64_C(3)) << 2;
    *out = (hws_sim_model){
        .product = product,
        .config = {.gpu_id = (uint64_t)product->id << 16,
                   .core_mask = mask,
                   .core_groups = 1,
                   .l2_slices = arch < 6    ? 1
                                : cores < 6 ? 2
                                            : 4,
                   .bus_bytes = 16,
                   .core_features = 3},
        .version = driver_for(product),
        .gpu_count = 1,
        .clock_domains = arch < 6 ? 0 : 2,
        .has_clock_file = true,
        .plays = true,
    };
    return HWS_OK;
}
