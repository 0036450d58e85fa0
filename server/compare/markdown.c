#include "compare/markdown.h"

#include <ctype.h>
#include <string.h>

#include "compare/gate.h"
#include "compare/wording.h"

/* Users' text stays text: no markup, links, mentions or new table cells. */
static void write_plain(text *out, const char *words)
{
    for (const char *at = words; *at != '\0'; at++) {
        size_t control = control_length(at);
        at += control > 1 ? control - 1 : 0;
        if (strchr("\\`*_[]<>|&~#$!", *at) != NULL || strncmp(at, "://", 3) == 0)
            text_add(out, "\\");
        text_append(out, control > 0 ? " " : at, 1);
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

static void write_rows(text *out, const struct comparison *self, const compared_part *where,
                       const char *heading, size_t count)
{
    text_printf(out, "\n|%s|\n|:--|--:|--:|--:|--:|:--|\n", heading);
    for (size_t at = 0; at < count; at++) {
        comparison_row row;
        word_row(self, where->rows[at], &row);
        write_cells(out, row.cells, COMPARISON_COLUMNS);
    }
}

static void write_gate(text *out, const struct comparison *self)
{
    text_printf(out, "\n**Gate: %s**\n\n|rule|scene|result|reason|\n|:--|:--|:--|:--|\n",
                gate_result_name(self->result));
    for (const judgement *one = self->judgements; one < self->judgements + self->judgement_count; one++) {
        const char *cells[] = {one->of->typed, one->where->scene != NULL ? one->where->scene : "all",
                               gate_result_name(one->result), one->reason};
        write_cells(out, cells, sizeof cells / sizeof *cells);
    }
}

static void write_note(void *out, const char *words)
{
    text_add(out, "- ");
    write_plain(out, words);
    text_add(out, "\n");
}

void comparison_write_markdown(const struct comparison *self, text *out)
{
    text title = {0};
    word_title(self, &title);
    text_add(out, "### ");
    write_plain(out, text_string(&title));
    text_add(out, "\n");
    text_finish(&title);
    if (self->rule_count > 0)
        write_gate(out, self);
    write_rows(out, self, self->parts, COMPARISON_HEADING, self->parts[0].row_count);
    if (notable_functions(self) > 0)
        write_rows(out, self, &self->functions, FUNCTIONS_HEADING, notable_functions(self));
    for (const compared_part *where = self->parts + 1; where < self->parts + self->part_count; where++) {
        if (!is_on_both_sides(where))
            continue;
        text_add(out, "\n#### Scene ");
        write_plain(out, where->scene);
        text_add(out, "\n");
        write_rows(out, self, where, COMPARISON_HEADING, where->row_count);
    }
    text_add(out, "\n");
    word_notes(self, write_note, out);
}
