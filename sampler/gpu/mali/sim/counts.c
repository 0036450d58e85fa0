/* What the simulated readers count. */
#include "gpu/mali/sim/driver.h"

enum { HEADER_VALUES = 4, HEADER_MASK = 2 };

static bool is_enabled(const hws_sim_file *reader, unsigned type, unsigned index)
{
    return (reader->enabled[type][index / 64] >> index % 64 & 1) != 0;
}

/* Fractions are carried over, so that rare events are counted however short the samples are. */
static void add_game(const hws_sim *sim, hws_sim_file *reader, int64_t end_ns, bool is_wiped)
{
    hws_sim_counts *out = &reader->kept;
    double amounts[GAME_AMOUNTS];
    hws_game_play(&sim->game, out->end_ns - sim->start_ns, end_ns - sim->start_ns, amounts);
    out->cycles[0] += (uint64_t)(amounts[GAME_ACTIVE] * 1.005); /* This clock stops while the GPU is off. */
    out->cycles[1] += (uint64_t)amounts[GAME_CLOCK];
    for (size_t at = 0; !is_wiped && at < sim->game.counter_count; at++) {
        const hws_game_counter *counter = &sim->game.counters[at];
        const hws_mali_raw *raw = &counter->raw;
        if (!is_enabled(reader, raw->block, raw->index))
            continue;
        double exact = reader->fractions[at] + amounts[counter->amount] * counter->factor /
                                                   (sim->instances[raw->block] << raw->shift);
        int64_t whole = (int64_t)exact;
        reader->fractions[at] = exact - (double)whole;
        out->values[raw->block][raw->index] += (uint64_t)whole;
    }
}

/* One dump of the hardware serves every reader. A wiped one keeps only its cycles. */
static void dump_hardware(const hws_sim *sim, int64_t end_ns, bool is_wiped)
{
    for (int at = 0; at < SIM_MAX_FILES; at++) {
        hws_sim_file *reader = sim->files[at];
        if (reader == NULL || !reader->is_started || end_ns < reader->kept.end_ns)
            continue;
        for (unsigned type = 0; !is_wiped && reader->counted != 0 && type < HWS_MALI_BLOCK_TYPES; type++)
            for (unsigned index = HEADER_VALUES; index < SIM_MAX_VALUES; index++)
                reader->kept.values[type][index] += is_enabled(reader, type, index) ? reader->counted : 0;
        if (sim->model.plays)
            add_game(sim, reader, end_ns, is_wiped);
        reader->kept.end_ns = end_ns;
        reader->counted = 0;
    }
}

void hws_sim_take_counts(const hws_sim *sim, hws_sim_file *reader, int64_t end_ns, hws_sim_counts *out)
{
    dump_hardware(sim, end_ns, false);
    *out = reader->kept;
    for (unsigned type = 0; type < HWS_MALI_BLOCK_TYPES; type++)
        for (unsigned quad = 0; quad < SIM_MAX_VALUES / 4; quad++)
            out->values[type][HEADER_MASK] |=
                (uint64_t)((reader->enabled[type][quad / 16] >> quad % 16 * 4 & 15) != 0) << quad;
    reader->kept = (hws_sim_counts){.start_ns = out->end_ns, .end_ns = out->end_ns};
}

void hws_sim_restart_counts(const hws_sim *sim, hws_sim_file *reader)
{
    int64_t now_ns = hws_sim_now(sim);
    dump_hardware(sim, now_ns, false);
    reader->kept = (hws_sim_counts){.start_ns = now_ns, .end_ns = now_ns};
    reader->counted = 0;
}

void hws_sim_change_readers(const hws_sim *sim)
{
    dump_hardware(sim, hws_sim_now(sim), hws_kbase_wipes_counts(sim->model.version));
}
