/* The state of a sampler's target. */
#include "core/sampling/target.h"

#include <time.h>

#include "core/sampling/sampler.h"

int hws_target_pid(const hws_output *output)
{
    return __atomic_load_n(&output->sampler->target_pid, __ATOMIC_ACQUIRE);
}

void hws_set_target_pid(hws_output *output, int pid)
{
    __atomic_store_n(&output->sampler->target_pid, pid, __ATOMIC_RELEASE);
}

struct hws_target_set **hws_target_set_of(const hws_output *output)
{
    return &output->sampler->target_set;
}

void hws_set_target_found(hws_output *output)
{
    __atomic_store_n(&output->sampler->target_found, true, __ATOMIC_RELEASE);
}

bool hws_sampler_found_target(const hws_sampler *sampler)
{
    return sampler->options.target.kind != HWS_TARGET_APP ||
           __atomic_load_n(&sampler->target_found, __ATOMIC_ACQUIRE);
}

void hws_set_target_ended(hws_output *output)
{
    hws_sampler *sampler = output->sampler;
    __atomic_store_n(&sampler->target_ended, true, __ATOMIC_RELEASE);
    /* Samples of nothing would thin out every rate. A command's launcher stops the sampler itself. */
    if (sampler->options.target.kind == HWS_TARGET_PROCESS && sampler->options.interval_ns != 0)
        hws_gate_open(&sampler->stop_asked);
}

void hws_sampler_command_began(hws_sampler *sampler)
{
    __atomic_store_n(&sampler->command_began_ns, sampler->os->now(sampler->os, CLOCK_BOOTTIME),
                     __ATOMIC_RELEASE);
}

void hws_sampler_command_ended(hws_sampler *sampler)
{
    hws_sampler_command_ended_at(sampler, sampler->os->now(sampler->os, CLOCK_BOOTTIME));
}

void hws_sampler_command_ended_at(hws_sampler *sampler, int64_t time_ns)
{
    __atomic_store_n(&sampler->command_ended_ns, time_ns, __ATOMIC_RELEASE);
}

void hws_command_times(const hws_output *output, int64_t *began_ns, int64_t *ended_ns)
{
    *ended_ns = __atomic_load_n(&output->sampler->command_ended_ns, __ATOMIC_ACQUIRE);
    *began_ns = __atomic_load_n(&output->sampler->command_began_ns, __ATOMIC_ACQUIRE);
}
