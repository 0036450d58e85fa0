/* A comparison as GitHub-flavoured Markdown. */
#include <ctype.h>
#include <string.h>

#include "compare/compare.h"
#include "compare/wording.h"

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
