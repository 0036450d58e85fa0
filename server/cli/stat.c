/* hwscope stat */
#include <errno.h>
#include <string.h>

#include "cli/habit_options.h"
#include "cli/output_file.h"
#include "cli/sampling_options.h"
#include "cli/stat_lines.h"
#include "cli/stat_table.h"
#include "measure/session_writer.h"
#include "stat/json.h"

/* As in perf, these CPUs count all that runs on them. */
static bool read_cpus(invocation *call, settings *wanted, series_filter *filter, problem *why)
{
    if (cli_value(call, "cpu") == NULL)
        return true;
    if (wanted->target_kind != HWS_TARGET_DEFAULT && wanted->target_kind != HWS_TARGET_SYSTEM)
        return refuse(why, PROBLEM_INVALID, "leave one of them out",
                      "-C is a target too: all that runs on those CPUs");
    if (cli_value(call, "name") != NULL)
        return refuse(why, PROBLEM_INVALID,
                      "store them with `-a --per-cpu`, and compare a series such as cpu.cycles@cpu2",
                      "a session holds all CPUs, so --name cannot go with -C");
    filter->hides_cpus = !wanted->per_cpu;
    wanted->per_cpu = true;
    wanted->target_kind = HWS_TARGET_SYSTEM;
    return series_filter_choose_cpus(filter, cli_value(call, "cpu"), call->host, why);
}

static bool read_output_options(invocation *call, settings *wanted, problem *why)
{
    const char *separator = cli_value(call, "field-separator");
    if (separator != NULL && (*separator == '\0' || call->json))
        return refuse(why, PROBLEM_INVALID, "give one, as in `-x ,`, and no --json",
                      "-x cannot be empty or JSON");
    if (!cli_duration(call, "interval-print", "ms", &wanted->interval_ns, why))
        return false;
    return (wanted->interval_ns >= HWS_MIN_INTERVAL_NS && wanted->interval_ns <= HWS_MAX_INTERVAL_NS) ||
           refuse(why, PROBLEM_INVALID, "give an interval from 100us to 60s", "-I cannot be %s",
                  cli_value(call, "interval-print"));
}

static bool read_options(invocation *call, repetition *all, instruments *chosen, problem *why)
{
    run_plan *plan = &all->plan;
    if (call->launched == NULL && plan->wanted->target_kind == HWS_TARGET_DEFAULT &&
        cli_value(call, "cpu") == NULL)
        return refuse(why, PROBLEM_INVALID,
                      "put it after --, as in `hwscope stat -r 5 -- ./benchmark`; or give -a or -p",
                      "stat needs a command to measure");
    const char *list;
    for (int at = 0; (list = cli_nth_value(call, "instruments", at)) != NULL; at++)
        if (!instruments_parse(chosen, list, why))
            return false;
    if (call->launched == NULL && chosen->timestamps[FAMILY_WALL_CLOCK])
        return refuse(why, PROBLEM_INVALID, "give a command after --", "timestamps are those of a command");
    plan->command = call->launched;
    plan->name = cli_value(call, "name");
    return cli_integer(call, repeat_option(call), 1, STAT_MAX_RUNS, &all->runs, why) &&
           cli_habits(call, &all->habits, why) &&
           (plan->name == NULL || session_name_check(plan->name, why)) &&
           (plan->host = cli_machine(call, why)) != NULL;
}

static bool write_report(const invocation *call, const stat_report *report, const line_printer *lines,
                         problem *why)
{
    if (call->json) {
        cJSON *document = stat_report_json(report);
        text out = {.sink = text_to_file, .arg = lines->file};
        json_print(&out, document);
        text_add(&out, "\n");
        text_finish(&out);
        cJSON_Delete(document);
    } else if (lines->separator == NULL) {
        fputs(lines->columns > 0 ? "\n" : "", lines->file);
        print_stat_report(report, lines->file);
    } else {
        print_separated_report(lines, report);
    }
    return !ferror(lines->file) || refuse(why, PROBLEM_STORAGE, "check the disk or the pipe",
                                          "cannot write the report: %s", strerror(errno));
}

/* Gives the exit code. What was measured before a problem is still reported. */
static int measure(invocation *call, repetition *all, stat_report *report, problem *why)
{
    /* The command owns standard output, unless a document is asked for there. */
    const char *path = cli_value(call, "output");
    output_file file;
    if ((all->plan.name != NULL && (all->plan.sessions = cli_store(call, true, why)) == NULL) ||
        !output_open(&file, path, call->sessions, why))
        return 0;
    line_printer lines = {path != NULL || call->json ? file.file : stderr, &report->filter,
                          cli_value(call, "field-separator")};
    all->plan.output_to_stderr = lines.file == stdout;
    if (cli_value(call, "interval-print") != NULL && !call->json)
        report->intervals = (interval_queue){all->plan.wanted->interval_ns, print_interval, &lines};
    int exit_code;
    bool has_report = (stat_repeat(all, report, &exit_code, why) && call->json) || report->runs > 0;
    call->answered = has_report;
    output_close(&file, has_report && write_report(call, report, &lines, why), why);
    return exit_code;
}

static int run(invocation *call, problem *why)
{
    settings wanted;
    instruments chosen = {0};
    repetition all = {.plan.wanted = &wanted, .runs = 1};
    int exit_code = 0;
    if (cli_settings(call, &wanted, why) && read_output_options(call, &wanted, why) &&
        read_options(call, &all, &chosen, why)) {
        stat_report report = {&chosen, call->launched, machine_is_simulated(call->host)};
        if (read_cpus(call, &wanted, &report.filter, why) &&
            stat_choose_counters(&report, all.plan.host, &wanted, why))
            exit_code = measure(call, &all, &report, why);
        stat_report_free(&report);
    }
    settings_free(&wanted);
    return exit_code;
}

static const cli_option options[] = {
    {"repeat", 'r', "N", "measure N runs (default 1)"},
    HABIT_OPTIONS,
    {"duration", 'd', "TIME", "end each run after this long"},
    {"cpu", 'C', "N,M-K", "count all that runs on these CPUs"},
    {"interval-print", 'I', "TIME", "sample at this interval, and print a line for each"},
    {"field-separator", 'x', "SEP", "print perf's fields, separated by SEP"},
    {"instruments", 0, "I,J", "choose counters by Arm Compute Library's instrument names"},
    {"name", 'n', "NAME", "store each run as a session of this name, ready for `compare`"},
    {"output", 'o', "FILE", "write the report there, and not to standard error"},
    {NULL},
};

const cli_command stat_command = {
    .name = "stat",
    .usage = "[OPTIONS] [-a | -C CPUS | -p N,M] [-- CMD]",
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
    .options = {options, sampling_options, target_options},
    .launches = true,
    .run = run,
};
