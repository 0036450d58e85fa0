/* hwscope compare */
#include <string.h>
#include <strings.h>

#include "cli/command.h"
#include "cli/comparison_table.h"
#include "cli/output_file.h"
#include "compare/compare.h"
#include "compare/json.h"
#include "compare/markdown.h"
#include "export/export.h"

typedef enum { AS_TABLE, AS_JSON, AS_MARKDOWN, AS_HTML } layout;

static bool find_layout(const char *name, layout *out)
{
    static const char *const names[][2] = {
        {"table", "text"}, {"json", "json"}, {"markdown", "md"}, {"html", "htm"}};
    for (*out = AS_TABLE; *out <= AS_HTML; (*out)++)
        if (strcasecmp(name, names[*out][0]) == 0 || strcasecmp(name, names[*out][1]) == 0)
            return true;
    return false;
}

static bool choose_layout(invocation *call, const char *path, layout *out, problem *why)
{
    const char *name = cli_value(call, "format");
    if (name == NULL && path != NULL && strrchr(path, '.') != NULL)
        name = strrchr(path, '.') + 1;
    if (!find_layout(name != NULL ? name
                     : call->json ? "json"
                                  : "table",
                     out) ||
        (path != NULL && *out == AS_TABLE))
        return refuse(why, PROBLEM_INVALID,
                      path != NULL ? "add --format json, markdown or html"
                                   : "choose table, json, markdown or html",
                      "cannot write a comparison as \"%.80s\"", name != NULL ? name : path);
    if (path == NULL && call->json && *out != AS_JSON)
        return refuse(why, PROBLEM_INVALID, "add -o FILE, or leave out --json", "%s is not JSON", name);
    call->json |= path == NULL && *out == AS_JSON;
    return true;
}

static bool write_as(invocation *call, const struct comparison *found, layout as, text *out, problem *why)
{
    if (as == AS_MARKDOWN) {
        comparison_write_markdown(found, out);
        return true;
    }
    cJSON *document = comparison_json(found, why);
    if (document != NULL && as == AS_JSON)
        json_print(out, document);
    bool complete = document != NULL &&
                    (as == AS_JSON || export_comparison_report(call->sessions, document, NULL, out, why));
    cJSON_Delete(document);
    return complete;
}

static void answer(invocation *call, const struct comparison *found, layout as, const char *path,
                   problem *why)
{
    output_file file;
    if (path != NULL || as > AS_JSON) {
        bool written = output_open(&file, path, call->sessions, why) &&
                       output_close(&file, write_as(call, found, as, &file.out, why), why);
        if (!written || path == NULL)
            return;
    }
    if (call->json)
        cli_answer(call, comparison_json(found, why), NULL);
    else
        print_comparison(found);
}

static int run_compare(invocation *call, problem *why)
{
    compare_query query = {.base = call->operands[0],
                           .new = call->operands[1],
                           .series = cli_value(call, "counters"),
                           .per = cli_value(call, "per"),
                           .from = cli_value(call, "from"),
                           .to = cli_value(call, "to"),
                           .scene = cli_value(call, "scene"),
                           .scenes = cli_value(call, "scenes") != NULL};
    for (int at = 0; at < COMPARE_MAX_RULES; at++)
        query.rules[at] = cli_nth_value(call, "fail-if", at);
    if (cli_nth_value(call, "fail-if", COMPARE_MAX_RULES) != NULL) {
        problem_set(why, PROBLEM_INVALID, "give fewer", "there are more than %d rules", COMPARE_MAX_RULES);
        return 0;
    }
    const char *path = cli_value(call, "output");
    path = path != NULL && strcmp(path, "-") != 0 ? path : NULL;
    layout as;
    struct comparison *found = choose_layout(call, path, &as, why) && cli_store(call, false, why) != NULL
                                   ? compare_runs(call->sessions, &query, why)
                                   : NULL;
    if (found == NULL)
        return 0;
    static const int exit_codes[] = {[GATE_PASS] = 0, [GATE_FAIL] = 1, [GATE_COULD_NOT_MEASURE] = 3};
    int exit_code = exit_codes[found->result];
    answer(call, found, as, path, why);
    comparison_free(found);
    return exit_code;
}

static const cli_option compare_options[] = {
    {"fail-if", 0, "RULE",
     "exit 1 on a change, 'cpu.page-faults>+5%', or a budget, 'frame.fps<58'; repeatable"},
    {"counters", 'e', "A,B", "only these series; NAME=FORMULA works out a new one"},
    {"per", 0, "WHAT",
     "second, frame, total or span:NAME (default: total for launched commands, else second)"},
    {"from", 0, "MARKER", "start at this marker, or at a time such as 2s"},
    {"to", 0, "MARKER", "end at this marker or time"},
    {"scene", 0, "MARKER", "only from this marker to the next"},
    {"scenes", 0, NULL, "also compare, and gate, scene by scene"},
    {"format", 'f', "F", "table, json, markdown or html"},
    {"output", 'o', "FILE", "write that format there, and still print the table"},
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
    .options = {compare_options},
    .least_operands = 2,
    .most_operands = 2,
    .run = run_compare,
};
