#include "diagnosis/settings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "hwscope/catalog.h"
#include "support/quantity.h"

static bool find_threshold(const char *name, threshold_id *id, problem *why)
{
    hws_suggestions nearest = {.input = name};
    for (*id = 0; *id < THRESHOLDS; (*id)++) {
        if (hws_name_matches(thresholds[*id].name, name))
            return true;
        hws_suggestions_consider(&nearest, thresholds[*id].name);
    }
    char names[HWS_TEXT_SIZE];
    char hint[sizeof why->hint];
    hws_suggestions_text(&nearest, names, sizeof names);
    snprintf(hint, sizeof hint, "%s`hwscope diagnose ID --thresholds` lists them", names);
    return refuse(why, PROBLEM_INVALID, hint, "there is no threshold \"%s\"", name);
}

static bool read_pair(const char *pair, diagnosis_settings *out, problem *why)
{
    static const char example[] = "write them as target_fps=30,overdraw=2.5";
    char name[64];
    int used = 0;
    if (sscanf(pair, " %63[^=: ] %*1[=:] %n", name, &used) != 1 || used == 0 ||
        strspn(pair + used, "0123456789.+") == 0)
        return refuse(why, PROBLEM_INVALID, example, "\"%s\" is not a threshold's name and a number", pair);
    threshold_id id;
    if (!find_threshold(name, &id, why))
        return false;
    double value = typed_quantity(pair + used, thresholds[id].unit);
    if (!isfinite(value) || value < 0 || (id == TARGET_FPS && value == 0))
        return refuse(why, PROBLEM_INVALID, example, "\"%s\" is no value for %s", pair, thresholds[id].name);
    out->value[id] = value;
    out->origin[id] = value != out->standard[id] ? "your own setting" : thresholds[id].origin;
    out->target_is_given |= id == TARGET_FPS;
    return true;
}

bool diagnosis_settings_read(const char *typed, double display_hz, diagnosis_settings *out, problem *why)
{
    out->target_is_given = false;
    for (size_t id = 0; id < THRESHOLDS; id++) {
        out->value[id] = out->standard[id] =
            id == TARGET_FPS && display_hz > 0 ? display_hz : thresholds[id].standard;
        out->origin[id] = thresholds[id].origin;
    }
    while (typed != NULL && *(typed += strspn(typed, ",; \t\r\n")) != '\0') {
        char pair[128];
        size_t length = strcspn(typed, ",;\r\n");
        snprintf(pair, sizeof pair, "%.*s", (int)(length < sizeof pair ? length : sizeof pair), typed);
        typed += length;
        if (!read_pair(pair, out, why))
            return false;
    }
    return true;
}

void diagnosis_settings_take_own_cap(diagnosis_settings *self, double fps)
{
    self->value[TARGET_FPS] = self->standard[TARGET_FPS] = fps;
    self->origin[TARGET_FPS] = "the rate that the program holds with nothing saturated";
}
