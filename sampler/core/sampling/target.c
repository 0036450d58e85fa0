/* The state of a sampler's target. */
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

void hws_set_target_ended(hws_output *output)
{
    __atomic_store_n(&output->sampler->target_ended, true, __ATOMIC_RELEASE);
}

void hws_sampler_command_began(hws_sampler *sampler)
{
    __atomic_store_n(&sampler->command_began_ns, sampler->os->now(sampler->os, CLOCK_BOOTTIME),
                     __ATOMIC_RELEASE);
}

void hws_sampler_command_ended(hws_sampler *sampler)
{
    __atomic_store_n(&sampler->command_ended_ns, sampler->os->now(sampler->os, CLOCK_BOOTTIME),
                     __ATOMIC_RELEASE);
}

void hws_command_times(const hws_output *output, int64_t *began_ns, int64_t *ended_ns)
{
    *ended_ns = __atomic_load_n(&output->sampler->command_ended_ns, __ATOMIC_ACQUIRE);
    *began_ns = __atomic_load_n(&output->sampler->command_began_ns, __ATOMIC_ACQUIRE);
}
