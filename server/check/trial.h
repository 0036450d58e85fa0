/* One measurement for a check, made as any other is but sampled by hand. */
#ifndef CHECK_TRIAL_H
#define CHECK_TRIAL_H

#include "check/subject.h"

typedef struct trial {
    check_subject *subject;
    const char *name;
    hws_sampler *sampler;
    unsigned samples;
    double display_hz; /* 0 until a source states it. */
    bool is_charging;
    bool is_throttled;
    hws_error last_note; /* What the library last said was missing. */
} trial;

/* `pid` is the target, or 0 for none. `name` names its steps, and must outlast it. Close it either way. */
bool trial_open(trial *self, check_subject *subject, const char *name, const char *counters, int pid,
                hws_error *error);
bool trial_start(trial *self, hws_error *error);
void trial_sample(trial *self);
/* In the last sample: a count's amount, or a level. NaN if it was not measured. */
double trial_value(const trial *self, const char *series);
/* Fails the check for a value that the library offered and then did not give. */
void trial_blame_silence(const trial *self, check_result *result);
void trial_close(trial *self);

/* Whether the counter can be had. `unit` may be NULL. */
bool trial_offers(const check_subject *subject, const char *counter, char unit[16], hws_error *error);

#endif
