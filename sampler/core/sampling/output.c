/* What a source reports beside its samples: events, missing counters and the state of the target. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/sampling/sampler.h"

void hws_add_event(hws_output *output, const hws_event *event)
{
    hws_event signed_event = *event;
    signed_event.source = output->source != NULL ? output->source->name : "";
    pthread_mutex_lock(&output->sampler->lock);
    hws_event_queue_add(&output->sampler->events, &signed_event);
    pthread_mutex_unlock(&output->sampler->lock);
}

void hws_count_lost_events(hws_output *output, int64_t events)
{
    pthread_mutex_lock(&output->sampler->lock);
    output->sampler->events.lost += events;
    pthread_mutex_unlock(&output->sampler->lock);
}

void hws_add_marker(hws_output *output, int64_t time_ns, const char *text)
{
    hws_add_event(
        output, &(hws_event){.kind = HWS_EVENT_MARKER, .start_ns = time_ns, .end_ns = time_ns, .name = text});
}

static void add_statement(hws_output *output, hws_event_kind kind, const char *name, const char *detail)
{
    const hws_os *os = output->sampler->os;
    int64_t now = os->now(os, CLOCK_BOOTTIME);
    hws_add_event(output,
                  &(hws_event){.kind = kind, .start_ns = now, .end_ns = now, .name = name, .detail = detail});
}

void hws_add_note(hws_output *output, const char *cause, const char *remedy)
{
    add_statement(output, HWS_EVENT_NOTE, cause, remedy);
}

void hws_add_condition(hws_output *output, const char *key, const char *value)
{
    add_statement(output, HWS_EVENT_CONDITION, key, value);
}

void hws_leave_out(hws_output *output, const char *counter, const hws_error *why)
{
    hws_choice *choice = hws_selection_find(&output->sampler->selection, counter);
    if (choice != NULL)
        hws_choice_drop(choice, why);
}

bool hws_is_asked_for(const hws_output *output, const char *prefix)
{
    const hws_selection *selection = &output->sampler->selection;
    for (size_t at = 0; at < selection->count; at++)
        if ((selection->choices[at]->required || selection->choices[at]->preferred) &&
            strncmp(selection->choices[at]->kept.counter.name, prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

hws_status hws_add_environment(hws_output *output, const char *key, const char *value, hws_error *error)
{
    hws_sampler *sampler = output->sampler;
    size_t count = sampler->environment_count;
    char **grown = realloc(sampler->environment, (count + 2) * sizeof *grown);
    if (grown == NULL)
        return hws_fail_memory(error);
    sampler->environment = grown;
    grown[count + 1] = NULL;
    if (asprintf(&grown[count], "%s=%s", key, value) < 0) {
        grown[count] = NULL;
        return hws_fail_memory(error);
    }
    sampler->environment_count++;
    return HWS_OK;
}

int hws_stop_fd(const hws_output *output)
{
    return output->sampler->stop_fd;
}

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
