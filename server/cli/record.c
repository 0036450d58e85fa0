/* hwscope record */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli/sampling_options.h"
#include "cli/summary_table.h"
#include "measure/run.h"
#include "measure/session_writer.h"
#include "support/clock.h"

#define CLEAR_LINE "\r\033[K"

static void show_progress(void *host, const hws_progress *progress, int64_t session_id)
{
    char elapsed[32];
    fprintf(stderr, CLEAR_LINE "Recording session %lld%s: %s, %lld samples, %lld lost. Ctrl-C ends it.",
            (long long)session_id, machine_is_simulated(host) ? " (simulated)" : "",
            duration_text((double)(clock_ns(CLOCK_BOOTTIME) - progress->start_ns) / NS_PER_MS, elapsed),
            (long long)progress->samples, (long long)progress->lost_samples);
}

static int record(invocation *call, const settings *wanted, problem *why)
{
    run_plan plan = {.wanted = wanted,
                     .command = call->launched,
                     .output_to_stderr = call->json,
                     .name = cli_value(call, "name")};
    if ((plan.name != NULL && !session_name_check(plan.name, why)) ||
        (plan.host = cli_machine(call, why)) == NULL || (plan.sessions = cli_store(call, true, why)) == NULL)
        return 0;
    if (isatty(STDERR_FILENO)) {
        plan.on_progress = show_progress;
        plan.arg = call->host;
    }
    run_result result;
    bool recorded = run_measurement(&plan, &result, why);
    if (plan.on_progress != NULL)
        fputs(CLEAR_LINE, stderr);
    if (recorded)
        cli_answer_summary(call, &(session_query){.id = result.session_id, .from_ms = NAN, .to_ms = NAN},
                           why);
    if (recorded && result.signal != 0)
        problem_set(why, PROBLEM_FAILED, NULL, "%s was killed by signal %d (%s)", plan.command[0],
                    result.signal, strsignal(result.signal));
    else if (recorded && result.exit_code != 0)
        problem_set(why, PROBLEM_FAILED, NULL, "%s failed with exit code %d", plan.command[0],
                    result.exit_code);
    return result.exit_code;
}

static int run(invocation *call, problem *why)
{
    settings wanted;
    int exit_code = cli_settings(call, &wanted, why) ? record(call, &wanted, why) : 0;
    settings_free(&wanted);
    return exit_code;
}

static const cli_option options[] = {
    {"name", 'n', "NAME", "the session's name; `compare` takes all sessions of one name as repeated runs"},
    {"duration", 'd', "TIME", "stop after this long (default: at Ctrl-C, or when the target exits)"},
    {NULL},
};

const cli_command record_command = {
    .name = "record",
    .usage = "[OPTIONS] [-a | --pid N | --app NAME | --cgroup PATH | -- CMD]",
    .summary = "Record one session and print its summary",
    .details = "With no target, it measures the most that this user may see. A command is measured with its "
               "children,\n"
               "from exec to exit, and is ended if the recording ends first. With -a too, the whole system "
               "is measured\n"
               "while it runs.",
    .options = {options, sampling_options, target_options},
    .launches = true,
    .run = run,
};
