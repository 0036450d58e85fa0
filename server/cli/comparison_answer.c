#include "cli/comparison_answer.h"

#include <string.h>
#include <strings.h>

#include "cli/comparison_table.h"
#include "cli/output_file.h"
#include "compare/json.h"
#include "compare/markdown.h"
#include "export/export.h"

const cli_option comparison_options[] = {
    {"fail-if", 0, "RULE",
     "exit 1 on a change, 'wall.time>+5%', or a budget, 'p99(frame.time)>20ms'; repeatable"},
    {"format", 'f', "F", "table, json, markdown or html"},
    {"output", 'o', "FILE", "write that format there, and still print the table"},
    {NULL},
};

static bool find_layout(const char *name, comparison_layout *out)
{
    static const char *const names[][2] = {
        {"table", "text"}, {"json", "json"}, {"markdown", "md"}, {"html", "htm"}};
    for (*out = AS_TABLE; *out <= AS_HTML; (*out)++)
        if (strcasecmp(name, names[*out][0]) == 0 || strcasecmp(name, names[*out][1]) == 0)
            return true;
    return false;
}

static bool choose_layout(invocation *call, const char *path, comparison_layout *out, problem *why)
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

static bool write_as(store *sessions, const struct comparison *found, comparison_layout as, text *out,
                     problem *why)
{
    if (as == AS_MARKDOWN) {
        comparison_write_markdown(found, out);
        return true;
    }
    cJSON *document = comparison_json(found, why);
    if (document != NULL && as == AS_JSON)
        json_print(out, document);
    bool complete =
        document != NULL && (as == AS_JSON || export_comparison_report(sessions, document, NULL, out, why));
    cJSON_Delete(document);
    return complete;
}

static void answer(invocation *call, store *sessions, const struct comparison *found, comparison_layout as,
                   const char *path, problem *why)
{
    output_file file;
    if (path != NULL || as > AS_JSON) {
        bool written = output_open(&file, path, call->sessions, why) &&
                       output_close(&file, write_as(sessions, found, as, &file.out, why), why);
        if (!written || path == NULL)
            return;
    }
    if (call->json)
        cli_answer(call, comparison_json(found, why), NULL);
    else
        print_comparison(found);
}

bool cli_comparison_request(invocation *call, compare_query *query, comparison_output *out, problem *why)
{
    for (int at = 0; at < COMPARE_MAX_RULES; at++)
        query->rules[at] = cli_nth_value(call, "fail-if", at);
    if (cli_nth_value(call, "fail-if", COMPARE_MAX_RULES) != NULL)
        return refuse(why, PROBLEM_INVALID, "give fewer", "there are more than %d rules", COMPARE_MAX_RULES);
    const char *path = cli_value(call, "output");
    out->path = path != NULL && strcmp(path, "-") != 0 ? path : NULL;
    return choose_layout(call, out->path, &out->as, why);
}

int cli_answer_comparison(invocation *call, store *sessions, struct comparison *found, comparison_output out,
                          problem *why)
{
    static const int exit_codes[] = {[GATE_PASS] = 0, [GATE_FAIL] = 1, [GATE_COULD_NOT_MEASURE] = 3};
    if (found == NULL)
        return 0;
    int exit_code = exit_codes[found->result];
    answer(call, sessions, found, out.as, out.path, why);
    comparison_free(found);
    return exit_code;
}
