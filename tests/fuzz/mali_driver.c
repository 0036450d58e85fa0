/* A kbase driver gone wrong. The first byte chooses the GPU and pace; each further six spoil one byte of one
 * of the simulator's replies: which request, where in its argument, buffer or sample, and the new value. */
#include <stdlib.h>

#include "core/sampling/ring.h"
#include "core/sampling/sampler.h"
#include "gpu/counting.h"
#include "gpu/mali/reader.h"
#include "gpu/mali/sim/driver.h"

extern const hws_gpu_vendor hws_mali_vendor;

typedef struct {
    uint8_t request, place, offset[3], value;
} damage;

static const damage *damages;
static size_t damage_count;
static uint8_t requests;
static int64_t time_ns;
static hws_sim *sim;

static int64_t next_time(const hws_os *os, int clock)
{
    return time_ns += 1000;
}

static void spoil(uint8_t place, void *bytes, size_t size)
{
    for (const damage *d = damages; size > 0 && d < damages + damage_count; d++)
        if (d->request == requests && d->place % 3 == place)
            ((uint8_t *)bytes)[(size_t)(d->offset[0] | d->offset[1] << 8 | d->offset[2] << 16) % size] =
                d->value;
}

/* Addresses and descriptors are left alone: no kernel changes the one or makes up the other. */
static long spoilt_ioctl(const hws_os *os, int fd, uint32_t request, uintptr_t address)
{
    long result = os->inner->ioctl(os->inner, fd, request, address);
    void *argument = (void *)address;
    requests++;
    if (request == KBASE_GET_PROPERTIES || request == KBASE_GET_RELEASE) {
        const kbase_buffer *buffer = argument;
        spoil(1, (void *)(uintptr_t)buffer->address, buffer->size);
    } else if (request == KINSTR_ENUMERATE && result >= 0) {
        const kinstr_enumeration *list = argument;
        spoil(1, (void *)(uintptr_t)list->items, list->items != 0 ? list->item_size * list->item_count : 0);
        spoil(0, argument, offsetof(kinstr_enumeration, items));
    } else if (argument != NULL && request != VINSTR_SET_INTERVAL && request != LEGACY_VINSTR_SETUP) {
        spoil(0, argument, _IOC_SIZE(request));
    }
    for (int at = 0; at < SIM_MAX_FILES; at++)
        if (sim->fds[at] == fd)
            spoil(2, sim->files[at]->ring, sim->files[at]->slots * sim->files[at]->slot_size);
    return result;
}

/* Below the catalog, which would take nearly all of the time. */
static void measure(void *arg, const hws_gpu *gpu)
{
    const hws_request *request = arg;
    if (!hws_gpu_has_counters(gpu))
        return;
    hws_sampler sampler = {.os = request->os, .lock = PTHREAD_MUTEX_INITIALIZER};
    hws_output output = {.sampler = &sampler};
    hws_gpu_counting counting = {.output = &output, .with_util = true, .with_freq = true};
    for (hws_mali_block block = 0; block < HWS_MALI_BLOCK_TYPES; block++)
        counting.tap.ids[counting.tap.width++] =
            hws_mali_reader_id(&(hws_mali_raw){.block = block, .index = 6 + 19 * block, .shift = 2});
    counting.ring = hws_ring_new(&(hws_stream){.width = counting.tap.width + 2});
    if (hws_gpu_counting_open(&counting, request, gpu, NULL) == HWS_OK) {
        hws_gpu_tap_start(&counting.tap);
        for (int round = 0; round < 3; round++) {
            hws_interval interval = {time_ns, time_ns + 1000000, round == 2};
            time_ns = interval.end_ns;
            hws_gpu_counting_poll(&counting, &interval, HWS_NOT_MEASURED);
        }
    }
    hws_gpu_counting_close(&counting);
    hws_ring_free(counting.ring);
    hws_event_batch_deliver(hws_event_queue_take(&sampler.events), NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const products[] = {"T620", "T880", "G52", "G78", "G720"};
    static hws_sim *sims[HWS_LENGTH(products)];
    static hws_os native;
    if (size == 0)
        return 0;
    damages = (const damage *)(data + 1);
    damage_count = (size - 1) / sizeof(damage);
    requests = 0;
    time_ns = 0;
    native = hws_os_native();
    native.now = next_time;
    size_t product = data[0] % HWS_LENGTH(products);
    if (sims[product] == NULL && hws_sim_open(&native, products[product], &sims[product], NULL) != HWS_OK)
        abort();
    sim = sims[product];
    time_ns = 1000000000;
    hws_os os = hws_os_layer(hws_sim_os(sim));
    os.ioctl = spoilt_ioctl;
    hws_context *context;
    if (hws_context_open(&(hws_context_options){.os = &os}, &context, NULL) != HWS_OK)
        abort();
    hws_request request = {.context = context, .os = &os, .interval_ns = data[0] < 128 ? 1000000 : 0};
    hws_mali_vendor.find(&os, measure, &request);
    hws_context_close(context);
    return 0;
}
