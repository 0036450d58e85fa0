#include "check/trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void take_event(void *arg, const hws_event *event)
{
    trial *self = arg;
    self->is_throttled |=
        event->kind == HWS_EVENT_MARKER && event->marker_kind == HWS_MARKER_THROTTLING_BEGAN;
    if (event->kind == HWS_EVENT_NOTE) {
        CHECK_SAY(self->last_note.cause, "%s", event->name);
        CHECK_SAY(self->last_note.remedy, "%s", event->detail);
    } else if (event->kind == HWS_EVENT_CONDITION && strcmp(event->name, "display_hz") == 0) {
        self->display_hz = strtod(event->detail, NULL);
    } else if (event->kind == HWS_EVENT_CONDITION && strcmp(event->name, "charging") == 0) {
        self->is_charging = strcmp(event->detail, "yes") == 0;
    }
}

bool trial_open(trial *self, check_subject *subject, const char *name, const char *counters, int pid,
                hws_error *error)
{
    *self = (trial){subject, name};
    subject_step(subject, "%s: open", name);
    hws_sampler_options options = {.size = sizeof options, .counters = counters, .no_inherit = pid != 0};
    if (pid != 0)
        options.target = (hws_target){HWS_TARGET_PROCESS, pid};
    return hws_sampler_open(subject->context, &options, &self->sampler, error) == HWS_OK;
}

bool trial_start(trial *self, hws_error *error)
{
    subject_step(self->subject, "%s: start", self->name);
    return hws_sampler_start(self->sampler, error) == HWS_OK;
}

void trial_sample(trial *self)
{
    subject_step(self->subject, "%s: sample %u", self->name, ++self->samples);
    hws_sampler_sample(self->sampler, NULL);
    hws_sampler_drain(self->sampler, &(hws_sink){.self = self, .event = take_event});
}

double trial_value(const trial *self, const char *series)
{
    double value;
    return hws_sampler_value(self->sampler, hws_counter_id(series), &value) == HWS_OK ? value : NAN;
}

void trial_blame_silence(const trial *self, check_result *result)
{
    check_fail(result,
               *self->last_note.cause != '\0' ? self->last_note.cause : "it is offered, but gave no value");
}

void trial_close(trial *self)
{
    subject_step(self->subject, "%s: close", self->name);
    hws_sampler_close(self->sampler);
}

typedef struct {
    hws_error *error;
    char unit[16];
} offer;

static void take_offer(void *arg, const hws_counter *counter)
{
    offer *found = arg;
    found->error->status = counter->status;
    CHECK_SAY(found->unit, "%s", counter->unit != NULL ? counter->unit : "");
    CHECK_SAY(found->error->cause, "%s", counter->reason != NULL ? counter->reason : "");
    CHECK_SAY(found->error->remedy, "%s", counter->remedy != NULL ? counter->remedy : "");
}

bool trial_offers(const check_subject *subject, const char *counter, char unit[16], hws_error *error)
{
    offer found = {error};
    *error = (hws_error){0};
    hws_find_counters(subject->context, NULL, counter, take_offer, &found, error);
    if (unit != NULL)
        memcpy(unit, found.unit, sizeof found.unit);
    return error->status == HWS_OK;
}
