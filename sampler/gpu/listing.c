#include "gpu/listing.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/catalog/names.h"
#include "gpu/gauges/origins.h"
#include "gpu/vendors.h"

#define CHECKS "gpu.checks"

const hws_preset hws_gpu_presets[] = {
    {"gpu.overview", "What limits the GPU: queues, shader units, bandwidth, overdraw and culling."},
    {"gpu.geometry", "Primitives, culling, vertex reuse and the tiler."},
    {"gpu.shader", "Shader units, warps, depth tests and hidden surface removal."},
    {"gpu.texture", "Texture filtering, its stalls and its memory traffic."},
    {"gpu.memory", "Bandwidth, stalls, latency, the L2 cache, and which unit causes the traffic."},
    {"gpu.work", "Totals of the work done: cycles of the GPU, its cores and their units, and bytes moved."},
    {"gpu.all", "Every counter of this GPU that it can count at once."},
    {CHECKS, "Shares that working counters keep within 0 to 100%, which `hwscope check` tests."},
    {NULL, NULL},
};

/* Passes a vendor's answers on, and counts them. */
typedef struct {
    const hws_query *query; /* NULL only counts. */
    bool leaves_overview;
    unsigned count;
} relay;

static void pass_on(void *arg, const hws_counter *counter)
{
    relay *r = arg;
    hws_counter passed = *counter;
    char presets[HWS_NAME_SIZE];
    const char *word = counter->presets != NULL ? strstr(counter->presets, " overview") : NULL;
    if (r->leaves_overview && word != NULL) {
        snprintf(presets, sizeof presets, "%.*s%s", (int)(word - counter->presets), counter->presets,
                 word + strlen(" overview"));
        passed.presets = presets;
    }
    r->count++;
    if (r->query != NULL)
        hws_offer(r->query, &passed);
}

static hws_query relayed(const hws_query *query, const char *name, relay *r)
{
    return (hws_query){query->context, query->target, name, name == NULL ? query->preset : NULL, pass_on, r};
}

/* Whether any vendor has a counter of this name, which is then offered to the relay as unavailable. */
static bool offer_absent(const hws_query *query, const char *name, relay *r, const hws_error *why)
{
    hws_query one = relayed(query, name, r);
    for (const hws_gpu_vendor *const *vendor = hws_gpu_vendors; r->count == 0 && *vendor != NULL; vendor++)
        if ((*vendor)->offer_absent != NULL)
            (*vendor)->offer_absent(&one, why);
    return r->count > 0;
}

static void offer_counters(const hws_query *query, const hws_gpu *gpu)
{
    bool works = hws_gpu_has_counters(gpu);
    hws_error why = gpu->no_counters;
    relay r = {.query = query, .leaves_overview = gpu->counting_disturbs};
    hws_query own = relayed(query, query->name, &r);
    if (gpu->product != NULL)
        gpu->vendor->offer(&own, gpu, works ? NULL : &why);
    if (r.count > 0 || (query->name == NULL && works))
        return;
    if (works) {
        hws_set_error(&why, HWS_ERR_UNSUPPORTED, 0, "the %s has no such counter", gpu->name);
        hws_set_remedy(&why, "`hwscope list gpu.all` shows those that it has");
    }
    if (query->name != NULL) {
        offer_absent(query, query->name, &r, &why);
        return;
    }
    /* With no product to go by, one counter stands for the hundreds that a list or a preset would have. */
    hws_query any = {query->context, query->target, .visit = query->visit, .arg = query->arg};
    r.query = &any;
    if (!gpu->counting_disturbs || query->preset == NULL || strcmp(query->preset, "overview") != 0)
        offer_absent(query, "gpu.bandwidth", &r, &why);
}

static bool can_count(const hws_query *query, const hws_gpu *gpu, const char *text)
{
    hws_formula *formula;
    if (hws_formula_parse(text, &formula, NULL) != HWS_OK)
        return false;
    size_t inputs = hws_formula_input_count(formula);
    relay r = {.query = NULL};
    for (size_t at = 0; at < inputs; at++) {
        hws_query one = relayed(query, hws_formula_input(formula, at), &r);
        gpu->vendor->offer(&one, gpu, NULL);
    }
    hws_formula_free(formula);
    return r.count == inputs;
}

