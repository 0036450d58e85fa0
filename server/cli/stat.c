/* hwscope stat */
#include <stdlib.h>

#include "cli/output_file.h"
#include "cli/sampling_options.h"
#include "cli/stat_table.h"
#include "measure/session_writer.h"
#include "stat/json.h"
#include "stat/repeat.h"
#include "stat/run_statistics.h"

static bool read_options(invocation *call, repetition *all, instruments *chosen, problem *why)
{
    if (call->launched == NULL)
        return refuse(why, PROBLEM_INVALID, "put it after --, as in `hwscope stat -r 5 -- ./benchmark`",
                      "stat needs a command to measure");
    const char *list;
    for (int at = 0; (list = cli_nth_value(call, "instruments", at)) != NULL; at++)
        if (!instruments_parse(chosen, list, why))
            return false;
    run_plan *plan = &all->plan;
    plan->command = call->launched;
    plan->name = cli_value(call, "name");
    return cli_integer(call, "repeat", 1, STAT_MAX_RUNS, &all->runs, why) &&
           cli_integer(call, "warmup", 0, STAT_MAX_RUNS, &all->warmups, why) &&
           (plan->name == NULL || session_name_check(plan->name, why)) &&
           (plan->host = cli_machine(call, why)) != NULL &&
           (plan->name == NULL || (plan->sessions = cli_store(call, true, why)) != NULL);
}

static bool write_report(const invocation *call, const stat_report *report, text *out)
{
    if (call->json) {
        cJSON *document = stat_report_json(report);
        json_print(out, document);
        text_add(out, "\n");
        cJSON_Delete(document);
        return document != NULL;
    }
    char *tables = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&tables, &size);
    if (memory == NULL)
        return false;
    print_stat_report(report, memory);
    bool complete = fclose(memory) == 0;
    text_append(out, tables, size);
    free(tables);
    return complete;
}

/* Gives the exit code. What was measured before a problem is still reported. */
static int measure(invocation *call, repetition *all, stat_report *report, problem *why)
{
    /* The command owns standard output, unless a document is asked for there. */
    const char *path = cli_value(call, "output");
    bool has_own_output = path != NULL || call->json;
    output_file file;
    if (has_own_output && !output_open(&file, path, call->sessions, why))
        return 0;
    all->plan.output_to_stderr = has_own_output && file.file == stdout;
    int exit_code;
    bool has_report = (stat_repeat(all, report, &exit_code, why) && call->json) || report->runs > 0;
    call->answered = has_report;
    if (has_own_output)
        output_close(&file, has_report && (write_report(call, report, &file.out) || refuse_memory(why)), why);
    else if (has_report)
        print_stat_report(report, stderr);
    return exit_code;
}

static int run(invocation *call, problem *why)
{
    settings wanted;
    instruments chosen = {0};
    repetition all = {.plan.wanted = &wanted, .runs = 1, .progress = stderr};
    int exit_code = 0;
    if (cli_settings(call, &wanted, why) && read_options(call, &all, &chosen, why)) {
        stat_report report = {&chosen, call->launched, machine_is_simulated(call->host)};
        if (stat_choose_counters(&report, all.plan.host, &wanted, why))
            exit_code = measure(call, &all, &report, why);
        stat_report_free(&report);
    }
    settings_free(&wanted);
    return exit_code;
}

static const cli_option options[] = {
    {"repeat", 'r', "N", "measure N runs (default 1)"},
    {"warmup", 'w', "N", "first make N runs that do not count (default 0)"},
    {"instruments", 0, "I,J", "choose counters by Arm Compute Library's instrument names"},
    {"name", 'n', "NAME", "store each run as a session of this name, ready for `compare`"},
    {"output", 'o', "FILE", "write the report there, and not to standard error"},
    {NULL},
};

const cli_command stat_command = {
    .name = "stat",
    .usage = "[OPTIONS] -- CMD",
    .summary = "Measure a command several times and print the statistics",
    .details =
        "A run's value is a count's total, a gauge's mean, or a formula over the whole run. A run that "
        "fails\n"
        "is reported and left out, and its exit code is passed on. The command keeps standard output, and\n"
        "the report goes to standard error; with --json it is the other way round.\n\n"
        "Instruments, in any letter case. A suffix rescales only the printed table:\n"
        "  with _US, _MS or _S  WALL_CLOCK_TIMER, WALL_CLOCK_TIMESTAMPS, OPENCL_TIMER, OPENCL_TIMESTAMPS,\n"
        "                       SCHEDULER_TIMER, SCHEDULER_TIMESTAMPS (the program's own spans)\n"
        "  with _K or _M        PMU, PMU_CYCLE_COUNTER, PMU_INSTRUCTION_COUNTER, MALI, OPENCL_MEMORY_USAGE\n"
        "  with none            ALL, NONE",
    .options = {options, sampling_options},
    .launches = true,
    .run = run,
};
