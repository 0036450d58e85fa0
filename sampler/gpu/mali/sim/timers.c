/* The timers of periodic readers. Their ticks fall on multiples of the period, as the real driver's do. */
#include "gpu/mali/sim/driver.h"

enum { SHORTEST_PERIOD_NS = 100000 };

static int64_t tick_after(int64_t time_ns, int64_t period_ns)
{
    return (time_ns / period_ns + 1) * period_ns;
}

static bool is_timed(const hws_sim_file *file, hws_sim_kind kind)
{
    return file != NULL && file->kind == kind && file->is_started && file->period_ns != 0;
}

void hws_sim_set_period(const hws_sim *sim, hws_sim_file *reader, uint32_t period_ns)
{
    reader->period_ns = period_ns != 0 && period_ns < SHORTEST_PERIOD_NS ? SHORTEST_PERIOD_NS : period_ns;
    if (period_ns != 0 && reader->kind == SIM_VINSTR)
        reader->due_ns = tick_after(hws_sim_now(sim), reader->period_ns);
}

/* The driver takes every overdue reader for one that has just had its sample. But a reader is due a whole
 * number of periods after its own start, and then waits for the shared timer: whoever reschedules meanwhile
 * costs it that sample. */
void hws_sim_reschedule_kinstr(hws_sim *sim, int64_t now_ns)
{
    int64_t shortest_ns = INT64_MAX;
    for (int at = 0; at < SIM_MAX_FILES; at++) {
        hws_sim_file *reader = sim->files[at];
        if (!is_timed(reader, SIM_KINSTR))
            continue;
        shortest_ns = reader->period_ns < shortest_ns ? reader->period_ns : shortest_ns;
        if (reader->due_ns < now_ns)
            reader->due_ns =
                reader->due_ns + reader->period_ns > now_ns ? reader->due_ns + reader->period_ns : now_ns + 1;
    }
    sim->kinstr_tick_ns = shortest_ns != INT64_MAX ? tick_after(now_ns, shortest_ns) : 0;
}

/* The earliest tick of any timer, or INT64_MAX. */
static int64_t next_tick(const hws_sim *sim)
{
    int64_t tick_ns = sim->kinstr_tick_ns != 0 ? sim->kinstr_tick_ns : INT64_MAX;
    for (int at = 0; at < SIM_MAX_FILES; at++)
        if (is_timed(sim->files[at], SIM_VINSTR) && sim->files[at]->due_ns < tick_ns)
            tick_ns = sim->files[at]->due_ns;
    return tick_ns;
}

void hws_sim_run_timers(hws_sim *sim)
{
    for (int64_t tick_ns; (tick_ns = next_tick(sim)) != INT64_MAX && tick_ns <= hws_sim_now(sim);) {
        bool is_kinstr = tick_ns == sim->kinstr_tick_ns;
        for (int at = 0; at < SIM_MAX_FILES; at++) {
            hws_sim_file *reader = sim->files[at];
            if (!is_timed(reader, is_kinstr ? SIM_KINSTR : SIM_VINSTR) || reader->due_ns > tick_ns)
                continue;
            reader->skipped_ticks = reader->take_timed_sample(sim, reader, tick_ns) < 0;
            if (!is_kinstr)
                reader->due_ns += reader->period_ns;
        }
        if (is_kinstr)
            hws_sim_reschedule_kinstr(sim, tick_ns + 1);
    }
}
