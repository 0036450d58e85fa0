#include "gpu/listing.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "gpu/reader.h"
#include "gpu/routes.h"

/* Also finds the GPU's top clock. */
static void find_routes(const hws_os *os, hws_gpu *gpu, bool is_first, hws_gpu_route routes[HWS_GPU_GAUGES])
{
    hws_gpu_files files;
    hws_gpu_files_open(os, gpu, is_first, &files);
    hws_gpu_choose_routes(os, gpu, &files, routes);
    hws_gpu_files_close(os, &files);
}

static void count_answer(void *arg, const hws_counter *counter)
{
    ++*(unsigned *)arg;
}

static bool answers(const hws_query *query, const hws_mali_product *product)
{
    unsigned count = 0;
    hws_query trial = *query;
    trial.visit = count_answer;
    trial.arg = &count;
    hws_mali_offer(&trial, product, NULL, NULL);
    return count > 0;
}

/* The newest product that has the counter asked for by name, or NULL. */
static const hws_mali_product *product_with(const hws_query *query)
{
    if (strcasestr(query->name, "mali") == NULL && !hws_name_matches("gpu.bandwidth", query->name))
        return NULL;
    size_t at = 0;
    while (hws_mali_product_at(at) != NULL)
        at++;
    while (at-- > 0)
        if (answers(query, hws_mali_product_at(at)))
            return hws_mali_product_at(at);
    return NULL;
}

/* With no product to go by, one counter stands for the hundreds that a list or a preset would have. */
static void offer_stand_in(const hws_query *query, const hws_error *why)
{
    hws_query one = *query;
    one.name = "gpu.bandwidth";
    one.preset = NULL;
    hws_mali_offer(&one, product_with(&one), NULL, why);
}

static void offer_counters(const hws_query *query, const hws_gpu *gpu, const hws_mali_product *other)
{
    bool works = hws_gpu_has_counters(gpu);
    hws_error why = gpu->no_counters;
    if (gpu->product != NULL && (other == NULL || answers(query, gpu->product))) {
        hws_mali_offer(query, gpu->product, works ? &gpu->config : NULL, works ? NULL : &why);
    } else if (other != NULL) {
        if (works) {
            hws_set_error(&why, HWS_ERR_UNSUPPORTED, 0, "the %s has no such counter", gpu->name);
            hws_set_remedy(&why, "`hwscope list gpu.all` shows those that it has");
        }
        hws_mali_offer(query, other, NULL, &why);
    } else if (query->name == NULL) {
        offer_stand_in(query, &why);
    }
}

static void list_product(const hws_query *query)
{
    hws_gpu gpu = {0};
    gpu.product = hws_gpu_product_named(query->context->listed_gpu, &gpu.no_counters);
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        hws_gpu_offer_gauge(query, &gpu, gauge, gpu.product != NULL ? HWS_ROUTE_FILE : HWS_ROUTE_NONE);
    if (gpu.product != NULL)
        hws_mali_offer(query, gpu.product, NULL, NULL);
}

void hws_gpu_list(const hws_query *query)
{
    if (!hws_query_concerns(query, "gpu"))
        return;
    if (query->context->listed_gpu != NULL) {
        list_product(query);
        return;
    }
    bool wants_gauges = false;
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        wants_gauges |= hws_gpu_gauge_is_wanted(query, gauge);
    const hws_mali_product *other = query->name != NULL ? product_with(query) : NULL;
    if (query->name != NULL && !wants_gauges && other == NULL)
        return;

    const hws_os *os = query->context->os;
    hws_gpus gpus;
    hws_gpus_find(os, &gpus);
    hws_gpu *gpu = &gpus.all[0];
    if (wants_gauges) {
        hws_gpu_route routes[HWS_GPU_GAUGES];
        find_routes(os, gpu, true, routes);
        for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
            hws_gpu_offer_gauge(query, gpu, gauge, routes[gauge]);
    }
    offer_counters(query, gpu, other);
}

