#ifndef CHECK_JSON_H
#define CHECK_JSON_H

#include "check/report.h"
#include "support/json.h"

/* "pass", "fail" or "skipped". */
const char *check_outcome_name(check_outcome outcome);
/* {checks: [{name, result, expected, got, reason, remedy}], simulated} */
cJSON *check_report_json(const check_report *report);

#endif
