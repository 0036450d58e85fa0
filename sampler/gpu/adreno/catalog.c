#include "gpu/adreno/catalog.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* clang-format off */
enum {
    GROUP_CP, GROUP_RBBM, GROUP_PC, GROUP_VFD, GROUP_HLSQ, GROUP_VPC, GROUP_TSE, GROUP_RAS, GROUP_UCHE, GROUP_TP,
    GROUP_SP, GROUP_RB, GROUP_GBIF, GROUP_VSC, GROUP_CCU, GROUP_LRZ, GROUP_CMP, GROUP_UFC
};
/* clang-format on */

/* kgsl's number for each group, and for its twin in a7xx's binning pipe, which has the same countables. */
static const struct {
    uint8_t id, binning_id;
    char title[30];
} groups[] = {
    [GROUP_CP] = {0x00, 0x2C, "GPU command processor"},
    [GROUP_RBBM] = {0x01, 0, "GPU activity"},
    [GROUP_PC] = {0x02, 0x2D, "GPU primitive control"},
    [GROUP_VFD] = {0x03, 0x2E, "GPU vertex fetch"},
    [GROUP_HLSQ] = {0x04, 0, "GPU shader sequencer"},
    [GROUP_VPC] = {0x05, 0x2F, "GPU varying cache"},
    [GROUP_TSE] = {0x06, 0x33, "GPU triangle setup"},
    [GROUP_RAS] = {0x07, 0, "GPU rasteriser"},
    [GROUP_UCHE] = {0x08, 0, "GPU L2 cache"},
    [GROUP_TP] = {0x09, 0x30, "GPU texture unit"},
    [GROUP_SP] = {0x0A, 0x31, "GPU shader processor"},
    [GROUP_RB] = {0x0B, 0, "GPU render back end"},
    [GROUP_GBIF] = {0x0D, 0, "GPU memory bus"},
    [GROUP_VSC] = {0x17, 0, "GPU visibility streams"},
    [GROUP_CCU] = {0x18, 0, "GPU colour and depth cache"},
    [GROUP_LRZ] = {0x19, 0x35, "GPU coarse depth test"},
    [GROUP_CMP] = {0x1A, 0, "GPU compression"},
    [GROUP_UFC] = {0x2B, 0, "GPU compression flag cache"},
};

enum { ABSENT = UINT8_MAX };

typedef struct {
    uint16_t name; /* An offset into `pool`. */
    uint8_t group;
    uint8_t number[HWS_ADRENO_GENERATIONS];
} countable;

#include "gpu/adreno/countables.inc"

#define OVERVIEW "gpu.all gpu.overview"
#define READ_BEATS "(PERF_GBIF_AXI0_READ_DATA_BEATS_TOTAL + PERF_GBIF_AXI1_READ_DATA_BEATS_TOTAL)"
#define WRITE_BEATS "(PERF_GBIF_AXI0_WRITE_DATA_BEATS_TOTAL + PERF_GBIF_AXI1_WRITE_DATA_BEATS_TOTAL)"

/* What a figure needs, or has at the end of its formula. */
enum { PLAIN, WITH_BUS, TIMES_BEAT, OVER_TOP_CLOCK };

/* With one formula, both generations have that. */
static const struct {
    const char *name, *unit, *presets, *description;
    uint8_t form;
    const char *formulas[HWS_ADRENO_GENERATIONS];
} figures[] = {
    {"gpu.cycles",
     "cycles",
     OVERVIEW " gpu.work",
     "Cycles in which the GPU had work.",
     PLAIN,
     {"PERF_CP_BUSY_CYCLES", "PERF_RBBM_STATUS_MASKED"}},
    {"gpu.AdrenoClock",
     "Hz",
     OVERVIEW,
     "The GPU's clock, averaged with the time for which it was off.",
     PLAIN,
     {"PERF_CP_ALWAYS_COUNT / seconds"}},
    {"gpu.AdrenoLoad",
     "%",
     OVERVIEW,
     "Cycles with work, as a share of what the top clock would give.",
     OVER_TOP_CLOCK,
     {"100 * gpu.cycles / seconds"}},
    {"gpu.vertices",
     "vertices",
     OVERVIEW " gpu.geometry gpu.work",
     "Vertices shaded.",
     PLAIN,
     {"PERF_PC_VS_INVOCATIONS", "PERF_PC_VS_INVOCATIONS + PERF_BV_PC_VS_INVOCATIONS"}},
    {"gpu.AdrenoPrimitives",
     "primitives",
     OVERVIEW " gpu.geometry gpu.work",
     "Primitives before clipping.",
     PLAIN,
     {"PERF_TSE_INPUT_PRIM"}},
    {"gpu.AdrenoRejectedPrimitives",
     "%",
     "gpu.all gpu.geometry",
     "The share of primitives rejected outright.",
     PLAIN,
     {"100 * PERF_TSE_TRIVAL_REJ_PRIM / PERF_TSE_INPUT_PRIM"}},
    {"gpu.fragments",
     "fragments",
     OVERVIEW " gpu.shader gpu.work",
     "Fragments shaded.",
     PLAIN,
     {"4 * PERF_HLSQ_QUADS", "PERF_SP_PIXELS"}},
    {"gpu.AdrenoALUUse",
     "%",
     OVERVIEW " gpu.shader",
     "The share of the shaders' busy time with the ALUs at work.",
     PLAIN,
     {"50 * PERF_SP_ALU_WORKING_CYCLES / PERF_SP_BUSY_CYCLES"}},
    {"gpu.AdrenoTextureMisses",
     "%",
     OVERVIEW " gpu.texture",
     "The share of texture requests that missed the L1 cache.",
     PLAIN,
     {"100 * PERF_TP_L1_CACHELINE_MISSES / PERF_TP_L1_CACHELINE_REQUESTS",
      "100 * (PERF_TP_L1_CACHELINE_MISSES + PERF_BV_TP_L1_CACHELINE_MISSES) / "
      "(PERF_TP_L1_CACHELINE_REQUESTS + PERF_BV_TP_L1_CACHELINE_REQUESTS)"}},
    {"gpu.read_bytes",
     "bytes",
     OVERVIEW " gpu.memory gpu.work",
     "Bytes that the GPU read from memory.",
     TIMES_BEAT,
     {READ_BEATS}},
    {"gpu.written_bytes",
     "bytes",
     OVERVIEW " gpu.memory gpu.work",
     "Bytes that the GPU wrote to memory.",
     TIMES_BEAT,
     {WRITE_BEATS}},
    {"gpu.bandwidth",
     "bytes/s",
     OVERVIEW " gpu.memory",
     "Bytes read and written outside the GPU each second.",
     WITH_BUS,
     {"(gpu.read_bytes + gpu.written_bytes) / seconds"}},
};

