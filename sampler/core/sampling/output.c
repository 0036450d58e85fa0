/* What a source reports beside its samples: records, events, losses and missing counters. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/sampling/record_ring.h"
#include "core/sampling/sampler.h"

hws_status hws_add_record_ring(hws_output *output, const hws_record_plan *plan, hws_record_ring **out,
                               hws_error *error)
{
    if ((*out = hws_record_ring_new(plan, output->source->name)) == NULL)
        return hws_fail_memory(error);
    pthread_mutex_lock(&output->sampler->lock);
    (*out)->next = output->sampler->record_rings;
    output->sampler->record_rings = *out;
    pthread_mutex_unlock(&output->sampler->lock);
    return HWS_OK;
}

void hws_add_event(hws_output *output, const hws_event *event)
{
    hws_event signed_event = *event;
    signed_event.source = output->source != NULL ? output->source->name : "";
    pthread_mutex_lock(&output->sampler->lock);
    bool kept = hws_event_queue_add(&output->sampler->events, &signed_event);
    pthread_mutex_unlock(&output->sampler->lock);
    if (!kept)
        hws_count_loss(output, event->kind == HWS_EVENT_MARKER ? HWS_LOST_MARKERS : HWS_LOST_OTHER, 1);
}

void hws_count_loss(hws_output *output, hws_loss_kind kind, int64_t count)
{
    __atomic_fetch_add(&output->sampler->lost.of[kind], count, __ATOMIC_RELAXED);
}

void hws_add_own_marker(hws_output *output, hws_marker_kind kind, int64_t time_ns, const char *text)
{
    hws_add_event(output, &(hws_event){.kind = HWS_EVENT_MARKER,
                                       .start_ns = time_ns,
                                       .end_ns = time_ns,
                                       .name = text,
                                       .marker_kind = kind});
}

const char *hws_marker_kind_name(hws_marker_kind kind)
{
    static const char *const names[HWS_MARKER_KINDS] = {[HWS_MARKER_THROTTLING_BEGAN] = "throttling_began",
                                                        [HWS_MARKER_THROTTLING_ENDED] = "throttling_ended",
                                                        [HWS_MARKER_TARGET_STARTED] = "target_started",
                                                        [HWS_MARKER_TARGET_EXITED] = "target_exited"};
    return (unsigned)kind < HWS_MARKER_KINDS ? names[kind] : NULL;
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
