/* The former calls, until their callers have moved. */
#include "compare/compare.h"
#include "compare/json.h"
/* A comparison's document in words, the same on a terminal and in Markdown. */
#ifndef OLD_H
#define OLD_H

#include "support/json.h"
#include "support/quantity.h"

enum { COMPARISON_COLUMNS = 6 };

#define COMPARISON_HEADING "series|base|new|change|95% interval|verdict"

/* One of `series` under that heading. */
typedef struct comparison_row {
    const char *cells[COMPARISON_COLUMNS];
    quantity_words base, new;
    char change[32];
    char interval[64];
} comparison_row;

static void word_row(const cJSON *series, comparison_row *out);

/* "before (5 runs) against after (5 runs), per second" */
static void word_title(const cJSON *comparison, text *out);

/* Calls `line` for each warning, each list of series that were left out, and the method. */
static void word_notes(const cJSON *comparison, void (*line)(void *arg, const char *words), void *arg);

#endif

#include <math.h>
#include <stdio.h>
#include <string.h>

static void word_row(const cJSON *series, comparison_row *out)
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

static void word_title(const cJSON *comparison, text *out)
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

static void word_notes(const cJSON *comparison, void (*line)(void *arg, const char *words), void *arg)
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
/* A comparison as GitHub-flavoured Markdown. */
#include <ctype.h>
#include <string.h>

#include "compare/compare.h"

/* Users' text stays text: no markup, links, mentions or new table cells. */
static void write_plain(text *out, const char *words)
{
    for (const char *at = words; *at != '\0'; at++) {
        bool is_control = (unsigned char)*at < ' ' || *at == 0x7F;
        if (strchr("\\`*_[]<>|&~#$!", *at) != NULL || strncmp(at, "://", 3) == 0)
            text_add(out, "\\");
        text_append(out, is_control ? " " : at, 1);
        if (*at == '@' && (at == words || !isalnum((unsigned char)at[-1])))
            text_add(out, "&#8203;");
    }
}

static void write_cells(text *out, const char *const *cells, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        text_add(out, "| ");
        write_plain(out, cells[at]);
        text_add(out, " ");
    }
    text_add(out, "|\n");
}

static void write_series(text *out, const cJSON *all)
{
    text_add(out, "\n|" COMPARISON_HEADING "|\n|:--|--:|--:|--:|--:|:--|\n");
    const cJSON *series;
    cJSON_ArrayForEach (series, all) {
        comparison_row row;
        word_row(series, &row);
        write_cells(out, row.cells, COMPARISON_COLUMNS);
    }
}

static void write_gate(text *out, const cJSON *gate)
{
    text_printf(out, "\n**Gate: %s**\n\n|rule|scene|result|reason|\n|:--|:--|:--|:--|\n",
                json_text(gate, "result", ""));
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(gate, "rules")) {
        const char *cells[] = {json_text(entry, "rule", ""), json_text(entry, "scene", "all"),
                               json_text(entry, "result", ""), json_text(entry, "reason", "")};
        write_cells(out, cells, sizeof cells / sizeof *cells);
    }
}

static void write_note(void *out, const char *words)
{
    text_add(out, "- ");
    write_plain(out, words);
    text_add(out, "\n");
}

void compare_write_markdown(const cJSON *comparison, text *out)
{
    text title = {0};
    word_title(comparison, &title);
    text_add(out, "### ");
    write_plain(out, text_string(&title));
    text_add(out, "\n");
    text_finish(&title);
    if (json_get(comparison, "gate") != NULL)
        write_gate(out, json_get(comparison, "gate"));
    write_series(out, json_get(comparison, "series"));
    const cJSON *scene;
    cJSON_ArrayForEach (scene, json_get(comparison, "scenes")) {
        text_add(out, "\n#### Scene ");
        write_plain(out, json_text(scene, "name", ""));
        text_add(out, "\n");
        write_series(out, json_get(scene, "series"));
    }
    text_add(out, "\n");
    word_notes(comparison, write_note, out);
}

cJSON *compare_sessions(store *sessions, const compare_query *query, problem *why)
{
    struct comparison *found = compare_runs(sessions, query, why);
    cJSON *document = found != NULL ? comparison_json(found, why) : NULL;
    comparison_free(found);
    return document;
}