static void offer_invariant(const hws_query *query, const hws_gpu *gpu, const hws_gpu_invariant *invariant)
{
    if (hws_query_wants(query, invariant->name, CHECKS) && can_count(query, gpu, invariant->formula))
        query->visit(query->arg, &(hws_counter){invariant->name, HWS_DERIVED, "%", "GPU checks",
                                                invariant->description, invariant->formula, CHECKS});
}

static void offer_invariants(const hws_query *query, const hws_gpu *gpu)
{
    char formula[64];
    snprintf(formula, sizeof formula, "100 * gpu.cycles / seconds / %" PRId64, gpu->max_hz);
    if (gpu->max_hz != 0)
        offer_invariant(
            query, gpu,
            &(hws_gpu_invariant){"gpu.check_clock", "Active cycles within the top clock x time", formula});
    for (const hws_gpu_invariant *one = gpu->vendor->invariants; one != NULL && one->name != NULL; one++)
        offer_invariant(query, gpu, one);
}

static void offer_gauges(const hws_query *query, hws_gpu *gpu, bool is_imagined)
{
    const hws_os *os = query->context->os;
    hws_gpu_origin origins[HWS_GPU_GAUGES];
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        origins[gauge] = gpu->product != NULL ? HWS_FROM_FILE : HWS_FROM_NOWHERE;
    if (!is_imagined) {
        hws_gpu_files files;
        hws_gpu_files_open(os, gpu, true, &files);
        hws_gpu_choose_origins(os, gpu, &files,
                               gpu->counting_disturbs ? HWS_COUNT_IF_NEEDED : HWS_COUNT_FREELY, origins);
        hws_gpu_files_close(os, &files);
    }
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++) {
        hws_error why;
        hws_gpu_explain_no_origin(gpu, gauge, &why);
        hws_counter counter = hws_available_unless(hws_gpu_gauge_counter(gauge, origins[gauge]),
                                                   origins[gauge] == HWS_FROM_NOWHERE ? &why : NULL);
        hws_offer(query, &counter);
    }
}

static bool wants_gauges(const hws_query *query)
{
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++) {
        hws_counter counter = hws_gpu_gauge_counter(gauge, HWS_FROM_FILE);
        if (hws_query_wants(query, counter.name, counter.presets))
            return true;
    }
    return false;
}

/* Without a domain these mean the CPU's and the process's, even on a machine that cannot count those. */
static bool belongs_to_others(const char *name)
{
    return hws_names_equal(name, "cycles") || hws_names_equal(name, "read_bytes") ||
           hws_names_equal(name, "written_bytes");
}

void hws_gpu_list(const hws_query *query)
{
    const char *name = query->name;
    if (!hws_query_concerns(query, "gpu") || (name != NULL && belongs_to_others(name)))
        return;
    bool with_checks = name != NULL ? strcasestr(name, "check") != NULL
                                    : query->preset != NULL && strcmp(query->preset, CHECKS) == 0;
    /* Other sources' names must not cost a probe. */
    if (name != NULL && !wants_gauges(query) && !with_checks && strncasecmp(name, "gpu.", 4) != 0 &&
        !offer_absent(query, name, &(relay){.query = NULL}, &(hws_error){.status = HWS_ERR_UNSUPPORTED}))
        return;

    const char *listed = query->context->listed_gpu;
    hws_gpus gpus;
    if (listed != NULL)
        hws_gpus_imagine(listed, &gpus);
    else
        hws_gpus_find(query->context->os, &gpus);
    hws_gpu *gpu = gpus.all[0];
    offer_gauges(query, gpu, listed != NULL); /* Also finds the top clock, which formulas may need. */
    offer_counters(query, gpu);
    if (with_checks && hws_gpu_has_counters(gpu))
        offer_invariants(query, gpu);
    hws_gpus_free(&gpus);
}
