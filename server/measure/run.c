#include "measure/run.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "measure/launch.h"
#include "measure/measurement.h"
#include "support/clock.h"
#include "support/signals.h"

#define EXIT_GRACE_NS (5 * NS_PER_S)
#define EXIT_POLL_NS (20 * NS_PER_MS)

typedef struct {
    const run_plan *plan;
    run_result *result;
    measurement measuring;
    launch child;
    sigset_t awaited;
    bool has_ended_itself; /* The command has. */
} run;

/* Gives false once the deadline has passed, the command has exited or the user has interrupted. */
static bool wait_until(run *r, int64_t deadline_ns)
{
    int64_t left_ns = deadline_ns - clock_ns(CLOCK_MONOTONIC);
    struct timespec timeout = timespec_of(left_ns > 0 ? left_ns : 0);
    int signal = sigtimedwait(&r->awaited, NULL, &timeout);
    bool interrupts = signal > 0 && signal != SIGCHLD;
    r->result->interrupted |= interrupts;
    return left_ns > 0 && !interrupts && !(r->child.pid > 0 && launch_has_exited(&r->child));
}

static bool pump_until_over(run *r, problem *why)
{
    measurement *m = &r->measuring;
    int64_t end_ns =
        m->wanted->duration_ns > 0 ? clock_ns(CLOCK_MONOTONIC) + m->wanted->duration_ns : INT64_MAX;
    while (!m->progress.finished) {
        int64_t now = clock_ns(CLOCK_MONOTONIC);
        /* The sampler ends the duration itself: look just after it has. */
        int64_t deadline_ns =
            end_ns > now && end_ns - now < PUMP_PERIOD_NS ? end_ns + NS_PER_MS : now + PUMP_PERIOD_NS;
        while (wait_until(r, deadline_ns) && clock_ns(CLOCK_MONOTONIC) < deadline_ns)
            continue;
        if (r->result->interrupted || (r->child.pid > 0 && launch_has_exited(&r->child)))
            break;
        if (r->child.pid > 0)
            launch_forget_stops(&r->child);
        if (!measurement_pump(m, why))
            return false;
        if (r->plan->on_progress != NULL)
            r->plan->on_progress(r->plan->arg, &m->progress, m->session_id);
    }
    return true;
}

static void send_signal(void *signal, int pid)
{
    kill(pid, *(int *)signal);
}

/* Another interrupt cuts the grace short. */
static void end_processes(run *r)
{
    hws_command_tree *tree = hws_command_tree_open(r->child.pid);
    int64_t deadline_ns = clock_ns(CLOCK_MONOTONIC) + EXIT_GRACE_NS;
    bool any_left = tree != NULL && hws_command_tree_visit(tree, send_signal, &(int){SIGTERM}) > 0;
    /* One that is stopped would not act on it. */
    any_left = any_left && hws_command_tree_visit(tree, send_signal, &(int){SIGCONT}) > 0;
    struct timespec pause = timespec_of(EXIT_POLL_NS);
    while (any_left && clock_ns(CLOCK_MONOTONIC) < deadline_ns) {
        int signal = sigtimedwait(&r->awaited, NULL, &pause);
        if (signal > 0 && signal != SIGCHLD) {
            r->result->interrupted = true;
            break;
        }
        any_left = hws_command_tree_visit(tree, NULL, NULL) > 0;
    }
    /* They may fork until they die. */
    for (int rounds = 0; any_left && rounds < 10; rounds++)
        any_left = hws_command_tree_visit(tree, send_signal, &(int){SIGKILL}) > 0;
    hws_command_tree_close(tree);
    kill(r->child.pid, SIGKILL);
}

/* A command that outlasts its measurement is ended with its descendants, which is no failure of its own. What
 * one leaves running when it exits by itself is left alone. */
static void end_command(run *r)
{
    if (r->child.is_released && !r->has_ended_itself)
        end_processes(r);
    launch_reap(&r->child);
}

/* The session says so too, so that nobody takes it for a good run. */
static void report_failure(run *r)
{
    if (r->child.pid <= 0 || r->result->interrupted || !launch_has_exited(&r->child) ||
        r->child.exit_code == 0)
        return;
    r->result->exit_code = r->child.exit_code;
    r->result->signal = r->child.signal;
    if (r->measuring.writer == NULL)
        return;
    char code[16];
    char note[64];
    snprintf(code, sizeof code, "%d", r->child.exit_code);
    snprintf(note, sizeof note, "The command failed with exit code %s", code);
    int64_t now = clock_ns(CLOCK_BOOTTIME);
    hws_sink sink = session_writer_sink(r->measuring.writer);
    sink.event(sink.self, &(hws_event){HWS_EVENT_CONDITION, now, now, "exit_code", code, ""});
    sink.event(sink.self, &(hws_event){HWS_EVENT_NOTE, now, now, note, "", ""});
}