const char *hws_adreno_busy_counter(const hws_adreno_chip *chip)
{
    return chip->generation == HWS_A6XX ? "gpu.PERF_CP_BUSY_CYCLES" : "gpu.PERF_RBBM_STATUS_MASKED";
}

static void offer_figures(const hws_query *query, const hws_adreno_chip *chip, int64_t max_hz,
                          const hws_error *why_not)
{
    for (size_t at = 0; at < HWS_LENGTH(figures); at++) {
        unsigned form = figures[at].form;
        int64_t constant = form == OVER_TOP_CLOCK ? max_hz : chip->bus_bytes;
        if (form != PLAIN && constant == 0)
            continue;
        const char *const *texts = figures[at].formulas;
        const char *text = texts[texts[chip->generation] != NULL ? chip->generation : 0];
        char formula[HWS_TEXT_SIZE];
        snprintf(formula, sizeof formula, "%s %c %" PRId64, text, form == TIMES_BEAT ? '*' : '/', constant);
        hws_counter counter = {figures[at].name,        HWS_DERIVED,
                               figures[at].unit,        "GPU",
                               figures[at].description, form >= TIMES_BEAT ? formula : text,
                               figures[at].presets};
        counter = hws_available_unless(counter, why_not);
        hws_offer(query, &counter);
    }
}

/* Walks the chip's countables. Start with *cursor 0; NULL at the end. */
static const countable *next_countable(const hws_adreno_chip *chip, size_t *cursor, char name[HWS_NAME_SIZE],
                                       uint32_t *id)
{
    while (*cursor < 2 * HWS_LENGTH(countables)) {
        bool is_binning = *cursor >= HWS_LENGTH(countables);
        const countable *one = &countables[(*cursor)++ % HWS_LENGTH(countables)];
        unsigned group = is_binning ? groups[one->group].binning_id : groups[one->group].id;
        if (one->number[chip->generation] == ABSENT || (one->group == GROUP_GBIF && chip->bus_bytes == 0) ||
            (is_binning && (chip->generation == HWS_A6XX || group == 0)))
            continue;
        stpcpy(stpcpy(name, is_binning ? "gpu.PERF_BV_" : "gpu.PERF_"), pool + one->name);
        *id = group * HWS_ADRENO_GROUP_STEP + one->number[chip->generation];
        return one;
    }
    return NULL;
}

bool hws_adreno_find_countable(const hws_adreno_chip *chip, const char *name, uint32_t *id)
{
    char own[HWS_NAME_SIZE];
    for (size_t cursor = 0; next_countable(chip, &cursor, own, id) != NULL;)
        if (hws_name_matches(own, name))
            return true;
    return false;
}

/* A group has only a few counters for its many countables, so no preset holds them. */
void hws_adreno_offer(const hws_query *query, const hws_adreno_chip *chip, int64_t max_hz,
                      const hws_error *why_not)
{
    offer_figures(query, chip, max_hz, why_not);
    if (query->preset != NULL || (query->name != NULL && strcasestr(query->name, "perf") == NULL))
        return;
    char name[HWS_NAME_SIZE];
    uint32_t id;
    size_t cursor = 0;
    for (const countable *one; (one = next_countable(chip, &cursor, name, &id)) != NULL;) {
        const hws_attribute place[] = {{"block", id / HWS_ADRENO_GROUP_STEP},
                                       {"index", id % HWS_ADRENO_GROUP_STEP}};
        hws_counter counter = {name,
                               HWS_COUNT,
                               "events",
                               groups[one->group].title,
                               "A raw countable. Qualcomm publishes no description of it.",
                               .attributes = place,
                               .attribute_count = HWS_LENGTH(place)};
        counter = hws_available_unless(counter, why_not);
        hws_offer(query, &counter);
    }
}
