/* The mainline panfrost driver's counters: all of them, one dump at a time, with no timer or timestamps. */
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>

#include "gpu/mali/backend.h"
#include "gpu/mali/mainline.h"
#include "gpu/mali/mainline_abi.h"

/* Closing the descriptor disables the counters, and lets the GPU sleep again. */
static hws_status panfrost_open(hws_mali_port *port, hws_error *error)
{
    const hws_gpu *gpu = &port->mali->gpu;
    port->dump_version = port->mali->product->dump_version;
    port->dump_size = hws_mali_dump_size(&port->mali->config, port->dump_version);
    if ((port->dump = calloc(1, port->dump_size)) == NULL)
        return hws_fail_memory(error);
    if ((port->fd = port->os->open(port->os, gpu->node, O_RDWR)) < 0)
        return hws_gpu_fail(gpu, port->fd, "open", error);
    long result = hws_mali_port_call(port, PANFROST_ENABLE, &(panfrost_enable){.enable = 1});
    return result >= 0 ? HWS_OK : hws_panfrost_fail(gpu, result, error);
}

/* The kernel reads only the address. The size after it is for a layer that records the answer. */
static long panfrost_request(hws_mali_port *port)
{
    long result =
        hws_mali_port_call(port, PANFROST_DUMP, (uint64_t[]){(uintptr_t)port->dump, port->dump_size});
    if (result < 0)
        return result;
    int64_t now = port->os->now(port->os, CLOCK_MONOTONIC_RAW);
    port->dumped = (hws_mali_dump){.start_ns = port->last_end_ns, .end_ns = now};
    port->last_end_ns = now;
    return 0;
}

/* A dump clears what was counted since the open. */
static long panfrost_start(hws_mali_port *port)
{
    long result = panfrost_request(port);
    port->dumped.end_ns = 0;
    return result;
}

static long panfrost_next(hws_mali_port *port, hws_mali_dump *out)
{
    if (port->dumped.end_ns == 0)
        return 0;
    *out = port->dumped;
    port->dumped.end_ns = 0;
    hws_mali_decode_dump(&port->decoder, &port->mali->config, port->dump_version, port->dump);
    return 1;
}

const hws_mali_backend hws_panfrost_backend = {
    .name = "panfrost",
    .open = panfrost_open,
    .start = panfrost_start,
    .request = panfrost_request,
    .next = panfrost_next,
};
