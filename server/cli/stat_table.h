/* What `hwscope stat` prints for a person. */
#ifndef CLI_STAT_TABLE_H
#define CLI_STAT_TABLE_H

#include "stat/report.h"

void print_stat_report(const stat_report *report, FILE *file);

#endif
