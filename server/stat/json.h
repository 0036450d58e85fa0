/* A report as the document that docs/stat.md describes. */
#ifndef STAT_JSON_H
#define STAT_JSON_H

#include "stat/report.h"

cJSON *stat_report_json(const stat_report *report);

#endif
