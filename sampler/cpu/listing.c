#include "cpu/listing.h"

#include <stdio.h>

#include "core/catalog/names.h"
#include "cpu/access.h"
#include "cpu/topdown.h"
#include "names/text.h"

const hws_preset hws_cpu_presets[] = {
    {"cpu.core", HWS_TEXT("Cycles, instructions and IPC.")},
    {"cpu.branch", HWS_TEXT("Branches and how often they are predicted wrongly.")},
    {"cpu.cache", HWS_TEXT("Misses at each level of cache.")},
    {"cpu.tlb", HWS_TEXT("Misses in the data and instruction TLBs.")},
    {"cpu.stalls", HWS_TEXT("The share of cycles stalled at the front and the back end.")},
    {"cpu.topdown", HWS_TEXT("Top-down level 1, or the stall shares on a core that lacks it.")},
    {"cpu.software", HWS_TEXT("What the kernel counts itself: CPU time, switches, migrations and faults.")},
    {NULL},
};

typedef struct {
    const char *name;
    const char *unit;
    const char *formula;
    const char *presets;
    const char *description;
} derived;

/* clang-format off */
#define MISSES(name, what, misses, accesses, presets) \
    {"cpu." name "_miss_rate", "%", "100 * " misses " / " accesses, presets, \
     HWS_TEXT("The share of " what " that missed.")}, \
    {"cpu." name "_mpki", "", "1000 * " misses " / instructions", presets, \
     HWS_TEXT("Misses of " what " per 1000 instructions.")}

static const derived ratios[] = {
    {"cpu.ipc", "", "instructions / cycles", "overview cpu.core", HWS_TEXT("Instructions per cycle.")},
    MISSES("branch", "branch predictions", "branch-misses", "branches", "cpu.branch"),
    MISSES("cache", "perf's generic cache references", "cache-misses", "cache-references", NULL),
    MISSES("l1d", "level 1 data cache accesses", "{L1-dcache-load-misses}", "{L1-dcache-loads}", "cpu.cache"),
    MISSES("l1i", "level 1 instruction fetches", "{L1-icache-load-misses}", "{L1-icache-loads}", "cpu.cache"),
    MISSES("l2", "level 2 cache accesses", "l2d_cache_refill", "l2d_cache", "cpu.cache"),
    MISSES("l3", "level 3 cache accesses", "l3d_cache_refill", "l3d_cache", "cpu.cache"),
    MISSES("llc", "last level cache reads", "LLC-load-misses", "LLC-loads", "cpu.cache"),
    MISSES("dtlb", "data TLB accesses", "dTLB-load-misses", "dTLB-loads", "cpu.tlb"),
    MISSES("itlb", "instruction TLB accesses", "iTLB-load-misses", "iTLB-loads", "cpu.tlb"),
};

static const derived stall_shares[] = {
    {"cpu.frontend_stall", "%", "100 * stalled-cycles-frontend / cycles", NULL,
     HWS_TEXT("The share of cycles with no instruction ready to issue.")},
    {"cpu.backend_stall", "%", "100 * stalled-cycles-backend / cycles", NULL,
     HWS_TEXT("The share of cycles in which instructions waited for data or a unit.")},
};

static const derived topdown[HWS_TOPDOWN_PARTS] = {
    [HWS_FRONTEND_BOUND] = {"cpu.topdown_frontend_bound", "%", NULL, "cpu.topdown",
                            HWS_TEXT("The share of issue slots that had no operation to issue.")},
    [HWS_BACKEND_BOUND] = {"cpu.topdown_backend_bound", "%", NULL, "cpu.topdown",
                           HWS_TEXT("The share of issue slots that waited for data or a unit.")},
    [HWS_RETIRING] = {"cpu.topdown_retiring", "%", NULL, "cpu.topdown",
                      HWS_TEXT("The share of issue slots that did useful work.")},
    [HWS_BAD_SPECULATION] = {"cpu.topdown_bad_speculation", "%", NULL, "cpu.topdown",
                             HWS_TEXT("The share of issue slots lost to wrong guesses.")},
};
/* clang-format on */

typedef struct {
    const hws_query *query;
    hws_access access;
} listing;

/* Adds the answer of a try, and what limits the counter's meaning. `caveat` may be NULL. */
static void answer(const listing *l, hws_counter counter, hws_status status, const hws_error *why,
                   const char *caveat)
{
    char description[HWS_TEXT_SIZE];
    snprintf(description, sizeof description, "%s%s%s",
             counter.description != NULL ? counter.description : "", caveat != NULL ? caveat : "",
             status == HWS_OK && l->access.user_only ? " User mode only." : "");
    counter.description = description + (description[0] == ' ');
    counter.status = status;
    counter.reason = status != HWS_OK ? why->cause : NULL;
    counter.remedy = status != HWS_OK ? why->remedy : NULL;
    l->query->visit(l->query->arg, &counter);
}

static const char *caveat_for(const listing *l, unsigned pmus)
{
    bool is_partial = pmus != 0 && pmus != hws_all_pmus(&l->access.cores);
    return is_partial ? " Only some kinds of core count it, so its total is null while others run." : NULL;
}

