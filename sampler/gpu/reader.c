#include "gpu/reader.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "os/files.h"

long hws_gpu_reader_map(hws_gpu_reader *reader, size_t size)
{
    void *address;
    int result = reader->os->mmap(reader->os, size, PROT_READ, MAP_PRIVATE, reader->fd, 0, &address);
    if (result >= 0) {
        reader->mapping = address;
        reader->mapping_size = size;
    }
    return result;
}

void hws_gpu_reader_release(hws_gpu_reader *reader)
{
    if (reader->mapping != NULL)
        reader->os->munmap(reader->os, (void *)reader->mapping, reader->mapping_size);
    reader->mapping = NULL;
    hws_close_file(reader->os, &reader->fd);
}

long hws_gpu_reader_poll(const hws_gpu_reader *reader)
{
    struct pollfd watched = {.fd = reader->fd, .events = POLLIN};
    int result = reader->os->poll(reader->os, &watched, 1, 0);
    if (result <= 0)
        return result;
    return (watched.revents & (POLLHUP | POLLERR | POLLNVAL)) != 0 ? -ENODEV : 1;
}

long hws_gpu_reader_call(const hws_gpu_reader *reader, uint32_t request, void *argument)
{
    return reader->os->ioctl(reader->os, reader->fd, request, (uintptr_t)argument);
}

static hws_status try_backend(hws_gpu_reader *reader, const hws_gpu_backend *backend, hws_error *error)
{
    reader->backend = backend;
    reader->is_oversized = false;
    reader->block_count = 0;
    hws_status status = backend->open(reader, error);
    if (status != HWS_OK)
        hws_gpu_reader_release(reader);
    return status;
}

/* vinstr cuts blocks to 64 counters, and is gone from 11.40. */
static const hws_gpu_backend *first_choice(const hws_gpu *gpu)
{
    if (gpu->version.api == HWS_API_PANFROST)
        return &hws_panfrost_backend;
    bool fits_vinstr = gpu->product->counters_per_block <= 64 && !hws_kbase_is_from(gpu->version, 40, 21);
    return fits_vinstr ? &hws_vinstr_backend : &hws_kinstr_backend;
}

/* Vendors backport, so a version is only a hint. But kinstr_prfcnt was a draft before 11.34. */
static const hws_gpu_backend *second_choice(const hws_gpu *gpu)
{
    if (gpu->version.api == HWS_API_PANFROST || gpu->product->counters_per_block > 64 ||
        !hws_kbase_is_from(gpu->version, 34, 10))
        return NULL;
    return first_choice(gpu) == &hws_vinstr_backend ? &hws_kinstr_backend : &hws_vinstr_backend;
}

static hws_status open_backend(hws_gpu_reader *reader, hws_error *error)
{
    hws_gpu *gpu = reader->gpu;
    if (gpu->version.api != HWS_API_PANFROST &&
        (reader->device_fd = hws_kbase_open(reader->os, gpu, error)) < 0)
        return error->status;
    hws_status status = try_backend(reader, first_choice(gpu), error);
    /* Where a dump's blocks lie is a guess if it has too many, but kinstr_prfcnt says. */
    if ((status == HWS_OK && !reader->is_oversized) || second_choice(gpu) == NULL)
        return status;
    hws_gpu_reader_release(reader);
    hws_error second = {0};
    if (try_backend(reader, second_choice(gpu), &second) == HWS_OK)
        return HWS_OK;
    if (status == HWS_OK)
        return try_backend(reader, first_choice(gpu), error);
    if (second.status == HWS_ERR_DENIED)
        *error = second;
    return error->status;
}

hws_status hws_gpu_reader_open(hws_gpu_reader *reader, hws_error *error)
{
    *reader = (hws_gpu_reader){.os = reader->os,
                               .gpu = reader->gpu,
                               .decoder = reader->decoder,
                               .period_ns = reader->period_ns,
                               .device_fd = -1,
                               .fd = -1};
    hws_error why = {0};
    hws_status status = open_backend(reader, &why);
    if (status == HWS_OK)
        return HWS_OK;
    hws_gpu_reader_close(reader);
    if (error != NULL)
        *error = why;
    return status;
}

void hws_gpu_reader_close(hws_gpu_reader *reader)
{
    if (reader->backend == NULL)
        return;
    hws_gpu_reader_release(reader);
    hws_close_file(reader->os, &reader->device_fd);
    free(reader->dump);
    reader->dump = NULL;
    reader->backend = NULL;
}

/* Only setting a reader up shows whether SELinux allows it. */
const char *hws_gpu_reader_try(const hws_os *os, hws_gpu *gpu)
{
    hws_mali_raw first;
    if (!hws_gpu_has_counters(gpu) || !hws_mali_next_raw(gpu->product, &(size_t){0}, &first))
        return NULL;
    if (gpu->version.api == HWS_API_PANFROST || hws_kbase_wipes_counts(gpu->version))
        return first_choice(gpu)->name;
    hws_mali_decoder decoder = {0};
    hws_mali_decoder_add(&decoder, &first);
    hws_gpu_reader reader = {.os = os, .gpu = gpu, .decoder = &decoder};
    hws_gpu_reader_open(&reader, &gpu->no_counters);
    const char *name = reader.backend != NULL ? reader.backend->name : NULL;
    hws_gpu_reader_close(&reader);
    return name;
}
