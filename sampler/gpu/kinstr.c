/* kbase's newer counter interface, kinstr_prfcnt: each sample lists its blocks, 64 bits a counter. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/kbase_abi.h"
#include "gpu/reader.h"

enum { MAX_OFFERS = 256, MAX_ITEM_SIZE = 1024, MAX_MAPPING_SIZE = 64 << 20 };
enum { TAG_RUNNING = 1, TAG_STOPPED = 2 };
enum { SHORT_PERIOD_NS = 10000000 };

static bool is_wanted(const hws_gpu_reader *reader, unsigned type)
{
    return type < HWS_MALI_BLOCK_TYPES && reader->decoder->first[type + 1] > reader->decoder->first[type];
}

/* Counters of the secondary and tertiary sets mean other things than the catalog says. */
static void consider(hws_gpu_reader *reader, const kinstr_offer *offer)
{
    if (offer->type == KINSTR_OFFERS_CLOCKS)
        reader->has_cycles = offer->as.clock_domains > 0;
    if (offer->type != KINSTR_OFFERS_BLOCK || offer->as.block.instances == 0 || offer->as.block.set != 0 ||
        !is_wanted(reader, offer->as.block.type))
        return;
    reader->values_per_block[offer->as.block.type] = offer->as.block.values;
    reader->block_count += offer->as.block.instances;
}

static long enumerate(hws_gpu_reader *reader)
{
    const hws_os *os = reader->os;
    kinstr_enumeration list = {0};
    long result = os->ioctl(os, reader->device_fd, KINSTR_ENUMERATE, (uintptr_t)&list);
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
    result = os->ioctl(os, reader->device_fd, KINSTR_ENUMERATE, (uintptr_t)&list);
    for (size_t at = 0; result >= 0 && at < count; at++) {
        kinstr_offer offer;
        memcpy(&offer, items + at * size, sizeof offer);
        consider(reader, &offer);
    }
    free(items);
    return result;
}

static long set_up(hws_gpu_reader *reader)
{
    kinstr_wish wishes[1 + HWS_MALI_BLOCK_TYPES + 1] = {{.type = KINSTR_WISH_MODE}};
    wishes[0].as.mode.is_periodic = reader->is_timed;
    wishes[0].as.mode.period_ns = reader->is_timed ? (uint64_t)reader->period_ns : 0;
    uint32_t count = 1;
    for (hws_mali_block type = 0; type < HWS_MALI_BLOCK_TYPES; type++) {
        if (!is_wanted(reader, type))
            continue;
        wishes[count] = (kinstr_wish){.type = KINSTR_WISH_ENABLE, .as.enable.block = (uint8_t)type};
        hws_mali_counter_mask(reader->decoder, type, wishes[count++].as.enable.counters);
    }
    kinstr_setup setup = {.in = {count + 1, sizeof(kinstr_wish), (uintptr_t)wishes}};
    long result = reader->os->ioctl(reader->os, reader->device_fd, KINSTR_SETUP, (uintptr_t)&setup);
    if (result < 0)
        return result;
    reader->fd = (int)result;
    reader->slots = KINSTR_SLOTS;
    reader->item_size = setup.out.item_size;
    if (reader->item_size < sizeof(kinstr_item) || reader->item_size > MAX_ITEM_SIZE ||
        setup.out.mapping_size > MAX_MAPPING_SIZE)
        return -EPROTO;
    return hws_gpu_reader_map(reader, setup.out.mapping_size);
}

static hws_status kinstr_open(hws_gpu_reader *reader, hws_error *error)
{
    /* A timed reader gets its last counts only by stopping. Where that wipes them, the driver's timer is
     * worth the loss only at short periods. */
    bool wipes = hws_kbase_wipes_counts(reader->gpu->version);
    reader->is_timed = reader->period_ns != 0 && (!wipes || reader->period_ns < SHORT_PERIOD_NS);
    long result = enumerate(reader);
    for (unsigned type = 0; result >= 0 && type < HWS_MALI_BLOCK_TYPES; type++)
        if (is_wanted(reader, type) && reader->values_per_block[type] == 0)
            return hws_fail(error, HWS_ERR_UNSUPPORTED,
                            "this Mali driver was built without the primary set of counters");
    if (result >= 0)
        result = set_up(reader);
    return result >= 0 ? HWS_OK
                       : hws_gpu_fail(reader->gpu, result, "set up kinstr_prfcnt counters on", error);
}

