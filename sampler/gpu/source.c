/* The GPU source. Its one thread wakes for a batch of the driver's samples, not for each. */
#include <stdlib.h>

#include "gpu/listing.h"
#include "gpu/meter.h"

typedef struct {
    hws_gpus gpus;
    hws_gpu_meter meters[HWS_MAX_GPUS];
    unsigned meter_count;
    int64_t poll_ns;
} gpu_source;

/* The formulas hold the first GPU's constants, so they would be wrong for one that differs from it. */
static void require_twin(const hws_gpu *first, hws_gpu *gpu)
{
    if (!hws_gpu_has_counters(gpu) ||
        (gpu->product->layout == first->product->layout &&
         hws_mali_core_count(&gpu->config) == hws_mali_core_count(&first->config) &&
         gpu->config.l2_slices == first->config.l2_slices &&
         gpu->config.bus_bytes == first->config.bus_bytes))
        return;
    hws_set_error(&gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
                  "the %s differs from the first GPU, whose counters and formulas are used", gpu->name);
}

/* A whole number of intervals, or a whole fraction of one, and no longer than files want. */
static int64_t choose_poll_period(const gpu_source *self, int64_t interval_ns)
{
    if (interval_ns == 0)
        return HWS_GPU_FILE_PERIOD_NS;
    int64_t poll_ns = interval_ns <= HWS_GPU_FILE_PERIOD_NS
                          ? HWS_GPU_FILE_PERIOD_NS / interval_ns * interval_ns
                          : interval_ns / ((interval_ns - 1) / HWS_GPU_FILE_PERIOD_NS + 1);
    for (const hws_gpu_meter *meter = self->meters; meter < self->meters + self->meter_count; meter++)
        if (meter->counting.ring != NULL && hws_gpu_counting_patience(&meter->counting) < poll_ns)
            poll_ns = hws_gpu_counting_patience(&meter->counting);
    return poll_ns;
}

static hws_status gpu_open(const hws_request *request, hws_output *output, hws_pace *pace, void **out,
                           hws_error *error)
{
    if (request->context->listed_gpu != NULL)
        return hws_fail(error, HWS_ERR_UNSUPPORTED, "a GPU that is only listed cannot be measured");
    gpu_source *self = *out = calloc(1, sizeof *self);
    if (self == NULL)
        return hws_fail_memory(error);
    hws_gpus_find(request->os, &self->gpus);
    hws_status status = HWS_OK;
    for (unsigned at = 0; status == HWS_OK && (at == 0 || at < self->gpus.count); at++) {
        hws_gpu *gpu = &self->gpus.all[at];
        require_twin(&self->gpus.all[0], gpu);
        status = hws_gpu_meter_open(&self->meters[self->meter_count++], request, output, gpu, at, error);
    }
    pace->poll_ns = self->poll_ns = choose_poll_period(self, request->interval_ns);
    return status;
}

static hws_status gpu_start(void *arg, int64_t start_ns, hws_error *error)
{
    gpu_source *self = arg;
    for (unsigned at = 0; at < self->meter_count; at++)
        hws_gpu_meter_start(&self->meters[at], start_ns);
    return HWS_OK;
}

static void gpu_poll(void *arg, const hws_interval *interval)
{
    gpu_source *self = arg;
    for (unsigned at = 0; at < self->meter_count; at++)
        hws_gpu_meter_poll(&self->meters[at], interval, self->poll_ns);
}

static void gpu_close(void *arg)
{
    gpu_source *self = arg;
    for (unsigned at = 0; at < self->meter_count; at++)
        hws_gpu_meter_close(&self->meters[at]);
    free(self);
}

const hws_source hws_gpu_source = {
    .name = "gpu",
    .presets = hws_mali_presets,
    .probes_once_a_query = true,
    .list = hws_gpu_list,
    .describe = hws_gpu_describe,
    .open = gpu_open,
    .start = gpu_start,
    .poll = gpu_poll,
    .close = gpu_close,
};