static bool refuse_command(run *r, int failure, problem *why)
{
    problem ignored;
    launch_forget_sampler(&r->child);
    measurement_finish(&r->measuring, NULL, &ignored);
    if (r->measuring.session_id != 0)
        sessions_delete(r->plan->sessions, r->measuring.session_id, &ignored);
    r->has_ended_itself = true;
    r->result->exit_code = failure == ENOENT ? 127 : 126;
    return refuse(why, PROBLEM_FAILED,
                  failure == ENOENT
                      ? "check its spelling and PATH; one in this folder needs ./ before its name"
                      : "check that it is an executable file for this machine",
                  "cannot run %s: %s", r->plan->command[0], strerror(failure));
}

/* What the measurement lacks although nothing failed. */
static bool check_whole(const run *r, problem *why)
{
    const measurement *m = &r->measuring;
    if (r->child.is_end_unknown)
        return refuse(why, PROBLEM_CANNOT_MEASURE, "run it again, and do not stop hwscope meanwhile",
                      "%s exited while hwscope was stopped, so its time is not known", r->plan->command[0]);
    return hws_sampler_found_target(m->sampler) ||
           refuse(why, PROBLEM_CANNOT_MEASURE,
                  "check the name against `ps -A -o comm,args`: it is a program's, a script's or a package's",
                  "no process called %.200s appeared", m->wanted->target_name);
}

static bool measure(run *r, problem *why)
{
    measurement *m = &r->measuring;
    machine_keep_off_big_cores(m->host);
    if (!measurement_start(m, why))
        return false;
    int failure = r->child.pid > 0 ? launch_release(&r->child, m->sampler) : 0;
    if (failure != 0)
        return refuse_command(r, failure, why);
    bool pumped = pump_until_over(r, why);
    launch_forget_sampler(&r->child);
    r->has_ended_itself = r->child.pid > 0 && !r->result->interrupted && launch_has_exited(&r->child);
    report_failure(r);
    pumped = pumped && check_whole(r, why);
    problem finishing = {0};
    bool finished = measurement_finish(m, pumped ? NULL : why, &finishing);
    if (pumped && !finished)
        *why = finishing;
    r->result->session_id = m->session_id;
    r->result->progress = m->progress;
    return pumped && finished;
}

/* The session keeps the command line, cut to fit. */
static void aim_at_command(settings *wanted, pid_t pid, char **command)
{
    if (wanted->target_kind != HWS_TARGET_DEFAULT)
        return;
    wanted->target_kind = HWS_TARGET_COMMAND;
    wanted->pids[0] = pid;
    size_t size = sizeof wanted->target_name;
    for (size_t length = 0; *command != NULL && length < size; command++)
        length += (size_t)snprintf(wanted->target_name + length, size - length, "%s%s", length > 0 ? " " : "",
                                   *command);
}

bool run_measurement(const run_plan *plan, run_result *result, problem *why)
{
    *result = (run_result){0};
    settings wanted = *plan->wanted;
    run r = {.plan = plan,
             .result = result,
             .awaited = stop_signals(),
             .measuring = {plan->host, &wanted, plan->sessions, plan->name}};
    if (plan->sink != NULL)
        r.measuring.sinks[0] = *plan->sink;

    /* Put back afterwards, so that the next command launched gets what this one did. */
    sigset_t mask;
    cpu_set_t affinity;
    struct rlimit descriptors;
    sigaddset(&r.awaited, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigset_t blocked = r.awaited;
    sigaddset(&blocked, SIGCONT);
    pthread_sigmask(SIG_BLOCK, &blocked, &mask);
    bool knows_affinity = sched_getaffinity(0, sizeof affinity, &affinity) == 0;
    getrlimit(RLIMIT_NOFILE, &descriptors);

    bool measured =
        plan->command == NULL || launch_prepare(&r.child, plan->command, plan->output_to_stderr, &mask, why);
    if (measured && plan->command != NULL)
        aim_at_command(&wanted, r.child.pid, plan->command);
    measured = measured && measure(&r, why);
    if (r.child.pid > 0)
        end_command(&r);

    setrlimit(RLIMIT_NOFILE, &descriptors);
    if (knows_affinity)
        sched_setaffinity(0, sizeof affinity, &affinity);
    /* An interrupt that came while the session was being finished has had its way already. */
    r.child.pid = 0;
    wait_until(&r, 0);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return measured;
}
