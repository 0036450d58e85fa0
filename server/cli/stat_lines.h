/* What `hwscope stat` prints line by line: intervals as they come, and perf's separated fields. */
#ifndef CLI_STAT_LINES_H
#define CLI_STAT_LINES_H

#include "stat/report.h"

/* Start from {file, filter, separator}. */
typedef struct line_printer {
    FILE *file;
    const series_filter *filter;
    const char *separator; /* NULL for columns. */
    size_t columns;        /* Under the last heading. */
} line_printer;

/* For an interval_queue. */
void print_interval(void *printer, const stat_interval *next);
void print_separated_report(const line_printer *self, const stat_report *report);

#endif
