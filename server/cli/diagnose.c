/* hwscope diagnose */
#include <string.h>

#include "cli/command.h"
#include "cli/findings.h"
#include "cli/table.h"
#include "support/quantity.h"

static quantity_words figure_words(const cJSON *figure, const char *key)
{
    return quantity(json_number(figure, key), json_text(figure, "unit", ""));
}

/* The mean of a session with several phases can hide all of them, so each limit's share is shown too. */
static bool word_shares(const cJSON *diagnosis, text *out)
{
    static const char *const limits[][2] = {
        {"gpu", "GPU bound"}, {"cpu", "CPU bound"}, {"frame_cap", "at the frame cap"}};
    double length = json_number(diagnosis, "to") - json_number(diagnosis, "from");
    for (size_t at = 0; at < sizeof limits / sizeof *limits; at++) {
        double percent = 0;
        const cJSON *stretch;
        cJSON_ArrayForEach (stretch, json_get(diagnosis, "timeline"))
            if (strcmp(json_text(stretch, "limit", ""), limits[at][0]) == 0)
                percent += 100 * (json_number(stretch, "to") - json_number(stretch, "from")) / length;
        if (percent >= 5 && percent < 99.5)
            text_printf(out, "%s%s %.0f%%", out->length > 0 ? ", " : "Share of the time: ", limits[at][1],
                        percent);
    }
    return out->length > 0;
}

void print_findings(const cJSON *diagnosis)
{
    text shares = {0};
    bool varies = word_shares(diagnosis, &shares);
    if (varies || cJSON_GetArraySize(json_get(diagnosis, "findings")) > 0) {
        table rows = {"ll"};
        const cJSON *finding;
        cJSON_ArrayForEach (finding, json_get(diagnosis, "findings")) {
            const cJSON *tested = cJSON_GetArrayItem(json_get(finding, "evidence"), 0);
            table_cell(&rows, "%s", json_text(finding, "title", ""));
            table_cell(&rows, "%s: %s (%s %s)", json_text(tested, "label", ""),
                       figure_words(tested, "value").text, json_text(tested, "test", ""),
                       figure_words(tested, "threshold").text);
        }
        putchar('\n');
        table_print(&rows, stdout);
        if (varies)
            puts(text_string(&shares));
        printf("`hwscope diagnose %lld` says more.\n", (long long)json_integer(diagnosis, "session", 0));
    }
    text_finish(&shares);
}

static void print_finding(const cJSON *finding)
{
    printf("\n%s\n", json_text(finding, "title", ""));
    const cJSON *figure;
    cJSON_ArrayForEach (figure, json_get(finding, "evidence")) {
        printf("  %s: %s", json_text(figure, "label", ""), figure_words(figure, "value").text);
        if (json_text(figure, "test", NULL) != NULL)
            printf(" (%s %s; threshold %s, from %s)", json_text(figure, "test", ""),
                   figure_words(figure, "threshold").text, json_text(figure, "setting", ""),
                   json_text(finding, "origin", ""));
        putchar('\n');
    }
    printf("  Try: %s\n", json_text(finding, "advice", ""));
}

static void print_timeline(const cJSON *timeline)
{
    table rows = {"rrl"};
    table_heading(&rows, "from|to|limit");
    size_t lines = 0;
    double from = json_number(timeline->child, "from");
    const cJSON *stretch;
    cJSON_ArrayForEach (stretch, timeline) {
        const char *title = json_text(stretch, "title", "");
        if (strcmp(title, json_text(stretch->next, "title", "")) == 0)
            continue;
        table_cell(&rows, "%.1f s", from / 1000);
        from = json_number(stretch, "to");
        table_cell(&rows, "%.1f s", from / 1000);
        table_cell(&rows, "%s", title);
        lines++;
    }
    if (lines > 1) {
        putchar('\n');
        table_print(&rows, stdout);
        puts("Add --from and --to for the findings of one stretch.");
    }
    text_finish(&rows.cells);
}

static void print_diagnosis(const cJSON *diagnosis)
{
    printf("Session %lld%s, %.1f s to %.1f s. %s.\n", (long long)json_integer(diagnosis, "session", 0),
           json_flag(diagnosis, "simulated") ? " (SIMULATED)" : "", json_number(diagnosis, "from") / 1000,
           json_number(diagnosis, "to") / 1000, json_text(diagnosis, "title", ""));
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(diagnosis, "findings"))
        print_finding(entry);
    const cJSON *per_frame = json_get(diagnosis, "per_frame");
    cJSON_ArrayForEach (entry, per_frame)
        printf("%s  %s: %s\n", entry == per_frame->child ? "\nPer frame\n" : "",
               json_text(entry, "label", ""), figure_words(entry, "value").text);
    if (json_get(diagnosis, "timeline") != NULL)
        print_timeline(json_get(diagnosis, "timeline"));
    const cJSON *missing = json_get(diagnosis, "missing");
    cJSON_ArrayForEach (entry, missing) {
        fputs(entry == missing->child ? "\nNot checked\n" : "", stdout);
        print_line(stdout, "  %s: %s", json_text(entry, "topic", ""), json_text(entry, "hint", ""));
    }
}

static void print_thresholds(const cJSON *diagnosis)
{
    table rows = {"lrl"};
    table_heading(&rows, "threshold|value|from");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(diagnosis, "thresholds")) {
        table_cell(&rows, "%s", json_text(entry, "name", ""));
        table_cell(&rows, "%s", figure_words(entry, "value").text);
        table_cell(&rows, "%s", json_text(entry, "origin", ""));
    }
    table_print(&rows, stdout);
}

static int run_diagnose(invocation *call, problem *why)
{
    session_query query = {0};
    if (!cli_range(call, &query.from_ms, &query.to_ms, why) ||
        cli_session(call, call->operands[0], &query.id, why) == NULL)
        return 0;
    text typed = {0};
    for (int at = 0; cli_nth_value(call, "set", at) != NULL; at++)
        text_printf(&typed, "%s,", cli_nth_value(call, "set", at));
    cJSON *diagnosis = diagnose_session(call->sessions, &query, text_string(&typed), why);
    text_finish(&typed);
    return cli_answer(call, diagnosis,
                      cli_value(call, "thresholds") != NULL ? print_thresholds : print_diagnosis);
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
