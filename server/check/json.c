#include "check/json.h"

const char *check_outcome_name(check_outcome outcome)
{
    return (const char *[]){
        [CHECK_PASS] = "pass", [CHECK_FAIL] = "fail", [CHECK_SKIPPED] = "skipped"}[outcome];
}

cJSON *check_report_json(const check_report *report)
{
    cJSON *document = cJSON_CreateObject();
    cJSON *checks = json_add_array(document, "checks");
    for (const check_result *result = report->results; result < report->results + report->count; result++) {
        cJSON *entry = json_add_object(checks, NULL);
        json_add_text(entry, "name", result->name);
        json_add_text(entry, "result", check_outcome_name(result->outcome));
        json_add_optional_text(entry, "expected", result->expected);
        json_add_optional_text(entry, "got", result->got);
        json_add_optional_text(entry, "reason", result->reason);
        json_add_optional_text(entry, "remedy", result->remedy);
    }
    json_add_flag(document, "simulated", report->is_simulated);
    return document;
}
