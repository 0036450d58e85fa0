/* hwscope check */
#include "check/check.h"

#include <stdlib.h>
#include <string.h>

#include "check/json.h"
#include "cli/output_file.h"
#include "cli/sampling_options.h"
#include "cli/table.h"

static void add_row(table *rows, const char *outcome, const char *name, const char *prefix, const char *words)
{
    table_cell(rows, "%s", outcome);
    table_cell(rows, "%s", name);
    table_cell(rows, "%s%s", prefix, words);
}

static void print_report(const check_report *report)
{
    table rows = {"lll"};
    const check_result *end = report->results + report->count;
    for (const check_result *result = report->results; result < end; result++) {
        char comparison[2 * HWS_TEXT_SIZE];
        CHECK_SAY(comparison, "%s; expected %s", result->got, result->expected);
        add_row(&rows, result->outcome == CHECK_FAIL ? "FAIL" : check_outcome_name(result->outcome),
                result->name, "", *result->got != '\0' ? comparison : result->reason);
        if (*result->remedy != '\0' && (result + 1 == end || strcmp(result->remedy, result[1].remedy) != 0))
            add_row(&rows, "", "", "Fix: ", result->remedy);
    }
    table_print(&rows, stdout);
    printf("\n%zu passed, %zu failed, %zu skipped%s\n", check_report_count(report, CHECK_PASS),
           check_report_count(report, CHECK_FAIL), check_report_count(report, CHECK_SKIPPED),
           report->is_simulated ? ". The GPU is simulated." : "");
}

static bool check_here(invocation *call, check_report *report, problem *why)
{
    const char *path = cli_value(call, "bundle");
    if (path != NULL && (*path == '\0' || strcmp(path, "-") == 0))
        return refuse(why, PROBLEM_INVALID, "name one, as in `--bundle phone.json`", "a bundle needs a file");
    output_file bundle;
    if (cli_machine(call, why) == NULL || (path != NULL && !output_open(&bundle, path, NULL, why)))
        return false;
    bool done =
        check_machine(call->host, cli_value(call, "app"), path != NULL ? &bundle.out : NULL, report, why);
    return path != NULL ? output_close(&bundle, done, why) && done : done;
}

static bool replay(invocation *call, check_report *report, problem *why)
{
    static const char *const of_a_live_run[] = {"bundle", "app", "simulate-gpu", "sysroot"};
    for (size_t at = 0; at < sizeof of_a_live_run / sizeof *of_a_live_run; at++)
        if (cli_value(call, of_a_live_run[at]) != NULL)
            return refuse(why, PROBLEM_INVALID, "leave one of them out",
                          "--replay reads only its bundle, so --%s has no use", of_a_live_run[at]);
    return check_bundle(cli_value(call, "replay"), report, why);
}

static int run(invocation *call, problem *why)
{
    check_report report = {0};
    bool done =
        cli_value(call, "replay") != NULL ? replay(call, &report, why) : check_here(call, &report, why);
    if (done)
        cli_answer(call, check_report_json(&report), NULL);
    if (done && !call->json)
        print_report(&report);
    bool failed = done && check_report_count(&report, CHECK_FAIL) > 0;
    free(report.results);
    return failed ? 1 : 0;
}

static const cli_option options[] = {
    {"bundle", 0, "FILE", "also save what was read, with no serial numbers, host names or app lists"},
    {"replay", 0, "FILE", "check the device that a bundle came from"},
    {"app", 0, "PACKAGE", "the app whose frames to check (default: the one in the foreground)"},
    SIMULATE_GPU_OPTION,
    {NULL},
};

const cli_command check_command = {
    .name = "check",
    .usage = "[OPTIONS]",
    .summary = "Test this device's counters and sensors against known answers",
    .details =
        "Exits with 1 if a check fails. What the device lacks is skipped. Frames and the GPU need something "
        "that draws, so start a game or a video first.",
    .options = {options},
    .run = run,
};
