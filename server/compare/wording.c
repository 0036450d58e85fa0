#include "compare/wording.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void word_row(const cJSON *series, comparison_row *out)
{
    const char *unit = json_text(series, "unit", "");
    *out = (comparison_row){.cells = {json_text(series, "name", ""), out->base.text, out->new.text,
                                      out->change, out->interval, json_text(series, "verdict", "")},
                            .base = quantity(json_number(series, "base"), unit),
                            .new = quantity(json_number(series, "new"), unit),
                            .change = "from 0",
                            .interval = "-"};
    if (!isnan(json_number(series, "change_percent")))
        snprintf(out->change, sizeof out->change, "%+.1f%%", json_number(series, "change_percent"));
    if (!isnan(json_number(series, "low") + json_number(series, "high")))
        snprintf(out->interval, sizeof out->interval, "%+.1f%% to %+.1f%%", json_number(series, "low"),
                 json_number(series, "high"));
}

static void word_side(const cJSON *side, text *out)
{
    int runs = cJSON_GetArraySize(json_get(side, "sessions"));
    text_printf(out, "%s (%d run%s)", json_text(side, "label", ""), runs, runs == 1 ? "" : "s");
}

void word_title(const cJSON *comparison, text *out)
{
    const char *per = json_text(comparison, "per", "");
    text_add(out, "Base ");
    word_side(json_get(comparison, "base"), out);
    text_add(out, ", new ");
    word_side(json_get(comparison, "new"), out);
    text_printf(out, "; counts %s %s", strcmp(per, "total") == 0 ? "in" : "per",
                json_text(comparison, "span", per));
    for (const char *const *key = (const char *[]){"scene", "from", "to", NULL}; *key != NULL; key++)
        if (json_text(comparison, *key, NULL) != NULL)
            text_printf(out, ", %s \"%s\"", *key, json_text(comparison, *key, ""));
    text_add(out, json_flag(comparison, "simulated") ? " (SIMULATED)" : "");
}

static void word_names(const cJSON *names, const char *title, text *out)
{
    enum { MOST_NAMES = 8 };
    int count = cJSON_GetArraySize(names);
    for (int at = 0; at < count && at < MOST_NAMES; at++)
        text_printf(out, "%s%s", at == 0 ? title : ", ", json_text(cJSON_GetArrayItem(names, at), NULL, ""));
    if (count > MOST_NAMES)
        text_printf(out, " and %d more", count - MOST_NAMES);
}

void word_notes(const cJSON *comparison, void (*line)(void *arg, const char *words), void *arg)
{
    static const char *const lists[][2] = {{"only_base", "Only in base: "},
                                           {"only_new", "Only in new: "},
                                           {"not_measured", "Not measured on both sides: "}};
    text words = {0};
    const cJSON *warning;
    cJSON_ArrayForEach (warning, json_get(comparison, "warnings")) {
        text_printf(&words, "Warning: %s", json_text(warning, NULL, ""));
        line(arg, text_string(&words));
        words.length = 0;
    }
    for (size_t at = 0; at < sizeof lists / sizeof *lists; at++) {
        word_names(json_get(comparison, lists[at][0]), lists[at][1], &words);
        if (words.length > 0)
            line(arg, text_string(&words));
        words.length = 0;
    }
    text_finish(&words);
    line(arg,
         json_text(comparison, "method", "Noise is unknown: it takes two runs a side, and five are better."));
}
