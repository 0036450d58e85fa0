/* hwscope explain */
#include "cli/command.h"
#include "cli/table.h"
#include "explain/json.h"
#include "session/loss.h"

static int decimals_of(double ms)
{
    return ms < 10;
}

static void print_causes(const cJSON *document)
{
    table causes = {"rl"};
    table_heading(&causes, "EXTRA TIME|CAUSE");
    const cJSON *total;
    cJSON_ArrayForEach (total, json_get(document, "causes")) {
        const char *function =
            json_text(total, "by", NULL) != NULL ? json_text(total, "function", NULL) : NULL;
        table_cell(&causes, "%.0f ms", json_number(total, "ms"));
        table_cell(&causes, "%s%s%s", json_text(total, "text", ""), function != NULL ? " in " : "",
                   function != NULL ? function : "");
    }
    putchar('\n');
    table_print(&causes, stdout);
}

static void print_slow(const cJSON *document)
{
    table list = {"rrll"};
    const cJSON *slow;
    cJSON_ArrayForEach (slow, json_get(document, "slow")) {
        double ms = json_number(slow, "ms");
        double usual_ms = json_number(slow, "usual_ms");
        table_cell(&list, "%.2f s", json_number(slow, "start") / 1000);
        table_cell(&list, "%.*f ms", decimals_of(ms), ms);
        table_cell(&list, "(usually %.*f)", decimals_of(usual_ms), usual_ms);
        table_cell(&list, "%s", json_text(slow, "text", ""));
    }
    putchar('\n');
    table_print(&list, stdout);
}

static void print_explanation(const cJSON *document)
{
    print_line(stdout, "%s", json_text(document, "text", ""));
    hws_loss lost = json_loss(document);
    if (loss_is_any(&lost))
        print_line(stdout, "In the whole session, %s", loss_words(&lost).text);
    if (cJSON_GetArraySize(json_get(document, "slow")) == 0)
        return;
    print_causes(document);
    print_slow(document);
    if (json_integer(document, "omitted", 0) > 0)
        print_line(stdout, "%lld shorter ones are left out; choose a range with --from and --to",
                   (long long)json_integer(document, "omitted", 0));
}

static int run_explain(invocation *call, problem *why)
{
    session_query query = {0};
    if (!cli_query(call, &query, why))
        return 0;
    return cli_answer(call, explain_as_json(call->sessions, &query, cli_value(call, "span"), why),
                      print_explanation);
}

static const cli_option explain_options[] = {
    {"span", 0, "NAME", "explain the slow spans of this name, not frames"},
    {NULL},
};

const cli_command explain_command = {
    .name = "explain",
    .usage = "ID [OPTIONS]",
    .summary = "Say why each slow frame or span was slow: the cause, the function and the culprit",
    .details = "Record the session with `hwscope record --explain`.",
    .options = {explain_options, range_options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run_explain,
};
