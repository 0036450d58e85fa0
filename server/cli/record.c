/* hwscope record */
#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli/output_file.h"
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

/* The summary is printed as `show` prints it, to a standard output that leads to `fd` meanwhile. */
static bool print_summary(invocation *call, int64_t session_id, int fd, problem *why)
{
    int own_fd = dup(STDOUT_FILENO);
    dup2(fd, STDOUT_FILENO);
    cli_answer_summary(call, &(session_query){.id = session_id, .from_ms = NAN, .to_ms = NAN}, why);
    bool is_written = fflush(stdout) == 0 && !ferror(stdout);
    int failure = errno;
    clearerr(stdout);
    dup2(own_fd, STDOUT_FILENO);
    close(own_fd);
    return is_written ? call->answered
                      : refuse(why, PROBLEM_STORAGE, "`hwscope show latest` prints it again",
                               "cannot write the summary: %s", strerror(failure));
}

static int record(invocation *call, const settings *wanted, problem *why)
{
    run_plan plan = {.wanted = wanted, .command = call->launched, .name = cli_value(call, "name")};
    if ((plan.name != NULL && !session_name_check(plan.name, why)) ||
        (plan.host = cli_machine(call, why)) == NULL || (plan.sessions = cli_store(call, true, why)) == NULL)
        return 0;
    /* A command owns standard output, unless the report is asked for there. */
    const char *path = cli_value(call, "output");
    output_file report;
    if (!output_open(&report, path, plan.sessions, why))
        return 0;
    bool is_on_stderr = path == NULL && !call->json && plan.command != NULL;
    plan.output_to_stderr = !is_on_stderr && report.file == stdout;
    if (isatty(STDERR_FILENO)) {
        plan.on_progress = show_progress;
        plan.arg = call->host;
    }
    run_result result;
    bool recorded = run_measurement(&plan, &result, why);
    if (plan.on_progress != NULL)
        fputs(CLEAR_LINE, stderr);
    int fd = is_on_stderr ? STDERR_FILENO : fileno(report.file);
    output_close(&report, recorded && print_summary(call, result.session_id, fd, why), why);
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
    {"output", 'o', "FILE",
     "write the summary there (default: standard output, or with a command standard error)"},
    {NULL},
};

const cli_command record_command = {
    .name = "record",
    .usage = "[OPTIONS] [-a | --pid N,M | --app NAME | --cgroup PATH | -- CMD]",
    .summary = "Record one session and print its summary",
    .details =
        "With no target, it measures the most that this user may see. Processes are measured with their\n"
        "descendants. A command is measured from exec to exit and keeps standard output; if the recording\n"
        "ends first, it is ended with its descendants. With -a too, the whole system is measured meanwhile.",
    .options = {options, sampling_options, target_options},
    .launches = true,
    .run = run,
};
