#include "stat/spawn.h"

#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/signals.h"

static int start(char **command, bool output_to_stderr, const sigset_t *mask, pid_t *pid, run_result *result)
{
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&actions);
    int failure =
        output_to_stderr ? posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO) : 0;
    result->progress.start_ns = result->progress.command_began_ns = clock_ns(CLOCK_BOOTTIME);
    if (failure == 0)
        failure = posix_spawnp(pid, command[0], &actions, &attributes, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static void await_exit(pid_t pid, const sigset_t *awaited, run_result *result)
{
    int status = 0;
    do {
        int signal = sigwaitinfo(awaited, NULL);
        result->progress.command_ended_ns = clock_ns(CLOCK_BOOTTIME);
        if (signal > 0 && signal != SIGCHLD) {
            kill(pid, result->interrupted ? SIGKILL : SIGTERM);
            result->interrupted = true;
        }
    } while (waitpid(pid, &status, WNOHANG) == 0);
    /* hwscope was stopped, and may have seen the exit late. */
    sigset_t pending;
    if (sigpending(&pending) == 0 && sigismember(&pending, SIGCONT))
        result->progress.command_ended_ns = HWS_NOT_MEASURED;
    if (result->interrupted)
        return;
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result->exit_code = result->signal != 0 ? 128 + result->signal : WEXITSTATUS(status);
}

int spawn_and_wait(char **command, bool output_to_stderr, run_result *result)
{
    *result = (run_result){0};
    sigset_t awaited = stop_signals();
    sigaddset(&awaited, SIGCHLD);
    sigset_t blocked = awaited;
    sigaddset(&blocked, SIGCONT);
    sigset_t mask;
    signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_BLOCK, &blocked, &mask);
    pid_t pid;
    int failure = start(command, output_to_stderr, &mask, &pid, result);
    if (failure == 0)
        await_exit(pid, &awaited, result);
    /* Ctrl-C reaches the command too, whose exit may be seen first. */
    for (int signal; (signal = sigtimedwait(&awaited, NULL, &(struct timespec){0})) > 0;)
        result->interrupted |= signal != SIGCHLD;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return failure;
}

bool run_helper_line(const char *line, const char *option, problem *why)
{
    if (line == NULL)
        return true;
    run_result result;
    int failure = spawn_and_wait((char *[]){"sh", "-c", (char *)line, NULL}, true, &result);
    if (failure != 0)
        return refuse(why, PROBLEM_CANNOT_MEASURE, "check PATH", "cannot run sh for %s: %s", option,
                      strerror(failure));
    if (result.interrupted)
        return refuse(why, PROBLEM_FAILED, NULL, "interrupted during %s", option);
    return result.exit_code == 0 ||
           refuse(why, PROBLEM_CANNOT_MEASURE, "end it with `|| true` if it may fail",
                  "the %s command failed with exit code %d", option, result.exit_code);
}
