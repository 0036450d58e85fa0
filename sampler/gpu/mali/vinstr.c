/* kbase's older counter interface: a ring of whole dumps, 32 bits a counter. */
#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "gpu/mali/backend.h"
#include "gpu/mali/kbase.h"
#include "gpu/mali/kbase_abi.h"

enum { MAX_DUMP_SIZE = 1 << 20 };

static long set_up(hws_mali_port *port)
{
    const hws_os *os = port->os;
    legacy_vinstr_setup legacy = {
        .code = LEGACY_CODE_VINSTR,
        .setup = {port->buffers, UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX},
        .fd = -1,
    };
    if (port->mali->version.api != HWS_API_LEGACY)
        return os->ioctl(os, port->device_fd, VINSTR_SETUP, (uintptr_t)&legacy.setup);
    /* The legacy function reports a lack of memory as any other failure. */
    long result = hws_kbase_legacy_call(os, port->device_fd, LEGACY_VINSTR_SETUP, &legacy);
    if (result == -EIO || (result >= 0 && legacy.fd < 0))
        return -ENOMEM;
    return result < 0 ? result : legacy.fd;
}

static long open_ring(hws_mali_port *port)
{
    long result = set_up(port);
    if (result < 0)
        return result;
    port->fd = (int)result;
    vinstr_features api = {0};
    port->clocks = hws_mali_port_call(port, VINSTR_GET_FEATURES, &api) >= 0
                       ? (unsigned)__builtin_popcount(api.features & 3)
                       : 0;
    uint32_t version = 0;
    uint32_t size = 0;
    if ((result = hws_mali_port_call(port, VINSTR_GET_LAYOUT, &version)) < 0 ||
        (result = hws_mali_port_call(port, VINSTR_GET_SIZE, &size)) < 0)
        return result;
    if ((version != 4 && version != 5) || size > MAX_DUMP_SIZE ||
        size < hws_mali_dump_size(&port->mali->config, version))
        return -EPROTO;
    port->dump_version = version;
    port->dump_size = size;
    port->is_oversized = size > hws_mali_dump_size(&port->mali->config, version);
    /* Older drivers map only whole pages, and a smaller ring would not fill them either. */
    size_t ring_size = port->buffers * port->dump_size;
    if (!hws_kbase_is_from(port->mali->version, 31, 4) && ring_size % (size_t)getpagesize() != 0)
        return -ENOMEM;
    return hws_mali_port_map(port, ring_size);
}

/* The ring is physically contiguous, so on a phone that has been up for long only a small one may fit. */
static hws_status vinstr_open(hws_mali_port *port, hws_error *error)
{
    long result;
    for (port->buffers = VINSTR_MAX_BUFFERS; (result = open_ring(port)) == -ENOMEM && port->buffers > 2;
         port->buffers /= 2)
        hws_mali_port_release(port);
    return result >= 0 ? HWS_OK : hws_gpu_fail(&port->mali->gpu, result, "set up vinstr counters on", error);
}

static long vinstr_start(hws_mali_port *port)
{
    long result = hws_mali_port_call(port, VINSTR_CLEAR, NULL);
    port->last_end_ns = port->os->now(port->os, CLOCK_MONOTONIC_RAW);
    return result;
}

static long vinstr_request(hws_mali_port *port)
{
    return hws_mali_port_call(port, VINSTR_DUMP, NULL);
}

static long vinstr_next(hws_mali_port *port, hws_mali_dump *out)
{
    long result = hws_mali_port_poll(port);
    if (result <= 0)
        return result;
    vinstr_timed_sample got = {0};
    result = hws_mali_port_call(port, port->clocks > 0 ? VINSTR_GET_WITH_CYCLES : VINSTR_GET, &got);
    if (result < 0)
        return result == -EAGAIN ? 0 : result;
    *out = (hws_mali_dump){.start_ns = port->last_end_ns,
                           .end_ns = (int64_t)got.sample.end_ns,
                           .cycles = got.cycles[got.cycles[1] > got.cycles[0]],
                           .flaws = got.sample.buffer >= port->buffers ? HWS_GPU_BROKEN : 0};
    port->last_end_ns = out->end_ns;
    if (out->flaws == 0)
        hws_mali_decode_dump(&port->decoder, &port->mali->config, port->dump_version,
                             port->mapping + got.sample.buffer * port->dump_size);
    if (port->is_oversized)
        hws_mali_decode_spoil(&port->decoder, HWS_MALI_CORE, HWS_GPU_UNPLACED);
    result = hws_mali_port_call(port, VINSTR_PUT, &got.sample);
    return result < 0 ? result : 1;
}

const hws_mali_backend hws_vinstr_backend = {
    .name = "vinstr",
    .keeps_counts = true,
    .open = vinstr_open,
    .start = vinstr_start,
    .request = vinstr_request,
    .next = vinstr_next,
};
