#include "stacks/cycles.h"

int64_t hws_time_of_cycles(hws_cycle_times *times, const hws_tapped_record *record, int64_t cycles,
                           int64_t period_ns)
{
    int cpu = record->cpu;
    const hws_tap_total *now = &times->now[cpu];
    hws_tap_total *before = &times->before[cpu];
    if (now->count > before->count && now->running_ns > before->running_ns) {
        times->ns_per_cycle[cpu] =
            (double)(now->running_ns - before->running_ns) / (double)(now->count - before->count);
        *before = *now;
    }
    int64_t since_ns = record->time_ns - times->sampled_ns[cpu];
    times->sampled_ns[cpu] = record->time_ns;
    int64_t time_ns =
        times->ns_per_cycle[cpu] > 0 ? (int64_t)((double)cycles * times->ns_per_cycle[cpu]) : period_ns;
    return time_ns < since_ns ? time_ns : since_ns;
}
