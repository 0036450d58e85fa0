/* The Raspberry Pi's V3D, as a row of the vendor table. Its driver names the counters, and numbers them
 * differently for each version of the GPU. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/catalog/names.h"
#include "core/part.h"
#include "gpu/v3d/reader.h"
#include "gpu/v3d/v3d_abi.h"
#include "os/files.h"

#define PREFIX "gpu.V3D-"

extern const hws_gpu_vendor hws_v3d_vendor;

typedef struct {
    hws_gpu gpu;
    unsigned counter_count;
} v3d;

/* Together they fit in one monitor. */
static const struct {
    const char *presets, *names;
} choices[] = {
    {"gpu.all gpu.overview gpu.work",
     "CLE-bin-thread-active-cycles CLE-render-thread-active-cycles compute-active-cycles"},
    {"gpu.all gpu.overview gpu.geometry gpu.work", "PTB-primitives-binned"},
    {"gpu.all gpu.geometry", "PTB-primitives-need-clipping PTB-primitives-discarded-outside-viewport "
                             "PTB-primitives-discarded-reversed"},
    {"gpu.all gpu.overview gpu.shader gpu.work",
     "FEP-valid-quads QPU-total-active-clk-cycles-fragment-shading"},
    {"gpu.all gpu.shader", "QPU-total-clk-cycles-waiting-fragment-shading TLB-quads-written-to-color-buffer"},
    {"gpu.all gpu.texture", "TMU-total-text-quads-access TMU-active-cycles TMU-stalled-cycles"},
    {"gpu.all gpu.overview gpu.memory", "core-memory-reads core-memory-writes"},
    {"gpu.all gpu.memory", "L2T-total-cache-hit L2T-total-cache-miss"},
};

static const hws_gpu_invariant invariants[] = {
    {"gpu.check_binning", "The binner's cycles within all cycles",
     "100 * {" PREFIX "CLE-bin-thread-active-cycles} / {" PREFIX "cycle-count}"},
    {"gpu.check_rendering", "The renderer's cycles within all cycles",
     "100 * {" PREFIX "CLE-render-thread-active-cycles} / {" PREFIX "cycle-count}"},
    {NULL},
};

static void identify(const hws_os *os, int fd, v3d *self)
{
    hws_gpu *gpu = &self->gpu;
    drm_parameter count = {.parameter = V3D_COUNTER_COUNT};
    if (fd < 0) {
        hws_gpu_fail(gpu, fd, "open", &gpu->no_counters);
        return;
    }
    /* A driver that has the request faults on its missing argument; one that lacks it says EINVAL first. */
    if (os->ioctl(os, fd, V3D_GET_PARAMETER, (uintptr_t)&count) < 0 || count.value == 0 ||
        count.value > UINT8_MAX + 1 || os->ioctl(os, fd, V3D_MONITOR_SET_GLOBAL, 0) != -EFAULT) {
        hws_set_error(&gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
                      "this v3d driver has no global monitor, so it cannot count other programs' work");
        hws_set_remedy(&gpu->no_counters, "update the kernel");
        return;
    }
    self->counter_count = (unsigned)count.value;
    gpu->product = "V3D";
    gpu->interface = "perfmon";
    gpu->is_unproven = true;
}

static bool v3d_claim(const hws_os *os, const hws_gpu *found, int fd, hws_gpu_visitor visit, void *arg)
{
    if (strcmp(found->driver, "v3d") != 0)
        return false;
    v3d self = {.gpu = *found};
    self.gpu.size = sizeof self;
    self.gpu.vendor = &hws_v3d_vendor;
    /* While there is a global monitor, jobs that bring their own are refused. */
    self.gpu.counting_disturbs = true;
    snprintf(self.gpu.name, sizeof self.gpu.name, "V3D");
    identify(os, fd, &self);
    visit(arg, &self.gpu);
    return true;
}

static const char *presets_of(const char *name)
{
    for (size_t at = 0; at < HWS_LENGTH(choices); at++)
        if (hws_has_word(choices[at].names, name))
            return choices[at].presets;
    return NULL;
}

/* Reading stops the monitor until the next job, on most kernels, so a count lacks the rest of a running one.
 */
static void offer_counter(const hws_query *query, v3d_counter *told, const hws_error *why_not)
{
    told->name[sizeof told->name - 1] = told->description[sizeof told->description - 1] = '\0';
    char name[HWS_NAME_SIZE] = PREFIX;
    hws_make_part(name + strlen(PREFIX), sizeof name - strlen(PREFIX), told->name);
    hws_counter counter = {name,
                           HWS_COUNT,
                           "events",
                           "GPU",
                           told->description,
                           NULL,
                           presets_of(told->name),
                           .attributes = &(hws_attribute){"index", told->number},
                           .attribute_count = 1,
                           .traits = HWS_ESTIMATED};
    counter = hws_available_unless(counter, why_not);
    /* A greatest value is no count: the driver's totals of it mean nothing. */
    if (strstr(told->name, "-max-") == NULL)
        hws_offer(query, &counter);
}

static void offer_counters(const hws_os *os, const hws_query *query, const hws_gpu *gpu,
                           const hws_error *why_not)
{
    int fd = os->open(os, gpu->node, O_RDWR);
    for (unsigned number = 0; fd >= 0 && number < ((const v3d *)gpu)->counter_count; number++) {
        v3d_counter told = {.number = (uint8_t)number};
        if (os->ioctl(os, fd, V3D_GET_COUNTER, (uintptr_t)&told) >= 0)
            offer_counter(query, &told, why_not);
    }
    hws_close_file(os, &fd);
}

static void v3d_offer(const hws_query *query, const hws_gpu *gpu, const hws_error *why_not)
{
    offer_counters(query->context->os, query, gpu, why_not);
}

/* Only a driver can tell which names there are. */
static void v3d_offer_absent(const hws_query *query, const hws_error *why_not)
{
    const char *dot = strchr(query->name, '.');
    char name[HWS_NAME_SIZE];
    snprintf(name, sizeof name, "gpu.%s", dot != NULL ? dot + 1 : query->name);
    hws_counter counter = hws_available_unless((hws_counter){name, HWS_COUNT, "events", "GPU"}, why_not);
    if (strncasecmp(name, PREFIX, strlen("gpu.V3D")) == 0)
        hws_offer(query, &counter);
}

static void keep_number(void *arg, const hws_counter *counter)
{
    *(uint32_t *)arg = (uint32_t)counter->attributes[0].value;
}

static bool v3d_counter_id(const hws_os *os, const hws_gpu *gpu, const char *name, uint32_t *id)
{
    *id = UINT32_MAX;
    offer_counters(os, &(hws_query){.name = name, .visit = keep_number, .arg = id}, gpu, NULL);
    return *id != UINT32_MAX;
}

const hws_gpu_vendor hws_v3d_vendor = {
    .claim = v3d_claim,
    .offer = v3d_offer,
    .offer_absent = v3d_offer_absent,
    .invariants = invariants,
    .counter_id = v3d_counter_id,
    .reader = &hws_v3d_reader_calls,
};