static void offer_event(listing *l, const char *name)
{
    hws_perf_event event;
    hws_error why = {0};
    hws_status status = hws_access_try(&l->access, name, &event, &why);
    if (status == HWS_ERR_UNKNOWN_COUNTER)
        return;
    hws_attribute attributes[] = {{"type", event.type},
                                  {"config", event.config[0]},
                                  {"config1", event.config[1]},
                                  {"config2", event.config[2]},
                                  {event.user ? "exclude_kernel" : "exclude_user", 1}};
    size_t count = event.user != event.kernel ? 5 : event.config[2] != 0 ? 4 : event.config[1] != 0 ? 3 : 2;
    bool lacks_id = event.type == PERF_TYPE_TRACEPOINT && event.config[0] == 0;
    hws_counter counter = {.name = event.name,
                           .unit = event.unit,
                           .group = event.group,
                           .description = event.description,
                           .presets = event.presets,
                           .attributes = attributes,
                           .attribute_count = lacks_id ? 1 : count};
    answer(l, counter, status, &why,
           event.is_unconfirmed
               ? " The core does not say whether it has it, so it is null until it has counted."
               : caveat_for(l, event.names_pmu ? 0 : event.pmus));
}

static void offer_event_if_wanted(void *arg, const char *name, const char *presets)
{
    listing *l = arg;
    if (hws_query_wants(l->query, name, presets))
        offer_event(l, name);
}

/* A ratio means something only if the same cores count all its inputs. */
static hws_status try_formula(listing *l, const char *text, unsigned *pmus, hws_error *why)
{
    hws_formula *formula = NULL;
    hws_status status = hws_formula_parse(text, &formula, why);
    for (size_t at = 0; status == HWS_OK && at < hws_formula_input_count(formula); at++) {
        hws_perf_event event;
        const char *name = hws_formula_input(formula, at);
        status = hws_access_try(&l->access, name, &event, why);
        bool is_lacking =
            status == HWS_ERR_UNSUPPORTED && why->remedy[0] == '\0' && l->access.refusal.status == HWS_OK;
        if (status == HWS_ERR_UNKNOWN_COUNTER || is_lacking)
            status = hws_fail(why, HWS_ERR_UNSUPPORTED, "this CPU does not count %s", name);
        else if (status == HWS_OK && at > 0 && event.pmus != *pmus)
            status = hws_fail(why, HWS_ERR_UNSUPPORTED, "not every kind of core here counts all its inputs");
        *pmus = event.pmus;
    }
    hws_formula_free(formula);
    return status;
}

static void offer_derived(listing *l, derived one, const char *caveat)
{
    if (!hws_query_wants(l->query, one.name, one.presets))
        return;
    hws_error why = {0};
    unsigned pmus = 0;
    hws_status status = try_formula(l, one.formula, &pmus, &why);
    char caveats[HWS_TEXT_SIZE];
    const char *partial = status == HWS_OK ? caveat_for(l, pmus) : NULL;
    snprintf(caveats, sizeof caveats, "%s%s", caveat, partial != NULL ? partial : "");
    hws_counter counter = {.name = one.name,
                           .kind = HWS_DERIVED,
                           .unit = one.unit,
                           .group = "CPU metrics",
                           .description = one.description,
                           .formula = one.formula,
                           .presets = one.presets};
    answer(l, counter, status, &why, caveats);
}

static void offer_formulas(listing *l)
{
    for (size_t at = 0; at < HWS_LENGTH(ratios); at++)
        offer_derived(l, ratios[at], "");
    char formula[HWS_TEXT_SIZE];
    for (hws_topdown_part part = 0; part < HWS_TOPDOWN_PARTS; part++) {
        derived one = topdown[part];
        one.formula = formula;
        bool is_exact = hws_topdown_formula(&l->access.cores, part, formula, sizeof formula);
        offer_derived(l, one, is_exact ? "" : " Approximate: Arm's generic formula.");
    }
    for (size_t at = 0; at < HWS_LENGTH(stall_shares); at++) {
        derived one = stall_shares[at];
        if (!hws_query_wants(l->query, one.name, "cpu.stalls cpu.topdown"))
            continue;
        bool has_topdown = try_formula(l, formula, &(unsigned){0}, &(hws_error){0}) == HWS_OK;
        one.presets = has_topdown ? "cpu.stalls" : "cpu.stalls cpu.topdown";
        offer_derived(l, one, "");
    }
}

void hws_cpu_list(const hws_query *query)
{
    if (!hws_query_concerns(query, "cpu"))
        return;
    listing l = {.query = query};
    hws_access_find(query->context, query->target, &l.access);
    offer_formulas(&l);
    if (query->name != NULL)
        offer_event(&l, query->name);
    else
        hws_visit_event_names(&l.access.cores, query->preset != NULL, offer_event_if_wanted, &l);
}

static void describe_events(hws_access *access, const char *source, const char *example, hws_facts *facts)
{
    hws_perf_event event;
    hws_error why = {0};
    bool available = hws_access_try(access, example, &event, &why) == HWS_OK;
    if (available)
        hws_access_limits(access, &why);
    hws_fact_source(facts, source, available, why.cause, why.remedy);
}

void hws_cpu_describe(const hws_context *context, hws_topic topic, const hws_target *target, hws_facts *facts)
{
    if (topic != HWS_TOPIC_DEVICE)
        return;
    hws_access access;
    hws_access_find(context, target, &access);
    describe_events(&access, "cpu", "page-faults", facts);
    describe_events(&access, "pmu", "cycles", facts);
    hws_fact_list(facts, "cpu/pmus");
    for (unsigned pmu = 0; pmu < access.cores.pmu_count && access.cores.pmus[pmu].name[0] != '\0'; pmu++)
        hws_fact_text(facts, access.cores.pmus[pmu].name, "cpu/pmus/%u", pmu);
}
