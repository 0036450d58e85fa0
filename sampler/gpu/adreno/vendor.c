/* Qualcomm's Adreno GPUs behind kgsl, as a row of the vendor table. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "gpu/adreno/catalog.h"
#include "gpu/adreno/kgsl_abi.h"
#include "gpu/adreno/reader.h"
#include "os/files.h"

extern const hws_gpu_vendor hws_adreno_vendor;

typedef struct {
    hws_gpu gpu;
    const hws_adreno_chip *chip;
} adreno;

/* A wrong number counts something else or nothing, so each figure's counters meet others here. */
static const hws_gpu_invariant invariants[] = {
    {"gpu.check_busy", "Cycles with work within all cycles", "100 * gpu.cycles / gpu.PERF_CP_ALWAYS_COUNT"},
    {"gpu.check_alu", "The ALUs' cycles within the shaders'", "gpu.AdrenoALUUse"},
    {"gpu.check_texture", "Texture misses within texture requests", "gpu.AdrenoTextureMisses"},
    {"gpu.check_primitives", "Rejected primitives within all primitives", "gpu.AdrenoRejectedPrimitives"},
    {"gpu.check_bus", "Texture beats read within all beats read",
     "100 * gpu.PERF_UCHE_VBIF_READ_BEATS_TP / "
     "(gpu.PERF_GBIF_AXI0_READ_DATA_BEATS_TOTAL + gpu.PERF_GBIF_AXI1_READ_DATA_BEATS_TOTAL)"},
    {NULL},
};

static void identify(const hws_os *os, int fd, adreno *self)
{
    hws_gpu *gpu = &self->gpu;
    kgsl_device_info info = {0};
    kgsl_property property = {KGSL_PROPERTY_DEVICE, &info, sizeof info};
    long result = fd < 0 ? fd : os->ioctl(os, fd, KGSL_GET_PROPERTY, (uintptr_t)&property);
    if (result < 0) {
        hws_gpu_fail(gpu, result, fd < 0 ? "open" : "read the GPU's properties from", &gpu->no_counters);
        return;
    }
    gpu->id = info.chip_id;
    if ((self->chip = hws_adreno_chip_by_id(info.chip_id)) == NULL) {
        hws_set_error(&gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
                      "this Adreno has the chip id 0x%08" PRIx32 ", whose counters hwscope does not know",
                      info.chip_id);
        hws_set_remedy(&gpu->no_counters,
                       "try a newer hwscope, or report the file that `hwscope check --bundle FILE` saves");
        return;
    }
    if (strcmp(gpu->name, "Adreno") == 0)
        snprintf(gpu->name, sizeof gpu->name, "Adreno %s", self->chip->key);
    gpu->product = self->chip->key;
    gpu->architecture = self->chip->generation == HWS_A6XX ? "a6xx" : "a7xx";
    gpu->bus_bytes = self->chip->bus_bytes;
    gpu->busy_counter = hws_adreno_busy_counter(self->chip);
    gpu->interface = "kgsl";
    gpu->is_unproven = true;
    hws_adreno_check_reading(os, gpu, fd, &gpu->no_counters);
}

static bool adreno_claim(const hws_os *os, const hws_gpu *found, int render_fd, hws_gpu_visitor visit,
                         void *arg)
{
    if (strcmp(found->driver, "kgsl") != 0)
        return false;
    adreno self = {.gpu = *found};
    self.gpu.size = sizeof self;
    self.gpu.vendor = &hws_adreno_vendor;
    /* Each reading powers it up for 80 ms. */
    self.gpu.counting_disturbs = true;
    int fd = os->open(os, found->node, O_RDWR);
    identify(os, fd, &self);
    hws_close_file(os, &fd);
    visit(arg, &self.gpu);
    return true;
}

static void adreno_offer(const hws_query *query, const hws_gpu *gpu, const hws_error *why_not)
{
    hws_adreno_offer(query, ((const adreno *)gpu)->chip, gpu->max_hz, why_not);
}

/* A name that both generations have is offered twice, and the first answer stands. */
static void adreno_offer_absent(const hws_query *query, const hws_error *why_not)
{
    for (unsigned generation = 0; generation < HWS_ADRENO_GENERATIONS; generation++)
        hws_adreno_offer(query, &(hws_adreno_chip){.generation = (uint8_t)generation, .bus_bytes = 1}, 1,
                         why_not);
}

static bool adreno_counter_id(const hws_os *os, const hws_gpu *gpu, const char *name, uint32_t *id)
{
    return hws_adreno_find_countable(((const adreno *)gpu)->chip, name, id);
}

const hws_gpu_vendor hws_adreno_vendor = {
    .claim = adreno_claim,
    .offer = adreno_offer,
    .offer_absent = adreno_offer_absent,
    .invariants = invariants,
    .counter_id = adreno_counter_id,
    .reader = &hws_adreno_reader_calls,
};
