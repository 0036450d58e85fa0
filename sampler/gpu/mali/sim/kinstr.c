/* The simulated kinstr_prfcnt reader. A slot is the sample's list of items, then its blocks, holes included.
 */
#include <errno.h>
#include <string.h>

#include "gpu/mali/sim/driver.h"

enum { DUMP_VERSION = 5, MAX_WISHES = 64 };

long hws_sim_kinstr_enumerate(const hws_sim *sim, kinstr_enumeration *list)
{
    kinstr_offer offers[3 + HWS_MALI_BLOCK_TYPES + 1] = {
        {.type = KINSTR_OFFERS_REQUEST, .as.request = {.kind = 0, .versions = 1}},
        {.type = KINSTR_OFFERS_REQUEST, .as.request = {.kind = 1, .versions = 1}},
        {.type = KINSTR_OFFERS_CLOCKS, .as.clock_domains = sim->model.clock_domains},
    };
    for (unsigned type = 0; type < HWS_MALI_BLOCK_TYPES; type++)
        offers[3 + type] = (kinstr_offer){.as.block = {.type = (uint8_t)type,
                                                       .instances = (uint16_t)sim->instances[type],
                                                       .values = sim->model.product->counters_per_block,
                                                       .counters = {UINT64_MAX, UINT64_MAX}}};
    if (list->item_size == 0 || list->item_count == 0 || list->items == 0) {
        list->item_size = sizeof offers[0];
        list->item_count = HWS_LENGTH(offers);
        return 0;
    }
    if (list->item_size != sizeof offers[0] || list->item_count != HWS_LENGTH(offers))
        return -EINVAL;
    memcpy((void *)(uintptr_t)list->items, offers, sizeof offers);
    return 0;
}

static bool is_enabled(const hws_sim_file *reader, unsigned type)
{
    return type < HWS_MALI_BLOCK_TYPES && (reader->enabled[type][0] | reader->enabled[type][1]) != 0;
}

static size_t list_size(const hws_sim *sim, const hws_sim_file *reader)
{
    size_t items = 3;
    for (unsigned type = 0; type < HWS_MALI_BLOCK_TYPES; type++)
        items += is_enabled(reader, type) ? sim->instances[type] : 0;
    return items * sizeof(kinstr_item);
}

static size_t block_size(const hws_sim *sim)
{
    return sim->model.product->counters_per_block * sizeof(uint64_t);
}

static size_t block_positions(const hws_sim *sim)
{
    return hws_mali_dump_size(&sim->model.config, DUMP_VERSION) / HWS_MALI_DUMP_BLOCK_SIZE;
}

/* Older releases enable counters four at a time. */
static uint64_t rounded(const hws_sim *sim, uint64_t mask)
{
    uint64_t quads = (mask | mask >> 1 | mask >> 2 | mask >> 3) & UINT64_C(0x1111111111111111);
    return hws_sim_is_from(sim, 40, 21) ? mask : quads * 15;
}

static bool grant(const hws_sim *sim, const kinstr_wish *wishes, size_t count, hws_sim_file *reader)
{
    bool has_mode = false;
    bool has_counters = false;
    for (const kinstr_wish *wish = wishes; wish < wishes + count && wish->version == 0; wish++) {
        if (wish->type == 0)
            return has_mode && has_counters;
        if (wish->type == KINSTR_WISH_MODE) {
            has_mode = wish->as.mode.is_periodic == 0 || wish->as.mode.period_ns != 0;
            /* The real driver cuts the period to 32 bits too. */
            hws_sim_set_period(sim, reader,
                               wish->as.mode.is_periodic ? (uint32_t)wish->as.mode.period_ns : 0);
        } else if (wish->type == KINSTR_WISH_ENABLE && wish->as.enable.block < HWS_MALI_BLOCK_TYPES &&
                   wish->as.enable.set == 0) {
            for (unsigned word = 0; word < 2; word++)
                reader->enabled[wish->as.enable.block][word] = rounded(sim, wish->as.enable.counters[word]);
            has_counters = true;
        } else if (wish->type != KINSTR_WISH_SCOPE) {
            return false;
        }
    }
    return false;
}

static uint32_t state_of(const hws_sim *sim, unsigned type)
{
    if (type == HWS_MALI_CORE && sim->model.core_state != 0)
        return sim->model.core_state;
    return hws_sim_is_from(sim, 40, 21) ? KINSTR_ON | KINSTR_AVAILABLE | KINSTR_NORMAL : 0;
}

