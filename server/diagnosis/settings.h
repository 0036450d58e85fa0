/* The thresholds that one diagnosis uses. */
#ifndef DIAGNOSIS_SETTINGS_H
#define DIAGNOSIS_SETTINGS_H

#include "diagnosis/rules.h"
#include "support/problem.h"

typedef struct diagnosis_settings {
    double standard[THRESHOLDS];
    double value[THRESHOLDS];
    const char *origin[THRESHOLDS];
    bool target_is_given;
} diagnosis_settings;

/* `typed` is NULL or NAME=NUMBER pairs. `display_hz` is NaN if it is not known. */
bool diagnosis_settings_read(const char *typed, double display_hz, diagnosis_settings *out, problem *why);
/* Makes the rate at which a program caps itself the target. */
void diagnosis_settings_take_own_cap(diagnosis_settings *self, double fps);

#endif
