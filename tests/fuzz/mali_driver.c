/* A kbase driver gone wrong. The first byte chooses the GPU; each further six spoil one byte of one of the
 * simulator's replies: which request, where in its argument, buffer or sample, and the new value. */
#include <stdlib.h>
#include <string.h>

#include "core/source.h"
#include "sim/driver.h"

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

static void ignore_fact(void *arg, const hws_fact *fact)
{
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const products[] = {"T620", "T880", "G52", "G78", "G720"};
    extern const hws_source hws_gpu_source;
    if (size == 0)
        return 0;
    damages = (const damage *)(data + 1);
    damage_count = (size - 1) / sizeof(damage);
    requests = 0;
    time_ns = 1000000000;
    hws_os native = hws_os_native();
    native.now = next_time;
    if (hws_sim_open(&native, products[data[0] % HWS_LENGTH(products)], &sim, NULL) != HWS_OK)
        abort();
    hws_os os = hws_os_layer(hws_sim_os(sim));
    os.ioctl = spoilt_ioctl;
    hws_context context = {.os = &os};
    hws_sampler *sampler = NULL;
    hws_sampler_options options = {.counters = "gpu.util,MaliFragTile,MaliExtBusRdBt"};
    if (hws_sampler_open(&context, &options, &sampler, NULL) == HWS_OK &&
        hws_sampler_start(sampler, NULL) == HWS_OK)
        for (int round = 0; round < 3; round++)
            hws_sampler_sample(sampler, NULL);
    hws_sampler_close(sampler);
    hws_gpu_source.describe(&context, HWS_TOPIC_DEVICE, &(hws_target){0}, &(hws_facts){.visit = ignore_fact});
    hws_sim_close(sim);
    return 0;
}
