/* The GPU source. Its one thread asks each GPU for its samples, and reads their files. */
#include <stdlib.h>

#include "gpu/facts.h"
#include "gpu/listing.h"
#include "gpu/streams.h"
#include "gpu/vendors.h"

typedef struct {
    hws_gpus gpus;
    hws_gpu_streams streams[HWS_MAX_GPUS];
    unsigned count;
} gpu_source;

/* The formulas hold the first GPU's constants, so they would be wrong for one that differs from it. */
static void require_twin(const hws_gpu *first, hws_gpu *gpu)
{
    if (!hws_gpu_has_counters(gpu) ||
        (gpu->product == first->product && gpu->cores == first->cores && gpu->l2_slices == first->l2_slices &&
         gpu->bus_bytes == first->bus_bytes))
        return;
    hws_set_error(&gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
                  "the %s differs from the first GPU, whose counters and formulas are used", gpu->name);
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
    pace->poll_ns = HWS_GPU_FILE_PERIOD_NS;
    for (unsigned at = 0; status == HWS_OK && (at == 0 || at < self->gpus.count); at++) {
        hws_gpu_streams *streams = &self->streams[self->count++];
        require_twin(self->gpus.all[0], self->gpus.all[at]);
        status = hws_gpu_streams_open(streams, request, output, self->gpus.all[at], at, error);
        if (status == HWS_OK && hws_gpu_streams_poll_period(streams) < pace->poll_ns)
            pace->poll_ns = hws_gpu_streams_poll_period(streams);
    }
    return status;
}

static hws_status gpu_start(void *arg, int64_t start_ns, hws_error *error)
{
    gpu_source *self = arg;
    for (unsigned at = 0; at < self->count; at++)
        hws_gpu_streams_start(&self->streams[at], start_ns);
    return HWS_OK;
}

static void gpu_poll(void *arg, const hws_interval *interval)
{
    gpu_source *self = arg;
    for (unsigned at = 0; at < self->count; at++)
        hws_gpu_streams_poll(&self->streams[at], interval);
}

static void gpu_close(void *arg)
{
    gpu_source *self = arg;
    for (unsigned at = 0; at < self->count; at++)
        hws_gpu_streams_close(&self->streams[at]);
    hws_gpus_free(&self->gpus);
    free(self);
}

const hws_source hws_gpu_source = {
    .name = "gpu",
    .presets = hws_gpu_presets,
    .probes_once_a_query = true,
    .list = hws_gpu_list,
    .describe = hws_gpu_describe,
    .open = gpu_open,
    .start = gpu_start,
    .poll = gpu_poll,
    .close = gpu_close,
};
