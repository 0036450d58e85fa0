/* kbase's older counter interface: a ring of whole dumps, 32 bits a counter. */
#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "gpu/kbase_abi.h"
#include "gpu/reader.h"

enum { MAX_DUMP_SIZE = 1 << 20 };

static long set_up(hws_gpu_reader *reader)
{
    const hws_os *os = reader->os;
    legacy_vinstr_setup legacy = {
        .code = LEGACY_CODE_VINSTR,
        .setup = {.buffers = reader->slots,
                  .front_end = hws_mali_quad_mask(reader->decoder, HWS_MALI_FRONT_END),
                  .core = hws_mali_quad_mask(reader->decoder, HWS_MALI_CORE),
                  .tiler = hws_mali_quad_mask(reader->decoder, HWS_MALI_TILER),
                  .memory = hws_mali_quad_mask(reader->decoder, HWS_MALI_MEMORY)},
        .fd = -1,
    };
    if (reader->gpu->version.api != HWS_API_LEGACY)
        return os->ioctl(os, reader->device_fd, VINSTR_SETUP, (uintptr_t)&legacy.setup);
    /* The legacy function reports a lack of memory as any other failure. */
    long result = hws_kbase_legacy_call(os, reader->device_fd, LEGACY_VINSTR_SETUP, &legacy);
    if (result == -EIO || (result >= 0 && legacy.fd < 0))
        return -ENOMEM;
    return result < 0 ? result : legacy.fd;
}

static long open_ring(hws_gpu_reader *reader)
{
    long result = set_up(reader);
    if (result < 0)
        return result;
    reader->fd = (int)result;
    vinstr_features api = {0};
    reader->has_cycles = hws_gpu_reader_call(reader, VINSTR_GET_FEATURES, &api) >= 0 && api.features != 0;
    uint32_t version = 0;
    uint32_t size = 0;
    if ((result = hws_gpu_reader_call(reader, VINSTR_GET_LAYOUT, &version)) < 0 ||
        (result = hws_gpu_reader_call(reader, VINSTR_GET_SIZE, &size)) < 0)
        return result;
    if ((version != 4 && version != 5) || size > MAX_DUMP_SIZE ||
        size < hws_mali_dump_size(&reader->gpu->config, version))
        return -EPROTO;
    reader->dump_version = version;
    reader->dump_size = size;
    reader->is_oversized = size > hws_mali_dump_size(&reader->gpu->config, version);
    /* Older drivers map only whole pages, and a smaller ring would not fill them either. */
    size_t ring_size = reader->slots * reader->dump_size;
    if (!hws_kbase_is_from(reader->gpu->version, 31, 4) && ring_size % (size_t)getpagesize() != 0)
        return -ENOMEM;
    return hws_gpu_reader_map(reader, ring_size);
}

/* The ring is physically contiguous, so on a phone that has been up for long only a small one may fit. */
static hws_status vinstr_open(hws_gpu_reader *reader, hws_error *error)
{
    long result;
    reader->is_timed = reader->period_ns != 0;
    for (reader->slots = VINSTR_MAX_BUFFERS; (result = open_ring(reader)) == -ENOMEM && reader->slots > 2;
         reader->slots /= 2)
        hws_gpu_reader_release(reader);
    return result >= 0 ? HWS_OK : hws_gpu_fail(reader->gpu, result, "set up vinstr counters on", error);
}

static long set_interval(const hws_gpu_reader *reader, int64_t period_ns)
{
    return reader->os->ioctl(reader->os, reader->fd, VINSTR_SET_INTERVAL, (uintptr_t)period_ns);
}

static long vinstr_start(hws_gpu_reader *reader)
{
    long result = hws_gpu_reader_call(reader, VINSTR_CLEAR, NULL);
    reader->last_end_ns = reader->os->now(reader->os, CLOCK_MONOTONIC_RAW);
    return result >= 0 && reader->is_timed ? set_interval(reader, reader->period_ns) : result;
}

static long vinstr_sample_now(hws_gpu_reader *reader)
{
    return hws_gpu_reader_call(reader, VINSTR_DUMP, NULL);
}

static long vinstr_stop(hws_gpu_reader *reader)
{
    long result = set_interval(reader, 0);
    return result >= 0 ? vinstr_sample_now(reader) : result;
}

static long vinstr_next(hws_gpu_reader *reader, hws_gpu_sample *out)
{
    long result = hws_gpu_reader_poll(reader);
    if (result <= 0)
        return result;
    vinstr_timed_sample got = {0};
    result = hws_gpu_reader_call(reader, reader->has_cycles ? VINSTR_GET_WITH_CYCLES : VINSTR_GET, &got);
    if (result < 0)
        return result == -EAGAIN ? 0 : result;
    *out = (hws_gpu_sample){.start_ns = reader->last_end_ns,
                            .end_ns = (int64_t)got.sample.end_ns,
                            .cycles = got.cycles[got.cycles[1] > got.cycles[0]],
                            .is_broken = got.sample.buffer >= reader->slots};
    reader->last_end_ns = out->end_ns;
    if (!out->is_broken)
        hws_mali_decode_dump(reader->decoder, &reader->gpu->config, reader->dump_version,
                             reader->mapping + got.sample.buffer * reader->dump_size);
    result = hws_gpu_reader_call(reader, VINSTR_PUT, &got.sample);
    return result < 0 ? result : 1;
}

const hws_gpu_backend hws_vinstr_backend = {
    .name = "vinstr",
    .open = vinstr_open,
    .start = vinstr_start,
    .sample_now = vinstr_sample_now,
    .stop = vinstr_stop,
    .next = vinstr_next,
};
