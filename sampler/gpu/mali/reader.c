#include "gpu/mali/reader.h"

#include <errno.h>
#include <stdlib.h>

#include "gpu/mali/backend.h"
#include "gpu/mali/kbase.h"
#include "gpu/mali/rivals.h"
#include "os/files.h"

extern const hws_mali_backend hws_vinstr_backend;
extern const hws_mali_backend hws_kinstr_backend;
extern const hws_mali_backend hws_panfrost_backend;

/* No driver's ring holds more. */
enum { MOST_DUMPS = 32 };

typedef struct {
    hws_mali_port port;
    const hws_mali_backend *backend;
    hws_mali_rivals rivals;
} mali_reader;

/* vinstr cuts blocks to 64 counters, and is gone from 11.40. */
static const hws_mali_backend *first_choice(const hws_mali *mali)
{
    if (mali->version.api == HWS_API_PANFROST)
        return &hws_panfrost_backend;
    bool fits_vinstr = mali->product->counters_per_block <= 64 && !hws_kbase_is_from(mali->version, 40, 21);
    return fits_vinstr ? &hws_vinstr_backend : &hws_kinstr_backend;
}

/* Vendors backport, so a version is only a hint. But kinstr_prfcnt was a draft before 11.34. */
static const hws_mali_backend *second_choice(const hws_mali *mali)
{
    if (mali->version.api == HWS_API_PANFROST || mali->product->counters_per_block > 64 ||
        !hws_kbase_is_from(mali->version, 34, 10))
        return NULL;
    return first_choice(mali) == &hws_vinstr_backend ? &hws_kinstr_backend : &hws_vinstr_backend;
}

const char *hws_mali_likely_interface(const hws_mali *mali)
{
    return first_choice(mali)->name;
}

static hws_status try_backend(mali_reader *reader, const hws_mali_backend *backend, hws_error *error)
{
    hws_mali_port_release(&reader->port);
    reader->backend = backend;
    reader->port.is_oversized = false;
    reader->port.block_count = reader->port.clocks = 0;
    return backend->open(&reader->port, error);
}

static hws_status open_backend(mali_reader *reader, hws_error *error)
{
    const hws_mali *mali = reader->port.mali;
    hws_status status = try_backend(reader, first_choice(mali), error);
    /* Where a dump's blocks lie is a guess if it has too many, but kinstr_prfcnt says. */
    if ((status == HWS_OK && !reader->port.is_oversized) || second_choice(mali) == NULL)
        return status;
    hws_error second = {0};
    if (try_backend(reader, second_choice(mali), &second) == HWS_OK)
        return HWS_OK;
    if (status == HWS_OK)
        return try_backend(reader, first_choice(mali), error);
    if (second.status == HWS_ERR_DENIED)
        *error = second;
    return error->status;
}

/* Where a second reader would wipe the first one's counts, hwscope's processes take turns by locking the
 * node. A lock that the system forbids is no reason not to count. */
static hws_status open_device(hws_mali_port *port, hws_error *error)
{
    const hws_mali *mali = port->mali;
    if ((port->device_fd = hws_kbase_open(port->os, &mali->gpu, &(hws_mali_version){0}, error)) < 0)
        return error->status;
    if (!hws_kbase_wipes_counts(mali->version) || port->os->lock(port->os, port->device_fd) != -EAGAIN)
        return HWS_OK;
    hws_set_error(error, HWS_ERR_BUSY, 0,
                  "another hwscope reads the GPU's counters, and this driver would wipe its counts");
    hws_set_remedy(error, "stop it; or if it is `hwscope serve`, record through its page or API");
    return HWS_ERR_BUSY;
}

static hws_status mali_open(const hws_os *os, const hws_gpu *gpu, void **self, hws_gpu_abilities *abilities,
                            hws_error *error)
{
    mali_reader *reader = *self = calloc(1, sizeof *reader);
    if (reader == NULL)
        return hws_fail_memory(error);
    const hws_mali *mali = (const hws_mali *)gpu;
    reader->port = (hws_mali_port){.os = os, .mali = mali, .device_fd = -1, .fd = -1};
    hws_error why = {0};
    hws_status status = mali->version.api != HWS_API_PANFROST ? open_device(&reader->port, &why) : HWS_OK;
    if (status == HWS_OK)
        status = open_backend(reader, &why);
    if (status == HWS_OK)
        *abilities = (hws_gpu_abilities){reader->backend->name, reader->port.clocks,
                                         hws_kbase_wipes_counts(mali->version)};
    else if (error != NULL)
        *error = why;
    return status;
}

uint32_t hws_mali_reader_id(const hws_mali_raw *counter)
{
    return (uint32_t)counter->block << 16 | (uint32_t)counter->index << 8 | counter->shift;
}

static void mali_choose(const hws_os *os, void *self, const uint32_t *ids, unsigned count)
{
    hws_mali_decoder *decoder = &((mali_reader *)self)->port.decoder;
    *decoder = (hws_mali_decoder){0};
    for (const uint32_t *id = ids; id < ids + count; id++)
        hws_mali_decoder_add(decoder, &(hws_mali_raw){NULL, *id >> 16, (uint8_t)(*id >> 8), (uint8_t)*id});
}

static long mali_start(const hws_os *os, void *self)
{
    mali_reader *reader = self;
    if (hws_kbase_wipes_counts(reader->port.mali->version))
        hws_mali_rivals_changed(os, &reader->rivals);
    return reader->backend->start(&reader->port);
}

/* Dumps that an earlier request left behind are part of this sample. */
static long mali_sample(const hws_os *os, void *self, hws_gpu_sample *out)
{
    mali_reader *reader = self;
    long requested = reader->backend->request(&reader->port);
    if (requested < 0 && !reader->backend->keeps_counts)
        return requested;
    hws_mali_decode_begin(&reader->port.decoder);
    unsigned count = 0;
    long result = 0;
    for (hws_mali_dump dump; count < MOST_DUMPS && (result = reader->backend->next(&reader->port, &dump)) > 0;
         count++) {
        out->start_ns = count == 0 ? dump.start_ns : out->start_ns;
        out->end_ns = dump.end_ns;
        out->cycles += dump.cycles;
        out->flaws |= dump.flaws;
    }
    if (result < 0 || count == 0)
        return result < 0 ? result : -EAGAIN;
    out->flaws |= hws_mali_decode_end(&reader->port.decoder, out->counts);
    return 0;
}

static bool mali_was_wiped(const hws_os *os, void *self)
{
    return hws_mali_rivals_changed(os, &((mali_reader *)self)->rivals);
}

/* The lock goes with the device's descriptor, so that is closed last. */
static void mali_close(const hws_os *os, void *self)
{
    mali_reader *reader = self;
    hws_mali_port_release(&reader->port);
    hws_close_file(os, &reader->port.device_fd);
    hws_mali_rivals_free(&reader->rivals);
    free(reader->port.dump);
    free(reader);
}

const hws_gpu_reader_calls hws_mali_reader_calls = {
    .open = mali_open,
    .choose = mali_choose,
    .start = mali_start,
    .sample = mali_sample,
    .was_wiped = mali_was_wiped,
    .close = mali_close,
};
