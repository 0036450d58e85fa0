/* The formulas are those of Arm's Telemetry Solution and, for the Kunpeng 920, of Linux's perf: see NOTICE.
 */
#include "cpu/topdown.h"

#include <stdio.h>

#include "os/files.h"

enum { ANY_REVISION = 0xff };

/* How a core's stall counts must be mended. Each is an expression, or NULL for no change. */
typedef struct {
    uint32_t models[2];
    uint8_t last_revision; /* 0x12 is r1p2. */
    uint8_t width;
    const char *front_flush; /* Cycles of stall at the front and at the back that a wrong guess caused. */
    const char *back_flush;
    const char *front_excess; /* Slots that each stall event counts too many. */
    const char *back_excess;
    const char *all_excess;
    const char *cycles; /* Those in which the core is awake. */
} recipe;

/* Event 0x225 counts the cycles that a C1 core spends in WFI and WFE. */
#define AWAKE "(cycles - r225)"

static const recipe recipes[] = {
    {{HWS_KUNPENG_920}, ANY_REVISION, 4},
    {{0x41d40}, ANY_REVISION, 8, "4 * br_mis_pred"},                /* Neoverse V1 */
    {{0x41d4f}, ANY_REVISION, 8, "br_mis_pred", "3 * br_mis_pred"}, /* Neoverse V2 */
    {{0x41d49, 0x6dd49}, 0x02, 5, "br_mis_pred", "3 * br_mis_pred", "cycles", NULL, "cycles"}, /* N2 */
    {{0x41d49, 0x6dd49}, ANY_REVISION, 5, "br_mis_pred", "3 * br_mis_pred"},
    {{0x41d8e}, ANY_REVISION, 5, "stall_frontend_flush"},           /* Neoverse N3 */
    {{0x41d84, 0x41d83}, ANY_REVISION, 10, "stall_frontend_flush"}, /* Neoverse V3 */
    {{0x41d8a}, ANY_REVISION, 3, "stall_frontend_flush"},           /* C1-Nano */
    {{0x41d8b}, ANY_REVISION, 5, "stall_frontend_flush", NULL, NULL, "5 * r225", "5 * r225", AWAKE}, /* C1-Pro
                                                                                                      */
    /* C1-Premium and C1-Ultra */
    {{0x41d90, 0x41d8c},
     ANY_REVISION,
     10,
     "(stall_frontend_flush - r225)",
     NULL,
     "10 * r225",
     NULL,
     "10 * r225",
     AWAKE},
};

static const char *const kunpeng_formulas[HWS_TOPDOWN_PARTS] = {
    [HWS_FRONTEND_BOUND] = "100 * fetch_bubble / (4 * cycles)",
    [HWS_BACKEND_BOUND] = "100 * (4 * cycles - fetch_bubble - inst_spec) / (4 * cycles)",
    [HWS_RETIRING] = "100 * instructions / (4 * cycles)",
    [HWS_BAD_SPECULATION] = "100 * (inst_spec - instructions) / (4 * cycles)",
};

static const recipe *recipe_for(uint32_t midr)
{
    uint32_t model = hws_core_model(midr);
    unsigned revision = (midr >> 20 & 0xf) << 4 | (midr & 0xf);
    for (const recipe *r = recipes; model != 0 && r < recipes + HWS_LENGTH(recipes); r++)
        if ((r->models[0] == model || r->models[1] == model) && revision <= r->last_revision)
            return r;
    return NULL;
}

unsigned hws_issue_width(const hws_cores *cores, unsigned pmu)
{
    const recipe *known = recipe_for(cores->pmus[pmu].midr);
    int64_t width = known != NULL ? known->width : 0;
    if (known == NULL && cores->pmus[pmu].is_arm)
        hws_read_integer(cores->os, &width, HWS_PMU_FOLDER "/%s/caps/slots", cores->pmus[pmu].name);
    return (unsigned)width;
}

typedef char expression[160];

/* Appends " - TERM / DIVISOR", " + TERM" and the like, unless there is no such term. */
static void add_term(expression sum, char sign, const char *term, const char *divisor)
{
    expression before;
    snprintf(before, sizeof before, "%s", sum);
    if (term != NULL)
        snprintf(sum, sizeof(expression), "%s %c %s%s%s", before, sign, term, divisor != NULL ? " / " : "",
                 divisor != NULL ? divisor : "");
}

/* (EVENT - EXCESS) / SLOTS, or with `rest` the share of the slots that this leaves. */
static void share_of_slots(expression share, const char *event, const char *excess, bool rest,
                           const char *slots)
{
    expression count;
    snprintf(count, sizeof count, "%s%s%s", rest ? slots : "", rest ? " - " : "", event);
    add_term(count, rest ? '+' : '-', excess, NULL);
    snprintf(share, sizeof(expression), rest || excess != NULL ? "(%s) / %s" : "%s / %s", count, slots);
}

static void write_formula(const recipe *r, hws_topdown_part part, char *formula, size_t size)
{
    const char *cycles = r->cycles != NULL ? r->cycles : "cycles";
    expression slots = "issue_slots";
    if (r->width != 0)
        snprintf(slots, sizeof slots, "(%u * %s)", r->width, cycles);
    expression share;
    if (part == HWS_FRONTEND_BOUND) {
        share_of_slots(share, "stall_slot_frontend", r->front_excess, false, slots);
        add_term(share, '-', r->front_flush, cycles);
    } else if (part == HWS_BACKEND_BOUND) {
        share_of_slots(share, "stall_slot_backend", r->back_excess, false, slots);
        add_term(share, '-', r->back_flush, cycles);
    } else {
        expression issued;
        share_of_slots(issued, "stall_slot", r->all_excess, true, slots);
        snprintf(share, sizeof share, "%s / op_spec * %s",
                 part == HWS_RETIRING ? "op_retired" : "(op_spec - op_retired)", issued);
        add_term(share, '+', part == HWS_BAD_SPECULATION ? r->front_flush : NULL, cycles);
        add_term(share, '+', part == HWS_BAD_SPECULATION ? r->back_flush : NULL, cycles);
    }
    snprintf(formula, size, "100 * (%s)", share);
}

bool hws_topdown_formula(const hws_cores *cores, hws_topdown_part part, char *formula, size_t size)
{
    static const recipe generic;
    const recipe *shared = recipe_for(cores->pmus[0].midr);
    for (unsigned pmu = 1; pmu < cores->pmu_count; pmu++)
        shared = recipe_for(cores->pmus[pmu].midr) == shared ? shared : NULL;
    if (shared != NULL && shared->models[0] == HWS_KUNPENG_920)
        snprintf(formula, size, "%s", kunpeng_formulas[part]);
    else
        write_formula(shared != NULL ? shared : &generic, part, formula, size);
    return shared != NULL;
}
