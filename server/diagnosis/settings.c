#include "diagnosis/settings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    char number[64];
    char unit[16] = "";
    int used = 0;
    if (sscanf(pair, " %63[^=: ] %*1[=:] %63[0-9.eE+] %n", name, number, &used) != 2 ||
        strlen(pair + used) >= sizeof unit)
        return refuse(why, PROBLEM_INVALID, example, "\"%s\" is not a threshold's name and a number", pair);
    sscanf(pair + used, "%15s", unit);
    threshold_id id;
    if (!find_threshold(name, &id, why))
        return false;
    char *end;
    out->value[id] = strtod(number, &end) * unit_factor(unit, thresholds[id].unit);
    if (*end != '\0' || !isfinite(out->value[id]) || (id == TARGET_FPS && out->value[id] == 0))
        return refuse(why, PROBLEM_INVALID, example, "\"%s\" is no value for %s", pair, thresholds[id].name);
    return true;
}

bool diagnosis_settings_read(const char *typed, double display_hz, diagnosis_settings *out, problem *why)
{
    for (size_t id = 0; id < THRESHOLDS; id++)
        out->value[id] = out->standard[id] =
            id == TARGET_FPS && display_hz > 0 ? display_hz : thresholds[id].standard;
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

const char *threshold_origin(const diagnosis_settings *used, threshold_id id)
{
    return used->value[id] != used->standard[id] ? "your own setting" : thresholds[id].origin;
}

void add_thresholds(const diagnosis_settings *used, cJSON *list)
{
    for (threshold_id id = 0; id < THRESHOLDS; id++) {
        cJSON *entry = json_add_object(list, NULL);
        json_add_text(entry, "name", thresholds[id].name);
        json_add_number(entry, "value", used->value[id]);
        json_add_number(entry, "default", used->standard[id]);
        json_add_text(entry, "unit", thresholds[id].unit);
        json_add_text(entry, "origin", threshold_origin(used, id));
    }
}
