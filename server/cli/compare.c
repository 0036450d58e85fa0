/* hwscope compare */
#include <string.h>
#include <strings.h>

#include "cli/command.h"
#include "cli/output_file.h"
#include "cli/table.h"
#include "compare/wording.h"
#include "export/export.h"

static void print_series(const cJSON *all)
{
    putchar('\n');
    if (cJSON_GetArraySize(all) == 0) {
        puts("The sides have no series in common.");
        return;
    }
    table rows = {"lrrrrl"};
    table_heading(&rows, COMPARISON_HEADING);
    const cJSON *series;
    cJSON_ArrayForEach (series, all) {
        comparison_row row;
        word_row(series, &row);
        for (size_t at = 0; at < COMPARISON_COLUMNS; at++)
            table_cell(&rows, "%s", row.cells[at]);
    }
    table_print(&rows, stdout);
}

static void print_note(void *file, const char *words)
{
    print_line(file, "%s", words);
}

static void print_gate(const cJSON *gate)
{
    printf("\nGate: %s\n", json_text(gate, "result", ""));
    table rows = {"llll"};
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(gate, "rules"))
        for (const char *const *key = (const char *[]){"result", "rule", "scene", "reason", NULL};
             *key != NULL; key++)
            table_cell(&rows, "%s", json_text(entry, *key, ""));
    table_print(&rows, stdout);
}

static void print_comparison(const cJSON *comparison)
{
    text title = {0};
    word_title(comparison, &title);
    print_line(stdout, "%s", text_string(&title));
    text_finish(&title);
    print_series(json_get(comparison, "series"));
    const cJSON *scene;
    cJSON_ArrayForEach (scene, json_get(comparison, "scenes")) {
        putchar('\n');
        print_line(stdout, "Scene \"%s\"", json_text(scene, "name", ""));
        print_series(json_get(scene, "series"));
    }
    putchar('\n');
    word_notes(comparison, print_note, stdout);
    if (json_get(comparison, "gate") != NULL)
        print_gate(json_get(comparison, "gate"));
}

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

static bool write_comparison(invocation *call, const cJSON *comparison, layout as, const char *path,
                             problem *why)
{
    output_file file;
    if (!output_open(&file, path, call->sessions, why))
        return false;
    if (as == AS_JSON)
        json_print(&file.out, comparison);
    else if (as == AS_MARKDOWN)
        compare_write_markdown(comparison, &file.out);
    return output_close(&file, as != AS_HTML || export_comparison(call->sessions, comparison, &file.out, why),
                        why);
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
    cJSON *comparison = choose_layout(call, path, &as, why) && cli_store(call, false, why) != NULL
                            ? compare_sessions(call->sessions, &query, why)
                            : NULL;
    if (comparison == NULL)
        return 0;
    const char *result = json_text(json_get(comparison, "gate"), "result", "pass");
    int exit_code = strcmp(result, "pass") == 0 ? 0 : strcmp(result, "fail") == 0 ? 1 : 3;
    bool replaces_table = path == NULL && as > AS_JSON;
    if ((path == NULL && !replaces_table) ||
        (write_comparison(call, comparison, as, path, why) && !replaces_table))
        cli_answer(call, comparison, print_comparison);
    else
        cJSON_Delete(comparison);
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
        "Each side is ids joined by commas, or a name (all sessions so named). Noise is estimated from\n"
        "repeated runs: five a side is good. With --fail-if, the exit code is 0 for pass, 1 for fail\n"
        "and 3 when a rule could not be measured.",
    .options = {compare_options},
    .least_operands = 2,
    .most_operands = 2,
    .run = run_compare,
};
