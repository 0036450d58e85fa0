/* Arm's Mali GPUs, as a row of the vendor table. */
#include <string.h>

#include "gpu/mali/kbase.h"
#include "gpu/mali/mainline.h"
#include "gpu/mali/reader.h"

extern const hws_gpu_vendor hws_mali_vendor;

enum { KBASE_NODES = 16 };

/* Each is offered only on the products that have its counters. */
static const hws_gpu_invariant invariants[] = {
    {"gpu.check_fragment_queue", "The fragment queue's cycles within the GPU's", "gpu.MaliFragQueueUtil"},
    {"gpu.check_main_queue", "The main queue's cycles within the GPU's", "gpu.MaliMainQueueUtil"},
    {"gpu.check_warps", "Cycles with warps in a core within the core's",
     "100 * gpu.MaliCoreActiveCy / gpu.MaliAnyActiveCy"},
    {"gpu.check_tiles", "Unchanged tiles within all tiles", "100 * gpu.MaliFragTileKill / gpu.MaliFragTile"},
    {"gpu.check_read_stalls", "Stalled reads within the cycles of the L2 slices",
     "100 * gpu.MaliExtBusRdStallCy / gpu.MaliConfigL2CacheCount / gpu.cycles"},
    {"gpu.check_read_latency", "Prompt read beats within all read beats",
     "100 * gpu.MaliExtBusRdLat0 / gpu.MaliExtBusRdBt"},
    {NULL},
};

static hws_mali blank(const hws_gpu *found)
{
    hws_mali mali = {.gpu = *found};
    mali.gpu.size = sizeof mali;
    mali.gpu.vendor = &hws_mali_vendor;
    return mali;
}

static void announce(hws_mali *mali, hws_gpu_visitor visit, void *arg)
{
    if (hws_gpu_has_counters(&mali->gpu) &&
        (mali->gpu.counting_disturbs || hws_kbase_wipes_counts(mali->version)))
        mali->gpu.interface = hws_mali_likely_interface(mali);
    visit(arg, &mali->gpu);
}

static void mali_find(const hws_os *os, hws_gpu_visitor visit, void *arg)
{
    for (unsigned number = 0; number < KBASE_NODES; number++) {
        hws_mali mali = blank(&(hws_gpu){0});
        if (hws_kbase_probe(os, number, &mali))
            announce(&mali, visit, arg);
    }
}

static bool mali_claim(const hws_os *os, const hws_gpu *found, int fd, hws_gpu_visitor visit, void *arg)
{
    hws_mali mali = blank(found);
    bool is_mali = hws_mali_probe_mainline(os, fd, &mali);
    if (is_mali)
        announce(&mali, visit, arg);
    return is_mali;
}

static hws_status mali_imagine(const char *name, hws_gpu_visitor visit, void *arg, hws_error *error)
{
    hws_mali mali = blank(&(hws_gpu){0});
    if ((mali.product = hws_mali_find_product(name, error)) == NULL)
        return HWS_ERR_INVALID;
    mali.gpu.product = mali.product->key;
    visit(arg, &mali.gpu);
    return HWS_OK;
}

static void mali_offer(const hws_query *query, const hws_gpu *gpu, const hws_error *why_not)
{
    const hws_mali *mali = (const hws_mali *)gpu;
    hws_mali_offer(query, mali->product, why_not == NULL && gpu->cores != 0 ? &mali->config : NULL, why_not);
}

static void mark_answer(void *arg, const hws_counter *counter)
{
    *(bool *)arg = true;
}

/* The newest product that has the counter describes it. */
static void mali_offer_absent(const hws_query *query, const hws_error *why_not)
{
    size_t at = 0;
    while (hws_mali_product_at(at) != NULL)
        at++;
    /* The newest has every neutral series, which spares other sources' names a search of every layout. */
    size_t oldest = strcasestr(query->name, "mali") != NULL ? 0 : at - 1;
    bool is_known = false;
    hws_query trial = {.name = query->name, .visit = mark_answer, .arg = &is_known};
    while (!is_known && at-- > oldest)
        hws_mali_offer(&trial, hws_mali_product_at(at), NULL, NULL);
    if (is_known)
        hws_mali_offer(query, hws_mali_product_at(at), NULL, why_not);
}

static bool mali_counter_id(const hws_os *os, const hws_gpu *gpu, const char *name, uint32_t *id)
{
    hws_mali_raw raw;
    if (!hws_mali_find_raw(((const hws_mali *)gpu)->product, name, &raw))
        return false;
    *id = hws_mali_reader_id(&raw);
    return true;
}

const hws_gpu_vendor hws_mali_vendor = {
    .find = mali_find,
    .claim = mali_claim,
    .offer = mali_offer,
    .offer_absent = mali_offer_absent,
    .imagine = mali_imagine,
    .invariants = invariants,
    .counter_id = mali_counter_id,
    .reader = &hws_mali_reader_calls,
};
