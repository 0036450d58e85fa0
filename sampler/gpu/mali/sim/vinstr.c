/* The simulated vinstr reader. */
#include <errno.h>
#include <string.h>

#include "gpu/mali/sim/driver.h"

enum { VALUES = HWS_MALI_DUMP_BLOCK_SIZE / sizeof(uint32_t) };

static long take_sample(const hws_sim *sim, hws_sim_file *reader, int64_t end_ns, bool is_periodic)
{
    if (reader->written - reader->returned == reader->slots)
        return -EBUSY;
    hws_sim_counts counts;
    hws_sim_take_counts(sim, reader, end_ns, &counts);
    uint32_t blocks[HWS_MALI_BLOCK_TYPES + 1][VALUES] = {{0}};
    for (unsigned type = 0; type < HWS_MALI_BLOCK_TYPES; type++)
        for (unsigned index = 0; index < VALUES; index++)
            blocks[type][index] =
                counts.values[type][index] < UINT32_MAX ? (uint32_t)counts.values[type][index] : UINT32_MAX;
    uint32_t slot = (uint32_t)(reader->written++ % reader->slots);
    unsigned char *dump = reader->ring + slot * reader->slot_size;
    for (unsigned at = 0; at < reader->slot_size / sizeof blocks[0]; at++)
        memcpy(dump + at * sizeof blocks[0],
               blocks[hws_mali_dump_block(&sim->model.config, sim->model.product->dump_version, at)],
               sizeof blocks[0]);
    reader->stamps[slot] = (vinstr_timed_sample){
        .sample = {(uint64_t)end_ns, is_periodic, slot},
        .cycles = {counts.cycles[0], sim->model.clock_domains > 1 ? counts.cycles[1] : 0},
    };
    return 0;
}

static long take_timed_sample(const hws_sim *sim, hws_sim_file *reader, int64_t end_ns)
{
    return take_sample(sim, reader, end_ns, true);
}

long hws_sim_vinstr_setup(hws_sim *sim, const vinstr_setup *setup)
{
    if (__builtin_popcount(setup->buffers) != 1 || setup->buffers > VINSTR_MAX_BUFFERS)
        return -EINVAL;
    if (sim->model.most_buffers != 0 && setup->buffers > sim->model.most_buffers)
        return -ENOMEM;
    hws_sim_file reader = {.kind = SIM_VINSTR,
                           .slots = setup->buffers,
                           .slot_size =
                               hws_mali_dump_size(&sim->model.config, sim->model.product->dump_version) +
                               sim->model.extra_blocks * HWS_MALI_DUMP_BLOCK_SIZE,
                           .is_started = true,
                           .take_timed_sample = take_timed_sample};
    const uint32_t masks[] = {setup->front_end, setup->tiler, setup->memory, setup->core};
    for (unsigned type = 0; type < HWS_MALI_BLOCK_TYPES; type++)
        for (unsigned index = 0; index < VALUES; index++)
            reader.enabled[type][0] |= (uint64_t)(masks[type] >> index / 4 & 1) << index;
    hws_sim_change_readers(sim);
    hws_sim_restart_counts(sim, &reader);
    return hws_sim_add_file(sim, &reader);
}

static long get(hws_sim_file *reader, void *out, size_t size)
{
    if (reader->fetched == reader->written)
        return -EAGAIN;
    if (reader->fetched != reader->returned)
        return -EBUSY;
    memcpy(out, &reader->stamps[reader->fetched++ % reader->slots], size);
    return 0;
}

static long put(hws_sim_file *reader, const vinstr_sample *sample)
{
    if (reader->fetched == reader->returned)
        return -EPERM;
    if (sample->buffer != reader->returned % reader->slots)
        return -EINVAL;
    reader->returned++;
    return 0;
}

static long answer(uint32_t *out, size_t value)
{
    *out = (uint32_t)value;
    return 0;
}

long hws_sim_vinstr_request(hws_sim *sim, hws_sim_file *reader, uint32_t request, void *argument)
{
    if ((request == VINSTR_GET_FEATURES || request == VINSTR_GET_WITH_CYCLES) && !hws_sim_is_from(sim, 27, 0))
        return -EINVAL;
    switch (request) {
    case VINSTR_GET_FEATURES:
        *(vinstr_features *)argument = (vinstr_features){1, (1U << sim->model.clock_domains) - 1};
        return 0;
    case VINSTR_GET_VERSION:
        return answer(argument, 1);
    case VINSTR_GET_LAYOUT:
        return answer(argument, sim->model.product->dump_version);
    case VINSTR_GET_SIZE:
        return answer(argument, reader->slot_size);
    case VINSTR_DUMP:
        return take_sample(sim, reader, hws_sim_now(sim), false);
    case VINSTR_CLEAR:
        hws_sim_restart_counts(sim, reader);
        return 0;
    case VINSTR_SET_INTERVAL:
        hws_sim_set_period(sim, reader, (uint32_t)(uintptr_t)argument);
        return 0;
    case VINSTR_GET:
        return get(reader, argument, sizeof(vinstr_sample));
    case VINSTR_GET_WITH_CYCLES:
        return get(reader, argument, sizeof(vinstr_timed_sample));
    case VINSTR_PUT:
        return put(reader, argument);
    default:
        return -EINVAL;
    }
}
