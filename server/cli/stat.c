/* hwscope stat */
#include <string.h>

#include "cli/sampling_options.h"
#include "cli/table.h"
#include "measure/session_writer.h"
#include "stat/report.h"

enum { MAX_RUNS = 10000 };

typedef struct {
    run_plan plan;
    stat_report report;
    int64_t warmups;
    int64_t runs;
    int64_t failures;
    run_result first_failure;
    bool interrupted;
} repetition;

/* Renamed, so that `compare` does not take it for one of the runs. */
static void set_session_aside(const run_plan *plan, const run_result *result)
{
    char name[128];
    snprintf(name, sizeof name, "%s: %.100s", result->interrupted ? "interrupted" : "failed", plan->name);
    cJSON *changes = cJSON_CreateObject();
    json_add_text(changes, "name", name);
    problem ignored;
    cJSON_Delete(sessions_edit(plan->sessions, result->session_id, changes, &ignored));
    cJSON_Delete(changes);
}

static void describe_failure(const run_result *result, char words[96])
{
    if (result->signal != 0)
        snprintf(words, 96, "was killed by signal %d (%s)", result->signal, strsignal(result->signal));
    else
        snprintf(words, 96, "failed with exit code %d", result->exit_code);
}

static bool run_once(repetition *all, int64_t number, bool warmup, problem *why)
{
    const char *label = warmup ? "Warm-up run" : "Run";
    if (all->warmups + all->runs > 1)
        fprintf(stderr, "%s %lld of %lld\n", label, (long long)number,
                (long long)(warmup ? all->warmups : all->runs));
    hws_sink sink = stat_report_begin_run(&all->report);
    run_plan plan = all->plan;
    plan.sink = &sink;
    plan.sessions = warmup ? NULL : plan.sessions;
    run_result result;
    bool measured = run_measurement(&plan, &result, why);
    bool succeeded = measured && result.exit_code == 0 && !result.interrupted;
    stat_report_end_run(&all->report, &result, succeeded && !warmup);
    all->interrupted = result.interrupted;
    if (!succeeded && result.session_id != 0)
        set_session_aside(&plan, &result);
    if (result.exit_code != 0 && all->failures++ == 0)
        all->first_failure = result;
    if (measured && result.exit_code != 0) {
        char failure[96];
        describe_failure(&result, failure);
        stat_report_add_failure(&all->report, number, warmup, &result);
        if (all->warmups + all->runs > 1)
            fprintf(stderr, "%s %lld %s\n", label, (long long)number, failure);
    }
    return measured && (!all->report.out_of_memory || refuse_memory(why));
}

/* Gives the exit code. What was measured before a problem is still printed. */
static int repeat(invocation *call, repetition *all, problem *why)
{
    bool going = true;
    for (int64_t done = 0; going && !all->interrupted && done < all->warmups + all->runs; done++)
        going =
            run_once(all, done < all->warmups ? done + 1 : done - all->warmups + 1, done < all->warmups, why);
    cJSON *document = stat_report_finish(&all->report);
    if (!call->json && all->report.runs > 0)
        stat_print(document, all->report.chosen);
    if (call->json && (going || all->report.runs > 0))
        cli_answer(call, document, NULL);
    else
        cJSON_Delete(document);

    if (going && all->failures > 0) {
        char failure[96];
        describe_failure(&all->first_failure, failure);
        problem_set(why, PROBLEM_FAILED, NULL, "%s %s; %lld failed %s left out", all->plan.command[0],
                    failure, (long long)all->failures, all->failures == 1 ? "run is" : "runs are");
    } else if (going && all->interrupted) {
        problem_set(why, PROBLEM_FAILED, NULL, "interrupted after %zu of %lld runs", all->report.runs,
                    (long long)all->runs);
    }
    return all->first_failure.exit_code;
}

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
    plan->output_to_stderr = call->json;
    plan->name = cli_value(call, "name");
    return cli_integer(call, "repeat", 1, MAX_RUNS, &all->runs, why) &&
           cli_integer(call, "warmup", 0, MAX_RUNS, &all->warmups, why) &&
           (plan->name == NULL || session_name_check(plan->name, why)) &&
           (plan->host = cli_machine(call, why)) != NULL &&
           (plan->name == NULL || (plan->sessions = cli_store(call, true, why)) != NULL);
}

/* Wall time is always measured, and shown unless instruments alone were chosen and leave it out. */
static bool choose_counters(repetition *all, settings *wanted, problem *why)
{
    const instruments *chosen = all->report.chosen;
    if (!chosen->given && wanted->counters == NULL)
        return true;
    all->report.hides_wall_time = wanted->counters == NULL && chosen->scales[FAMILY_WALL_CLOCK] == NULL;
    return instruments_choose_counters(chosen, all->plan.host, wanted, all->report.messages, why) &&
           (chosen->scales[FAMILY_WALL_CLOCK] != NULL || settings_add_counters(wanted, "wall.time", why));
}

static int run(invocation *call, problem *why)
{
    settings wanted;
    instruments chosen = {0};
    repetition all = {.plan.wanted = &wanted, .runs = 1};
    int exit_code = 0;
    if (cli_settings(call, &wanted, why) && read_options(call, &all, &chosen, why)) {
        stat_report_open(&all.report, &chosen, call->launched, machine_is_simulated(call->host));
        if (choose_counters(&all, &wanted, why))
            exit_code = repeat(call, &all, why);
        else
            cJSON_Delete(stat_report_finish(&all.report));
    }
    settings_free(&wanted);
    return exit_code;
}

static const cli_option options[] = {
    {"repeat", 'r', "N", "measure N runs (default 1)"},
    {"warmup", 'w', "N", "first make N runs that do not count (default 0)"},
    {"instruments", 0, "I,J", "choose counters by Arm Compute Library's instrument names"},
    {"name", 'n', "NAME", "store each run as a session of this name, ready for `compare`"},
    {NULL},
};

const cli_command stat_command = {
    .name = "stat",
    .usage = "[OPTIONS] -- CMD",
    .summary = "Measure a command several times and print the statistics",
    .details =
        "A run's value is a count's total, a gauge's mean, or a formula over the whole run. A run that "
        "fails\n"
        "is reported and left out, and its exit code is passed on.\n\n"
        "Instruments, in any letter case. A suffix rescales only the printed table:\n"
        "  with _US, _MS or _S  WALL_CLOCK_TIMER, WALL_CLOCK_TIMESTAMPS, OPENCL_TIMER, OPENCL_TIMESTAMPS,\n"
        "                       SCHEDULER_TIMER, SCHEDULER_TIMESTAMPS (the program's own spans)\n"
        "  with _K or _M        PMU, PMU_CYCLE_COUNTER, PMU_INSTRUCTION_COUNTER, MALI, OPENCL_MEMORY_USAGE\n"
        "  with none            ALL, NONE",
    .options = {options, sampling_options},
    .launches = true,
    .run = run,
};
