#include "check/report.h"

#include <math.h>
#include <stdio.h>

#include "support/array.h"

void check_fail(check_result *result, const char *reason)
{
    result->outcome = CHECK_FAIL;
    CHECK_SAY(result->reason, "%s", reason);
    CHECK_SAY(result->remedy,
              "do not trust this figure here; report it, with the file from `hwscope check --bundle FILE`");
}

void check_judge(check_result *result, double got, const char *unit, double least, double most)
{
    CHECK_SAY(result->got, "%.*f%s%s", fabs(got) < 100 && got != round(got) ? 2 : 0, got,
              *unit != '\0' ? " " : "", unit);
    result->outcome = CHECK_PASS;
    if (!(got >= least && got <= most))
        check_fail(result, "");
}

void check_skip(check_result *result, const char *reason, const char *remedy)
{
    result->outcome = CHECK_SKIPPED;
    CHECK_SAY(result->reason, "%s", reason);
    CHECK_SAY(result->remedy, "%s",
              remedy != NULL && *remedy != '\0' ? remedy : "measure it on a device that has it");
}

void check_give_up(check_result *result, const hws_error *error)
{
    if (error->status == HWS_ERR_SYSTEM || error->status == HWS_ERR_NO_MEMORY ||
        error->status == HWS_ERR_BAD_FORMULA)
        check_fail(result, error->cause);
    else if (error->status == HWS_ERR_DENIED && *error->remedy == '\0')
        check_skip(result, error->cause, "run hwscope as root, outside any container");
    else
        check_skip(result, error->cause, error->remedy);
}

void check_report_add(check_report *report, const check_result *result)
{
    if (ARRAY_GROW(report->results, report->count))
        report->results[report->count++] = *result;
    else
        report->is_short = true;
}

size_t check_report_count(const check_report *report, check_outcome outcome)
{
    size_t count = 0;
    for (size_t at = 0; at < report->count; at++)
        count += report->results[at].outcome == outcome;
    return count;
}
