/* kbase's newer counter interface, kinstr_prfcnt: each sample lists its blocks, 64 bits a counter. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/mali/backend.h"
#include "gpu/mali/kbase_abi.h"

enum { MAX_OFFERS = 256, MAX_ITEM_SIZE = 1024, MAX_MAPPING_SIZE = 64 << 20 };

/* Counters of the secondary and tertiary sets mean other things than the catalog says. */
static void consider(hws_mali_port *port, const kinstr_offer *offer)
{
    if (offer->type == KINSTR_OFFERS_CLOCKS)
        port->clocks = offer->as.clock_domains;
    if (offer->type != KINSTR_OFFERS_BLOCK || offer->as.block.instances == 0 || offer->as.block.set != 0 ||
        offer->as.block.type >= HWS_MALI_BLOCK_TYPES)
        return;
    port->values_per_block[offer->as.block.type] = offer->as.block.values;
    port->block_count += offer->as.block.instances;
}

static long enumerate(hws_mali_port *port)
{
    const hws_os *os = port->os;
    kinstr_enumeration list = {0};
    long result = os->ioctl(os, port->device_fd, KINSTR_ENUMERATE, (uintptr_t)&list);
    if (result < 0)
        return result;
    size_t size = list.item_size;
    size_t count = list.item_count;
    if (size < sizeof(kinstr_offer) || size > MAX_ITEM_SIZE || count == 0 || count > MAX_OFFERS)
        return -EPROTO;
    unsigned char *items = calloc(count, size);
    if (items == NULL)
        return -ENOMEM;
    list.items = (uintptr_t)items;
    result = os->ioctl(os, port->device_fd, KINSTR_ENUMERATE, (uintptr_t)&list);
    for (size_t at = 0; result >= 0 && at < count; at++) {
        kinstr_offer offer;
        memcpy(&offer, items + at * size, sizeof offer);
        consider(port, &offer);
    }
    free(items);
    return result;
}

static long set_up(hws_mali_port *port)
{
    kinstr_wish wishes[1 + HWS_MALI_BLOCK_TYPES + 1] = {{.type = KINSTR_WISH_MODE}};
    for (hws_mali_block type = 0; type < HWS_MALI_BLOCK_TYPES; type++)
        wishes[1 + type] = (kinstr_wish){
            .type = KINSTR_WISH_ENABLE,
            .as.enable = {.block = (uint8_t)type,
                          .counters = {UINT64_MAX, port->values_per_block[type] > 64 ? UINT64_MAX : 0}}};
    kinstr_setup setup = {.in = {HWS_LENGTH(wishes), sizeof(kinstr_wish), (uintptr_t)wishes}};
    long result = port->os->ioctl(port->os, port->device_fd, KINSTR_SETUP, (uintptr_t)&setup);
    if (result < 0)
        return result;
    port->fd = (int)result;
    port->item_size = setup.out.item_size;
    if (port->item_size < sizeof(kinstr_item) || port->item_size > MAX_ITEM_SIZE ||
        setup.out.mapping_size > MAX_MAPPING_SIZE)
        return -EPROTO;
    return hws_mali_port_map(port, setup.out.mapping_size);
}

static hws_status kinstr_open(hws_mali_port *port, hws_error *error)
{
    long result = enumerate(port);
    for (unsigned type = 0; result >= 0 && type < HWS_MALI_BLOCK_TYPES; type++)
        if (port->values_per_block[type] == 0)
            return hws_fail(error, HWS_ERR_UNSUPPORTED,
                            "this Mali driver was built without the primary set of counters");
    if (result >= 0)
        result = set_up(port);
    return result >= 0 ? HWS_OK
                       : hws_gpu_fail(&port->mali->gpu, result, "set up kinstr_prfcnt counters on", error);
}

static long kinstr_start(hws_mali_port *port)
{
    return hws_mali_port_call(port, KINSTR_COMMAND, &(kinstr_command){.command = KINSTR_START});
}

static long kinstr_request(hws_mali_port *port)
{
    return hws_mali_port_call(port, KINSTR_COMMAND, &(kinstr_command){.command = KINSTR_SAMPLE_NOW});
}

static bool is_mapped(const hws_mali_port *port, uint64_t offset, size_t size)
{
    return offset <= port->mapping_size && size <= port->mapping_size - offset;
}

/* A shader core that was off, or another virtual machine's, counts as zeros. State 0 is "unknown". */
static bool was_counting(const hws_mali *mali, const kinstr_item *item)
{
    uint32_t state = item->as.block.state;
    uint32_t needed = mali->version.api == HWS_API_CSF ? KINSTR_ON : KINSTR_ON | KINSTR_AVAILABLE;
    return item->as.block.type != HWS_MALI_CORE || state == 0 || !hws_kbase_is_from(mali->version, 41, 23) ||
           (state & needed) == needed;
}

/* Blocks are summed, so their indexes, which drivers number in different ways, do not matter. */
static bool add_block(hws_mali_port *port, const kinstr_item *item, hws_mali_dump *out)
{
    unsigned type = item->as.block.type;
    if (type >= HWS_MALI_BLOCK_TYPES ||
        !is_mapped(port, item->as.block.offset, port->values_per_block[type] * sizeof(uint64_t)))
        return false;
    out->flaws |= (item->as.block.state & KINSTR_PROTECTED) != 0 ? HWS_GPU_PROTECTED : 0;
    if (was_counting(port->mali, item))
        hws_mali_decode_block(&port->decoder, type, port->mapping + item->as.block.offset,
                              port->values_per_block[type]);
    return true;
}

static void read_sample(hws_mali_port *port, uint64_t offset, hws_mali_dump *out)
{
    *out = (hws_mali_dump){.flaws = 0};
    unsigned blocks = 0;
    bool has_times = false;
    for (kinstr_item item; is_mapped(port, offset, sizeof item); offset += port->item_size) {
        memcpy(&item, port->mapping + offset, sizeof item);
        if (item.type == 0)
            break;
        if (item.type == KINSTR_ITEM_SAMPLE) {
            out->start_ns = (int64_t)item.as.sample.start_ns;
            out->end_ns = (int64_t)item.as.sample.end_ns;
            out->flaws |= (item.as.sample.flags & KINSTR_FAILED) != 0 ? HWS_GPU_BROKEN : 0;
            port->decoder.seconds = (double)(item.as.sample.end_ns - item.as.sample.start_ns) / 1e9;
            has_times = true;
        } else if (item.type == KINSTR_ITEM_CLOCKS && item.as.clocks.domains > 0) {
            const uint64_t *cycles = item.as.clocks.cycles;
            out->cycles = cycles[item.as.clocks.domains > 1 && cycles[1] > cycles[0]];
        } else if (item.type == KINSTR_ITEM_BLOCK) {
            blocks += add_block(port, &item, out);
        }
    }
    if (!has_times || blocks < port->block_count)
        out->flaws |= HWS_GPU_BROKEN;
}

static long kinstr_next(hws_mali_port *port, hws_mali_dump *out)
{
    kinstr_access access = {0};
    long result = hws_mali_port_poll(port);
    if (result <= 0 || (result = hws_mali_port_call(port, KINSTR_GET, &access)) < 0)
        return result;
    read_sample(port, access.offset, out);
    result = hws_mali_port_call(port, KINSTR_PUT, &access);
    return result < 0 ? result : 1;
}

const hws_mali_backend hws_kinstr_backend = {
    .name = "kinstr_prfcnt",
    .keeps_counts = true,
    .open = kinstr_open,
    .start = kinstr_start,
    .request = kinstr_request,
    .next = kinstr_next,
};