/* 0 is "unknown". */
static void tell_number(hws_facts *facts, unsigned gpu, const char *key, int64_t number)
{
    if (number != 0)
        hws_fact_integer(facts, number, "gpus/%u/%s", gpu, key);
    else
        hws_fact_text(facts, NULL, "gpus/%u/%s", gpu, key);
}

static void tell_bits(hws_facts *facts, unsigned gpu, const char *key, uint64_t bits)
{
    char text[24];
    snprintf(text, sizeof text, "0x%" PRIx64, bits);
    hws_fact_text(facts, bits != 0 ? text : NULL, "gpus/%u/%s", gpu, key);
}

static void describe_gpu(const hws_os *os, hws_gpu *gpu, unsigned at, hws_facts *facts)
{
    static const char *const apis[] = {[HWS_API_LEGACY] = "UK", [HWS_API_JM] = "JM", [HWS_API_CSF] = "CSF"};
    static const hws_mali_product unknown = {0};
    const hws_mali_product *product = gpu->product != NULL ? gpu->product : &unknown;
    const hws_mali_config *config = &gpu->config;
    hws_mali_core core = gpu->product != NULL ? hws_mali_core_of(product, config) : unknown.core;
    find_routes(os, gpu, at == 0, (hws_gpu_route[HWS_GPU_GAUGES]){0});
    char api[32] = "";
    if (gpu->version.major != 0)
        snprintf(api, sizeof api, "%s %u.%u", apis[gpu->version.api], gpu->version.major, gpu->version.minor);

    hws_fact_text(facts, gpu->name, "gpus/%u/name", at);
    hws_fact_text(facts, product->key, "gpus/%u/product", at);
    hws_fact_text(facts, product->architecture, "gpus/%u/architecture", at);
    tell_bits(facts, at, "id", config->gpu_id);
    hws_fact_text(facts, gpu->driver, "gpus/%u/driver", at);
    hws_fact_text(facts, gpu->release, "gpus/%u/driver_version", at);
    hws_fact_text(facts, api, "gpus/%u/driver_abi", at);
    hws_fact_text(facts, hws_gpu_reader_try(os, gpu), "gpus/%u/interface", at);
    hws_fact_text(facts, gpu->node, "gpus/%u/node", at);
    tell_number(facts, at, "cores", hws_mali_core_count(config));
    tell_bits(facts, at, "core_mask", config->core_mask);
    tell_number(facts, at, "l2_slices", config->l2_slices);
    tell_number(facts, at, "l2_bytes", (int64_t)gpu->l2_slice_bytes * config->l2_slices);
    tell_number(facts, at, "bus_bytes", config->bus_bytes);
    tell_number(facts, at, "warp_width", product->warp_width);
    tell_number(facts, at, "tile_size", product->tile_size);
    tell_number(facts, at, "engines", core.engines);
    tell_number(facts, at, "fmas_per_engine", core.fmas_per_engine);
    tell_number(facts, at, "texels_per_cycle", core.texels);
    tell_number(facts, at, "pixels_per_cycle", core.pixels);
    tell_number(facts, at, "max_hz", gpu->max_hz);
    hws_fact_text(facts, gpu->no_counters.cause, "gpus/%u/reason", at);
}

void hws_gpu_describe(const hws_context *context, hws_topic topic, const hws_target *target, hws_facts *facts)
{
    if (topic != HWS_TOPIC_DEVICE)
        return;
    hws_gpus gpus;
    hws_gpus_find(context->os, &gpus);
    hws_fact_list(facts, "gpus");
    for (unsigned at = 0; at < gpus.count; at++)
        describe_gpu(context->os, &gpus.all[at], at, facts);

    hws_gpu *first = &gpus.all[0];
    bool has_any = hws_gpu_has_counters(first);
    hws_gpu_route routes[HWS_GPU_GAUGES];
    find_routes(context->os, first, true, routes);
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        has_any |= routes[gauge] != HWS_ROUTE_NONE;
    hws_fact_source(facts, "gpu", has_any, first->no_counters.cause, first->no_counters.remedy);
}
