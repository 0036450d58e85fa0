/* hwscope compare */
#include "cli/comparison_answer.h"

static int run_compare(invocation *call, problem *why)
{
    compare_query query = {.base = call->operands[0],
                           .new = call->operands[1],
                           .series = cli_value(call, "counters"),
                           .per = cli_value(call, "per"),
                           .from = cli_value(call, "from"),
                           .to = cli_value(call, "to"),
                           .scene = cli_value(call, "scene"),
                           .scenes = cli_value(call, "scenes") != NULL,
                           .paired = cli_value(call, "paired") != NULL};
    comparison_output out;
    if (!cli_comparison_request(call, &query, &out, why) || cli_store(call, false, why) == NULL)
        return 0;
    return cli_answer_comparison(call, call->sessions, compare_runs(call->sessions, &query, why), out, why);
}

static const cli_option compare_options[] = {
    {"counters", 'e', "A,B", "only these series; NAME=FORMULA works out a new one"},
    {"per", 0, "WHAT",
     "second, frame, total or span:NAME (default: total for launched commands, else second)"},
    {"from", 0, "MARKER", "start at this marker, or at a time such as 2s"},
    {"to", 0, "MARKER", "end at this marker or time"},
    {"scene", 0, "MARKER", "only from this marker to the next"},
    {"scenes", 0, NULL, "also compare, and gate, scene by scene"},
    {"paired", 0, NULL, "judge the runs in pairs, in their order, as `versus` does"},
    {NULL},
};

const cli_command compare_command = {
    .name = "compare",
    .usage = "BASE NEW [OPTIONS]",
    .summary = "Compare two sessions or groups of runs, and gate on the result",
    .details =
        "Each side is a name (all sessions so named), or ids, names and ranges such as before-1..3, joined\n"
        "by commas. Noise is estimated from repeated runs: five a side is good. With --fail-if, the exit\n"
        "code is 0 for pass, 1 for fail and 3 when data is missing or the runs cannot decide.",
    .options = {comparison_options, compare_options},
    .least_operands = 2,
    .most_operands = 2,
    .run = run_compare,
};