static void write_sample(const hws_sim *sim, hws_sim_file *reader, const hws_sim_counts *counts)
{
    size_t offset = (size_t)(reader->written % reader->slots) * reader->slot_size;
    kinstr_item *item = (void *)(reader->ring + offset);
    *item++ = (kinstr_item){
        .type = KINSTR_ITEM_SAMPLE,
        .as.sample = {(uint64_t)counts->start_ns, (uint64_t)counts->end_ns, reader->written++, reader->tag,
                      sim->model.sample_flags | (reader->skipped_ticks ? KINSTR_STRETCHED : 0)}};
    *item++ = (kinstr_item){
        .type = KINSTR_ITEM_CLOCKS,
        .as.clocks = {.domains = sim->model.clock_domains, .cycles = {counts->cycles[0], counts->cycles[1]}}};
    uint8_t seen[HWS_MALI_BLOCK_TYPES] = {0};
    offset += list_size(sim, reader);
    for (unsigned at = 0; !sim->model.omits_blocks && at < block_positions(sim);
         at++, offset += block_size(sim)) {
        hws_mali_block type = hws_mali_dump_block(&sim->model.config, DUMP_VERSION, at);
        if (!is_enabled(reader, type))
            continue;
        memcpy(reader->ring + offset, counts->values[type], block_size(sim));
        *item++ = (kinstr_item){.type = KINSTR_ITEM_BLOCK,
                                .as.block = {.type = (uint8_t)type,
                                             .index = seen[type]++,
                                             .state = state_of(sim, type),
                                             .offset = (uint32_t)offset}};
    }
    *item = (kinstr_item){0};
    reader->skipped_ticks = false;
}

static bool is_full(const hws_sim_file *reader, unsigned spare_slots)
{
    return reader->written - reader->returned + spare_slots >= reader->slots;
}

/* From 11.37 the last slot is kept for the stop's sample. */
static long take_sample(const hws_sim *sim, hws_sim_file *reader, int64_t end_ns)
{
    if (is_full(reader, hws_sim_is_from(sim, 37, 17)))
        return -EBUSY;
    hws_sim_counts counts;
    hws_sim_take_counts(sim, reader, end_ns, &counts);
    write_sample(sim, reader, &counts);
    return 0;
}

long hws_sim_kinstr_setup(hws_sim *sim, kinstr_setup *setup)
{
    hws_sim_file reader = {.kind = SIM_KINSTR, .slots = KINSTR_SLOTS, .take_timed_sample = take_sample};
    if (setup->in.item_size != sizeof(kinstr_wish) || setup->in.item_count > MAX_WISHES ||
        !grant(sim, (const kinstr_wish *)(uintptr_t)setup->in.items, setup->in.item_count, &reader))
        return -EINVAL;
    reader.slot_size = list_size(sim, &reader) + block_positions(sim) * block_size(sim) +
                       sim->model.clock_domains * sizeof(uint64_t);
    setup->out.item_size = sizeof(kinstr_item);
    setup->out.mapping_size = (uint32_t)(reader.slots * reader.slot_size);
    hws_sim_change_readers(sim);
    return hws_sim_add_file(sim, &reader);
}

static long start(hws_sim *sim, hws_sim_file *reader, uint64_t tag)
{
    if (reader->is_started)
        return 0;
    if (is_full(reader, 0) && hws_sim_is_from(sim, 37, 17))
        return -EBUSY;
    hws_sim_change_readers(sim);
    hws_sim_restart_counts(sim, reader);
    reader->is_started = true;
    reader->tag = tag;
    if (reader->period_ns != 0)
        hws_sim_reschedule_kinstr(sim, hws_sim_now(sim));
    return 0;
}

static long stop(hws_sim *sim, hws_sim_file *reader, uint64_t tag)
{
    if (!reader->is_started)
        return -EINVAL;
    hws_sim_change_readers(sim);
    reader->is_started = false;
    reader->tag = tag;
    hws_sim_counts counts;
    hws_sim_take_counts(sim, reader, hws_sim_now(sim), &counts);
    if (reader->period_ns != 0)
        hws_sim_reschedule_kinstr(sim, hws_sim_now(sim));
    if (!is_full(reader, 0))
        write_sample(sim, reader, &counts);
    return 0;
}

static long obey(hws_sim *sim, hws_sim_file *reader, const kinstr_command *command)
{
    switch (command->command) {
    case KINSTR_START:
        return start(sim, reader, command->tag);
    case KINSTR_STOP:
        return stop(sim, reader, command->tag);
    case KINSTR_SAMPLE_NOW:
        if (!reader->is_started || reader->period_ns != 0)
            return -EINVAL;
        reader->tag = command->tag;
        return take_sample(sim, reader, hws_sim_now(sim));
    case KINSTR_DISCARD:
        reader->returned = reader->fetched == reader->returned ? reader->written : reader->returned;
        reader->fetched = reader->written;
        return 0;
    default:
        return -EINVAL;
    }
}

long hws_sim_kinstr_request(hws_sim *sim, hws_sim_file *reader, uint32_t request, void *argument)
{
    kinstr_access oldest = {reader->returned, reader->returned % reader->slots * reader->slot_size};
    bool holds_one = reader->fetched != reader->returned;
    if (request == KINSTR_COMMAND)
        return obey(sim, reader, argument);
    if (request == KINSTR_GET && holds_one)
        return -EBUSY;
    if (request == KINSTR_GET && reader->fetched != reader->written) {
        *(kinstr_access *)argument = oldest;
        reader->fetched++;
        return 0;
    }
    if (request == KINSTR_PUT && holds_one && memcmp(argument, &oldest, sizeof oldest) == 0) {
        reader->returned = reader->fetched;
        return 0;
    }
    return -EINVAL;
}
