#include "cli/table.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "support/quantity.h"

enum { MAX_COLUMNS = 16 };

/* Users' text must not move the cursor. */
static char *format_printable(const char *format, va_list arguments)
{
    char *line;
    if (vasprintf(&line, format, arguments) < 0)
        return NULL;
    for (char *at = line; *at != '\0'; at++)
        memset(at, '?', control_length(at));
    return line;
}

void print_line(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = format_printable(format, arguments);
    va_end(arguments);
    fprintf(file, "%s\n", line != NULL ? line : "");
    free(line);
}

void table_cell(table *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *cell = format_printable(format, arguments);
    va_end(arguments);
    text_add(&out->cells, cell != NULL ? cell : "");
    text_append(&out->cells, "", 1);
    free(cell);
}

void table_heading(table *out, const char *titles)
{
    for (size_t left = strlen(out->alignment); left > 0; left--) {
        int length = (int)strcspn(titles, "|");
        table_cell(out, "%.*s", length, titles);
        titles += length + (titles[length] == '|');
    }
}

void table_quantity(table *out, double value)
{
    table_cell(out, "%s", quantity(value, "").text);
}

static size_t width_of(const char *cell)
{
    size_t width = 0;
    for (; *cell != '\0'; cell++)
        width += ((unsigned char)*cell & 0xC0) != 0x80;
    return width;
}

void table_print(table *out, FILE *file)
{
    size_t columns = strlen(out->alignment);
    size_t widths[MAX_COLUMNS] = {0};
    const char *first = text_string(&out->cells);
    const char *end =
        first + (out->cells.failed || columns == 0 || columns > MAX_COLUMNS ? 0 : out->cells.length);
    size_t column = 0;
    for (const char *cell = first; cell < end; cell += strlen(cell) + 1) {
        widths[column] = width_of(cell) > widths[column] ? width_of(cell) : widths[column];
        column = column + 1 < columns ? column + 1 : 0;
    }
    size_t owed = 0; /* Spaces, held back so that no line ends in them. */
    column = 0;
    for (const char *cell = first; cell < end; cell += strlen(cell) + 1) {
        size_t padding = widths[column] - width_of(cell);
        size_t before = out->alignment[column] == 'r' ? padding : 0;
        owed += before;
        if (*cell != '\0') {
            fprintf(file, "%*s%s", (int)owed, "", cell);
            owed = 0;
        }
        owed += padding - before + (widths[column] > 0 ? 2 : 0);
        if (++column == columns) {
            fputc('\n', file);
            column = owed = 0;
        }
    }
    text_finish(&out->cells);
}
