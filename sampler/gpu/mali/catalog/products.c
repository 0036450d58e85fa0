#include "gpu/mali/catalog/products.h"

#include <string.h>

#include "core/catalog/names.h"
#include "core/fail.h"

enum { FIRST_CSF_ARCH = 10, SINGLE_SMALL_CORE = 16, T600_ID = 0x6956, T600_PANFROST_ID = 0x0600 };

typedef struct {
    uint8_t product;
    uint8_t variant; /* core_features & 0xF, or SINGLE_SMALL_CORE. */
    hws_mali_core core;
} core_variant;

typedef struct {
    uint8_t product;
    uint8_t least_cores;
    bool needs_ray_tracing;
    char name[21];
} marketing_name;

#include "gpu/mali/catalog/products.inc"

const hws_mali_product *hws_mali_product_at(size_t index)
{
    return index < HWS_LENGTH(products) ? &products[index] : NULL;
}

/* As products.txt has it: a Midgard's whole id, or else the architecture and product numbers. 0 for none. */
static unsigned product_id(uint64_t gpu_id)
{
    unsigned id = (gpu_id >> 16) & 0xFFFF;
    if (id >> 12 == 0xF) {
        unsigned arch = (unsigned)(gpu_id >> 56);
        unsigned product = (gpu_id >> 32) & 0xFF;
        return arch <= 0xF && product <= 0xF ? arch << 12 | product : 0;
    }
    if (id == T600_ID || id == T600_PANFROST_ID)
        return T600_ID;
    return id < 0x1000 ? id : id & 0xF00F;
}

const hws_mali_product *hws_mali_product_by_id(uint64_t gpu_id)
{
    unsigned id = product_id(gpu_id);
    for (size_t at = 0; at < HWS_LENGTH(products); at++)
        if (products[at].id == id)
            return &products[at];
    return NULL;
}

/* Skips separators, and the words that come before a model's number. */
static const char *skip_filler(const char *text)
{
    static const char words[][11] = {"arm", "mali", "immortalis"};
    for (size_t at = 0; at < HWS_LENGTH(words); at++) {
        text += strspn(text, " \t-_");
        size_t length = 0;
        while (words[at][length] != '\0' && hws_fold(text[length]) == words[at][length])
            length++;
        if (words[at][length] == '\0')
            text += length;
    }
    return text + strspn(text, " \t-_");
}

static bool same_model(const char *a, const char *b)
{
    for (;; a++, b++) {
        a = skip_filler(a);
        b = skip_filler(b);
        if (*a == '\0' || hws_fold(*a) != hws_fold(*b))
            return *a == *b;
    }
}

const hws_mali_product *hws_mali_product_named(const char *name)
{
    for (size_t at = 0; at < HWS_LENGTH(products); at++)
        if (same_model(products[at].key, name))
            return &products[at];
    for (size_t at = 0; at < HWS_LENGTH(names); at++)
        if (same_model(names[at].name, name))
            return &products[names[at].product];
    return NULL;
}

const char *hws_mali_marketing_name(const hws_mali_product *product, const hws_mali_config *config)
{
    for (const marketing_name *name = names; name < names + HWS_LENGTH(names); name++)
        if (&products[name->product] == product && hws_mali_core_count(config) >= name->least_cores &&
            !(name->needs_ray_tracing && config->lacks_ray_tracing))
            return name->name;
    return product->name;
}

unsigned hws_mali_least_cores(const char *name)
{
    bool immortalis = strcasestr(name, "immortalis") != NULL; /* The G715 is sold under both brands. */
    unsigned least = 1;
    for (size_t at = 0; at < HWS_LENGTH(names); at++)
        if (same_model(names[at].name, name) && (least == 1 || !immortalis))
            least = names[at].least_cores;
    return least;
}

hws_mali_core hws_mali_core_of(const hws_mali_product *product, const hws_mali_config *config)
{
    bool small = hws_mali_core_count(config) == 1 && (config->thread_features & 0xFFFF) == 0x2000;
    for (const core_variant *row = variants; row < variants + HWS_LENGTH(variants); row++)
        if (&products[row->product] == product &&
            (row->variant == SINGLE_SMALL_CORE ? small : row->variant == (config->core_features & 0xF)))
            return row->core;
    return product->core;
}
