/* The mainline panfrost driver's counters: all of them, one dump at a time, with no timer or timestamps. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>

#include "gpu/drm_abi.h"
#include "gpu/reader.h"

hws_status hws_panfrost_fail(const hws_gpu *gpu, long result, hws_error *error)
{
    if (result != -ENOSYS)
        return hws_gpu_fail(gpu, result, "enable panfrost's counters on", error);
    hws_set_error(error, HWS_ERR_DENIED, 0,
                  "panfrost gives counters only with its unstable ioctls turned on");
    hws_set_remedy(error, "run `echo 1 | sudo tee /sys/module/panfrost/parameters/unstable_ioctls`, or boot "
                          "with panfrost.unstable_ioctls=1");
    return HWS_ERR_DENIED;
}

/* Closing the descriptor disables the counters, and lets the GPU sleep again. */
static hws_status panfrost_open(hws_gpu_reader *reader, hws_error *error)
{
    const hws_gpu *gpu = reader->gpu;
    reader->dump_version = gpu->product->dump_version;
    if ((reader->dump = calloc(1, hws_mali_dump_size(&gpu->config, reader->dump_version))) == NULL)
        return hws_fail_memory(error);
    if ((reader->fd = reader->os->open(reader->os, gpu->node, O_RDWR)) < 0)
        return hws_gpu_fail(gpu, reader->fd, "open", error);
    long result = hws_gpu_reader_call(reader, PANFROST_ENABLE, &(panfrost_enable){.enable = 1});
    return result >= 0 ? HWS_OK : hws_panfrost_fail(gpu, result, error);
}

static long panfrost_sample_now(hws_gpu_reader *reader)
{
    long result = hws_gpu_reader_call(reader, PANFROST_DUMP, &(uint64_t){(uintptr_t)reader->dump});
    if (result < 0)
        return result;
    int64_t now = reader->os->now(reader->os, CLOCK_MONOTONIC_RAW);
    reader->dumped = (hws_gpu_sample){.start_ns = reader->last_end_ns, .end_ns = now};
    reader->last_end_ns = now;
    return 0;
}

/* A dump clears what was counted since the open. */
static long panfrost_start(hws_gpu_reader *reader)
{
    long result = panfrost_sample_now(reader);
    reader->dumped.end_ns = 0;
    return result;
}

static long panfrost_next(hws_gpu_reader *reader, hws_gpu_sample *out)
{
    if (reader->dumped.end_ns == 0)
        return 0;
    *out = reader->dumped;
    reader->dumped.end_ns = 0;
    hws_mali_decode_dump(reader->decoder, &reader->gpu->config, reader->dump_version, reader->dump);
    return 1;
}

const hws_gpu_backend hws_panfrost_backend = {
    .name = "panfrost",
    .open = panfrost_open,
    .start = panfrost_start,
    .sample_now = panfrost_sample_now,
    .next = panfrost_next,
};
