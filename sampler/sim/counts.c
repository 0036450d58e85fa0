/* What a simulated reader counts, and its timer. */
#include <string.h>

#include "sim/driver.h"

enum { HEADER_VALUES = 4, HEADER_MASK = 2, SHORTEST_PERIOD_NS = 100000 };

static bool is_enabled(const hws_sim_file *reader, unsigned type, unsigned index)
{
    return (reader->enabled[type][index / 64] >> index % 64 & 1) != 0;
}

/* Fractions are carried over, so that rare events are counted however short the samples are. */
static void add_game(const hws_sim *sim, hws_sim_file *reader, hws_sim_counts *out)
{
    double amounts[GAME_AMOUNTS];
    hws_game_play(&sim->game, out->start_ns - sim->start_ns, out->end_ns - sim->start_ns, amounts);
    out->cycles[0] = (uint64_t)(amounts[GAME_ACTIVE] * 1.005); /* This clock stops while the GPU is off. */
    out->cycles[1] = (uint64_t)amounts[GAME_CLOCK];
    for (size_t at = 0; at < sim->game.counter_count; at++) {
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

void hws_sim_take_counts(const hws_sim *sim, hws_sim_file *reader, int64_t end_ns, hws_sim_counts *out)
{
    *out = (hws_sim_counts){.start_ns = reader->since_ns, .end_ns = end_ns};
    for (unsigned type = 0; type < HWS_MALI_BLOCK_TYPES; type++) {
        uint64_t *values = out->values[type];
        for (unsigned quad = 0; quad < SIM_MAX_VALUES / 4; quad++)
            values[HEADER_MASK] |= (uint64_t)((reader->enabled[type][quad / 16] >> quad % 16 * 4 & 15) != 0)
                                   << quad;
        for (unsigned index = HEADER_VALUES; reader->counted != 0 && index < SIM_MAX_VALUES; index++)
            values[index] = is_enabled(reader, type, index) ? reader->counted : 0;
    }
    if (sim->model.plays)
        add_game(sim, reader, out);
    reader->since_ns = end_ns;
    reader->counted = 0;
}

void hws_sim_restart_counts(const hws_sim *sim, hws_sim_file *reader)
{
    reader->since_ns = hws_sim_now(sim);
    reader->counted = 0;
}

/* The real driver's ticks fall on multiples of the period too. */
static int64_t tick_after(const hws_sim_file *reader, int64_t time_ns)
{
    return (time_ns / reader->period_ns + 1) * reader->period_ns;
}

void hws_sim_set_timer(const hws_sim *sim, hws_sim_file *reader, uint32_t period_ns)
{
    reader->period_ns = period_ns != 0 && period_ns < SHORTEST_PERIOD_NS ? SHORTEST_PERIOD_NS : period_ns;
    if (period_ns != 0)
        reader->tick_ns = tick_after(reader, hws_sim_now(sim));
}

void hws_sim_run_timer(const hws_sim *sim, hws_sim_file *reader)
{
    if (reader->period_ns == 0 || !reader->is_started)
        return;
    for (int64_t now = hws_sim_now(sim); reader->tick_ns <= now;) {
        long result = reader->kind == SIM_VINSTR ? hws_sim_vinstr_sample(sim, reader, reader->tick_ns, true)
                                                 : hws_sim_kinstr_sample(sim, reader, reader->tick_ns);
        reader->skipped_ticks = result < 0;
        reader->tick_ns = tick_after(reader, result < 0 ? now : reader->tick_ns);
    }
}
