#include "gpu/facts.h"

#include <inttypes.h>
#include <stdio.h>

#include "gpu/gauges/origins.h"
#include "gpu/tap.h"
#include "gpu/vendors.h"

/* 0 is "unknown". */
static void tell_number(hws_facts *facts, unsigned gpu, const char *key, int64_t number)
{
    if (number != 0)
        hws_fact_integer(facts, number, "gpus/%u/%s", gpu, key);
    else
        hws_fact_text(facts, NULL, "gpus/%u/%s", gpu, key);
}

static void tell_text(hws_facts *facts, unsigned gpu, const char *key, const char *text)
{
    hws_fact_text(facts, text, "gpus/%u/%s", gpu, key);
}

static void tell_bits(hws_facts *facts, unsigned gpu, const char *key, uint64_t bits)
{
    char text[24];
    snprintf(text, sizeof text, "0x%" PRIx64, bits);
    tell_text(facts, gpu, key, bits != 0 ? text : NULL);
}

/* Only setting a reader up shows whether SELinux allows it. If none works, `no_counters` says why. */
static const char *try_reader(const hws_context *context, hws_gpu *gpu)
{
    if (!hws_gpu_has_counters(gpu))
        return NULL;
    if (gpu->interface != NULL)
        return gpu->interface;
    hws_gpu_tap tap = {.width = 0};
    hws_gpu_tap_open(&tap, context, gpu, &gpu->no_counters);
    hws_gpu_tap_close(&tap);
    return tap.abilities.interface;
}

/* Also finds the GPU's top clock. */
static bool has_gauges(const hws_os *os, hws_gpu *gpu, bool is_first)
{
    hws_gpu_files files;
    hws_gpu_origin origins[HWS_GPU_GAUGES];
    hws_gpu_files_open(os, gpu, is_first, &files);
    hws_gpu_choose_origins(os, gpu, &files, HWS_COUNT_NEVER, origins);
    hws_gpu_files_close(os, &files);
    bool has_any = false;
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        has_any |= origins[gauge] != HWS_FROM_NOWHERE;
    return has_any;
}

static void describe_gpu(const hws_context *context, hws_gpu *gpu, unsigned at, hws_facts *facts)
{
    tell_text(facts, at, "name", gpu->name);
    tell_text(facts, at, "product", gpu->product);
    tell_text(facts, at, "architecture", gpu->architecture);
    tell_bits(facts, at, "id", gpu->id);
    tell_text(facts, at, "driver", gpu->driver);
    tell_text(facts, at, "driver_version", gpu->release);
    tell_text(facts, at, "driver_abi", gpu->abi);
    tell_text(facts, at, "interface", try_reader(context, gpu));
    tell_text(facts, at, "node", gpu->node);
    tell_number(facts, at, "cores", gpu->cores);
    tell_bits(facts, at, "core_mask", gpu->core_mask);
    tell_number(facts, at, "l2_slices", gpu->l2_slices);
    tell_number(facts, at, "l2_bytes", (int64_t)gpu->l2_slice_bytes * gpu->l2_slices);
    tell_number(facts, at, "bus_bytes", gpu->bus_bytes);
    tell_number(facts, at, "warp_width", gpu->warp_width);
    tell_number(facts, at, "tile_size", gpu->tile_size);
    tell_number(facts, at, "engines", gpu->engines);
    tell_number(facts, at, "fmas_per_engine", gpu->fmas_per_engine);
    tell_number(facts, at, "texels_per_cycle", gpu->texels_per_cycle);
    tell_number(facts, at, "pixels_per_cycle", gpu->pixels_per_cycle);
    tell_number(facts, at, "max_hz", gpu->max_hz);
    tell_text(facts, at, "reason", gpu->no_counters.cause);
    tell_text(facts, at, "notice", gpu->is_unproven ? HWS_GPU_UNPROVEN ": " HWS_GPU_UNPROVEN_REMEDY : NULL);
}

void hws_gpu_describe(const hws_context *context, hws_topic topic, const hws_target *target, hws_facts *facts)
{
    if (topic != HWS_TOPIC_DEVICE)
        return;
    hws_gpus gpus;
    hws_gpus_find(context->os, &gpus);
    hws_gpu *first = gpus.all[0];
    bool is_available = has_gauges(context->os, first, true);
    hws_fact_list(facts, "gpus");
    for (unsigned at = 0; at < gpus.count; at++) {
        if (at > 0)
            has_gauges(context->os, gpus.all[at], false);
        describe_gpu(context, gpus.all[at], at, facts);
    }
    hws_fact_source(facts, "gpu", is_available || hws_gpu_has_counters(first), first->no_counters.cause,
                    first->no_counters.remedy);
    hws_gpus_free(&gpus);
}