static long command(const hws_gpu_reader *reader, uint16_t which, uint64_t tag)
{
    return hws_gpu_reader_call(reader, KINSTR_COMMAND, &(kinstr_command){.command = which, .tag = tag});
}

static long kinstr_start(hws_gpu_reader *reader)
{
    return command(reader, KINSTR_START, TAG_RUNNING);
}

static long kinstr_sample_now(hws_gpu_reader *reader)
{
    return command(reader, KINSTR_SAMPLE_NOW, TAG_RUNNING);
}

static long kinstr_stop(hws_gpu_reader *reader)
{
    return command(reader, KINSTR_STOP, TAG_STOPPED);
}

static bool is_mapped(const hws_gpu_reader *reader, uint64_t offset, size_t size)
{
    return offset <= reader->mapping_size && size <= reader->mapping_size - offset;
}

/* A shader core that was off, or another virtual machine's, counts as zeros. State 0 is "unknown". */
static bool was_counting(const hws_gpu *gpu, const kinstr_item *item)
{
    uint32_t state = item->as.block.state;
    uint32_t needed = gpu->version.api == HWS_API_CSF ? KINSTR_ON : KINSTR_ON | KINSTR_AVAILABLE;
    return item->as.block.type != HWS_MALI_CORE || state == 0 || !hws_kbase_is_from(gpu->version, 41, 23) ||
           (state & needed) == needed;
}

/* Blocks are summed, so their indexes, which drivers number in different ways, do not matter. */
static bool add_block(hws_gpu_reader *reader, const kinstr_item *item, hws_gpu_sample *out)
{
    unsigned type = item->as.block.type;
    if (!is_wanted(reader, type) ||
        !is_mapped(reader, item->as.block.offset, reader->values_per_block[type] * sizeof(uint64_t)))
        return false;
    out->was_protected |= (item->as.block.state & KINSTR_PROTECTED) != 0;
    if (was_counting(reader->gpu, item))
        hws_mali_decode_block(reader->decoder, type, reader->mapping + item->as.block.offset,
                              reader->values_per_block[type]);
    return true;
}

static void read_sample(hws_gpu_reader *reader, uint64_t offset, hws_gpu_sample *out)
{
    *out = (hws_gpu_sample){.is_broken = true};
    unsigned blocks = 0;
    bool is_last = false;
    for (kinstr_item item; is_mapped(reader, offset, sizeof item); offset += reader->item_size) {
        memcpy(&item, reader->mapping + offset, sizeof item);
        if (item.type == 0)
            break;
        if (item.type == KINSTR_ITEM_SAMPLE) {
            out->start_ns = (int64_t)item.as.sample.start_ns;
            out->end_ns = (int64_t)item.as.sample.end_ns;
            out->is_broken = (item.as.sample.flags & KINSTR_FAILED) != 0;
            is_last = item.as.sample.tag == TAG_STOPPED;
        } else if (item.type == KINSTR_ITEM_CLOCKS && item.as.clocks.domains > 0) {
            const uint64_t *cycles = item.as.clocks.cycles;
            out->cycles = cycles[item.as.clocks.domains > 1 && cycles[1] > cycles[0]];
        } else if (item.type == KINSTR_ITEM_BLOCK) {
            blocks += add_block(reader, &item, out);
        }
    }
    /* A stop that races with the timer leaves a sample without blocks, and spoils the last one too. */
    bool is_short = blocks < reader->block_count;
    out->is_broken |= is_short || (is_last && reader->last_was_short);
    out->is_suspect = is_last && hws_kbase_wipes_counts(reader->gpu->version);
    reader->last_was_short = is_short;
}

static long kinstr_next(hws_gpu_reader *reader, hws_gpu_sample *out)
{
    kinstr_access access = {0};
    long result = hws_gpu_reader_poll(reader);
    if (result <= 0 || (result = hws_gpu_reader_call(reader, KINSTR_GET, &access)) < 0)
        return result;
    read_sample(reader, access.offset, out);
    result = hws_gpu_reader_call(reader, KINSTR_PUT, &access);
    return result < 0 ? result : 1;
}

const hws_gpu_backend hws_kinstr_backend = {
    .name = "kinstr_prfcnt",
    .open = kinstr_open,
    .start = kinstr_start,
    .sample_now = kinstr_sample_now,
    .stop = kinstr_stop,
    .next = kinstr_next,
};
