/* The thresholds that one diagnosis uses. */
#ifndef DIAGNOSIS_SETTINGS_H
#define DIAGNOSIS_SETTINGS_H

#include "diagnosis/rules.h"
#include "support/json.h"

typedef struct diagnosis_settings {
    double standard[THRESHOLDS];
    double value[THRESHOLDS];
} diagnosis_settings;

/* `typed` is NULL or NAME=NUMBER pairs. `display_hz` is NaN if it is not known. */
bool diagnosis_settings_read(const char *typed, double display_hz, diagnosis_settings *out, problem *why);
const char *threshold_origin(const diagnosis_settings *used, threshold_id id);
void add_thresholds(const diagnosis_settings *used, cJSON *list);

#endif
