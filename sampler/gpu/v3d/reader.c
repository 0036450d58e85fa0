#include "gpu/v3d/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "gpu/v3d/v3d_abi.h"
#include "os/files.h"

/* The hardware's 32 bits wrap, and a count summed over a Pi 5's twelve QPUs gets there in 0.37 s. */
#define SAMPLE_NS INT64_C(100000000)
#define LONGEST_SAFE_NS INT64_C(350000000)

typedef struct {
    int fd;
    v3d_monitor_create monitor; /* Its id is 0 while there is none. */
    bool is_global;
    long failure; /* From replacing the monitor. The next sample reports it. */
    unsigned width;
    int64_t read_ns;
    uint64_t totals[V3D_MONITOR_SLOTS];
} v3d_reader;

static long call(const hws_os *os, const v3d_reader *reader, uint32_t request, void *argument)
{
    return os->ioctl(os, reader->fd, request, (uintptr_t)argument);
}

/* Clearing would also clear another program's, so it is only for a monitor that became the global one. */
static void remove_monitor(const hws_os *os, v3d_reader *reader)
{
    uint32_t id = reader->monitor.id;
    if (reader->is_global &&
        call(os, reader, V3D_MONITOR_SET_GLOBAL, &(v3d_set_global){V3D_CLEAR_GLOBAL, id}) < 0)
        return; /* Closing the node clears it; destroying it might not. */
    if (id != 0)
        call(os, reader, V3D_MONITOR_DESTROY, &id);
    reader->monitor.id = 0;
    reader->is_global = false;
}

static long replace_monitor(const hws_os *os, v3d_reader *reader, v3d_monitor_create wanted)
{
    remove_monitor(os, reader);
    long result = reader->is_global ? -EIO : call(os, reader, V3D_MONITOR_CREATE, &wanted);
    if (result < 0)
        return result;
    reader->monitor = wanted;
    memset(reader->totals, 0, sizeof reader->totals);
    result = call(os, reader, V3D_MONITOR_SET_GLOBAL, &(v3d_set_global){.id = wanted.id});
    reader->is_global = result >= 0;
    return result;
}

static hws_status v3d_open(const hws_os *os, const hws_gpu *gpu, void **self, hws_gpu_abilities *abilities,
                           hws_error *error)
{
    v3d_reader *reader = *self = calloc(1, sizeof *reader);
    if (reader == NULL)
        return hws_fail_memory(error);
    if ((reader->fd = os->open(os, gpu->node, O_RDWR)) < 0)
        return hws_gpu_fail(gpu, reader->fd, "open", error);
    *abilities = (hws_gpu_abilities){.interface = gpu->interface, .longest_sample_ns = SAMPLE_NS};
    /* Only a monitor of our own shows whether another program has the global one. */
    long result = replace_monitor(os, reader, (v3d_monitor_create){.count = 1});
    return result >= 0 ? HWS_OK : hws_gpu_fail(gpu, result, "set up the global monitor on", error);
}

static void v3d_choose(const hws_os *os, void *self, const uint32_t *ids, unsigned count)
{
    v3d_reader *reader = self;
    v3d_monitor_create wanted = {.count = count < V3D_MONITOR_SLOTS ? count : V3D_MONITOR_SLOTS};
    for (unsigned at = 0; at < wanted.count; at++)
        wanted.counters[at] = (uint8_t)ids[at];
    reader->width = count;
    bool has_them = wanted.count <= reader->monitor.count &&
                    memcmp(wanted.counters, reader->monitor.counters, wanted.count) == 0;
    if (!has_them && reader->failure >= 0)
        reader->failure = replace_monitor(os, reader, wanted);
}

static long v3d_sample(const hws_os *os, void *self, hws_gpu_sample *out)
{
    v3d_reader *reader = self;
    if (reader->failure < 0)
        return reader->failure;
    uint64_t totals[V3D_MONITOR_SLOTS] = {0};
    if (call(os, reader, V3D_MONITOR_READ, &(v3d_monitor_read){reader->monitor.id, 0, (uintptr_t)totals}) < 0)
        return -EAGAIN;
    out->start_ns = reader->read_ns;
    out->end_ns = reader->read_ns = os->now(os, CLOCK_MONOTONIC_RAW);
    for (unsigned at = 0; at < reader->width; at++) {
        unsigned flaw = at >= V3D_MONITOR_SLOTS                         ? HWS_GPU_NO_ROOM
                        : totals[at] - reader->totals[at] > UINT32_MAX  ? HWS_GPU_IMPOSSIBLE
                        : out->end_ns - out->start_ns > LONGEST_SAFE_NS ? HWS_GPU_SATURATED
                                                                        : 0;
        out->counts[at] = flaw != 0 ? HWS_NOT_MEASURED : (int64_t)(totals[at] - reader->totals[at]);
        out->flaws |= flaw;
    }
    memcpy(reader->totals, totals, sizeof totals);
    return 0;
}

static long v3d_start(const hws_os *os, void *self)
{
    return v3d_sample(os, self, &(hws_gpu_sample){0});
}

static void v3d_close(const hws_os *os, void *self)
{
    v3d_reader *reader = self;
    remove_monitor(os, reader);
    hws_close_file(os, &reader->fd);
    free(reader);
}

const hws_gpu_reader_calls hws_v3d_reader_calls = {
    .open = v3d_open,
    .choose = v3d_choose,
    .start = v3d_start,
    .sample = v3d_sample,
    .close = v3d_close,
};
