#include "cli/comparison_table.h"

#include "cli/table.h"
#include "compare/gate.h"
#include "compare/wording.h"

static void print_rows(const struct comparison *self, const compared_part *where, const char *heading,
                       size_t count)
{
    putchar('\n');
    if (count == 0) {
        puts("The sides have no series in common.");
        return;
    }
    table rows = {"lrrrrl"};
    table_heading(&rows, heading);
    for (size_t at = 0; at < count; at++) {
        comparison_row row;
        word_row(self, where->rows[at], &row);
        for (size_t cell = 0; cell < COMPARISON_COLUMNS; cell++)
            table_cell(&rows, "%s", row.cells[cell]);
    }
    table_print(&rows, stdout);
}

static void print_note(void *file, const char *words)
{
    print_line(file, "%s", words);
}

static void print_gate(const struct comparison *self)
{
    printf("\nGate: %s\n", gate_result_name(self->result));
    table rows = {"llll"};
    for (const judgement *one = self->judgements; one < self->judgements + self->judgement_count; one++) {
        table_cell(&rows, "%s", gate_result_name(one->result));
        table_cell(&rows, "%s", one->of->typed);
        table_cell(&rows, "%s", one->where->scene != NULL ? one->where->scene : "");
        table_cell(&rows, "%s", one->reason);
    }
    table_print(&rows, stdout);
}

void print_comparison(const struct comparison *self)
{
    text title = {0};
    word_title(self, &title);
    print_line(stdout, "%s", text_string(&title));
    text_finish(&title);
    print_rows(self, self->parts, COMPARISON_HEADING, self->parts[0].row_count);
    if (notable_functions(self) > 0)
        print_rows(self, &self->functions, FUNCTIONS_HEADING, notable_functions(self));
    for (const compared_part *where = self->parts + 1; where < self->parts + self->part_count; where++) {
        if (!is_on_both_sides(where))
            continue;
        putchar('\n');
        print_line(stdout, "Scene \"%s\"", where->scene);
        print_rows(self, where, COMPARISON_HEADING, where->row_count);
    }
    putchar('\n');
    word_notes(self, print_note, stdout);
    if (self->rule_count > 0)
        print_gate(self);
}
