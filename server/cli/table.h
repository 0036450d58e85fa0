/* Aligned columns on a terminal. Control characters in a cell are shown as "?". */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include <stdio.h>

#include "support/text.h"

/* Start from {"lrr"}: a letter for each column, to align it left or right. */
typedef struct table {
    const char *alignment;
    text cells;
} table;

/* Cells fill the rows from left to right. */
void table_cell(table *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A row from words separated by "|". */
void table_heading(table *out, const char *titles);
/* Three or four digits and a prefix, "1.23 G"; "-" for NaN. */
void table_quantity(table *out, double value);
/* Prints it and frees it. */
void table_print(table *out, FILE *file);

/* One line, with control characters shown as "?". */
void print_line(FILE *file, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
