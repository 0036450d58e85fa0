/* hwscope diagnose */
#include "cli/command.h"
#include "cli/findings.h"
#include "diagnosis/json.h"

static int run_diagnose(invocation *call, problem *why)
{
    session_query query = {0};
    if (!cli_query(call, &query, why))
        return 0;
    text typed = {0};
    for (int at = 0; cli_nth_value(call, "set", at) != NULL; at++)
        text_printf(&typed, "%s,", cli_nth_value(call, "set", at));
    if (call->json)
        cli_answer(call, diagnose_as_json(call->sessions, &query, text_string(&typed), why), NULL);
    else
        print_diagnosis_of(call->sessions, &query, text_string(&typed), cli_value(call, "thresholds") != NULL,
                           why);
    text_finish(&typed);
    return 0;
}

static const cli_option diagnose_options[] = {
    {"set", 0, "NAME=N", "change a threshold, as in target_fps=30; repeatable"},
    {"thresholds", 0, NULL, "list the thresholds and where each comes from"},
    {NULL},
};

const cli_command diagnose_command = {
    .name = "diagnose",
    .usage = "ID [OPTIONS]",
    .summary = "Name what limits a session, with the numbers behind it and what to try",
    .options = {diagnose_options, range_options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run_diagnose,
};
