#include "measure/launch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hwscope/command.h"

/* The settings come as one packet each. One without "=" says go. */
static _Noreturn void run_child(int channel, char **command, bool output_to_stderr, const sigset_t *mask)
{
    static char setting[65536];
    for (;;) {
        ssize_t length = recv(channel, setting, sizeof setting - 1, 0);
        if (length <= 0)
            _exit(127);
        setting[length] = '\0';
        char *value = strchr(setting, '=');
        if (value == NULL)
            break;
        *value++ = '\0';
        setenv(setting, value, 1);
    }
    snprintf(setting, sizeof setting, "%d", (int)getpid());
    setenv(HWS_COMMAND_VARIABLE, setting, 1);
    if (output_to_stderr)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(command[0], command);
    int failure = errno;
    send(channel, &failure, sizeof failure, MSG_NOSIGNAL);
    _exit(127);
}

bool launch_prepare(launch *child, char **command, bool output_to_stderr, const sigset_t *mask, problem *why)
{
    int ends[2] = {-1, -1};
    fflush(NULL);
    pid_t pid = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid == 0) {
        close(ends[0]);
        run_child(ends[1], command, output_to_stderr, mask);
    }
    if (pid < 0) {
        problem_set(why, PROBLEM_FAILED, "check the limits that `ulimit -a` shows", "cannot start %s: %s",
                    command[0], strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    *child = (launch){.pid = pid, .channel = ends[0]};
    if (pid > 0)
        child->clock = exit_clock_start(pid, ends[0]);
    return pid > 0;
}

static bool has_been_stopped(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGCONT);
}

void launch_forget_stops(launch *child)
{
    sigset_t continued;
    sigemptyset(&continued);
    sigaddset(&continued, SIGCONT);
    if (has_been_stopped() && !launch_has_exited(child))
        sigtimedwait(&continued, NULL, &(struct timespec){0});
}

static void *wait_for_exit(void *arg)
{
    launch *child = arg;
    waitid(P_PID, (id_t)child->pid, &(siginfo_t){0}, WEXITED | WNOWAIT);
    hws_sampler *sampler = __atomic_exchange_n(&child->sampler, NULL, __ATOMIC_ACQ_REL);
    if (sampler != NULL && !has_been_stopped()) {
        hws_sampler_command_ended(sampler);
    } else if (sampler != NULL) {
        int64_t ended_ns = exit_clock_read(&child->clock);
        child->is_end_unknown = ended_ns == HWS_NOT_MEASURED;
        hws_sampler_command_ended_at(sampler, ended_ns);
    }
    return NULL;
}

static void join_waiter(launch *child)
{
    if (child->has_waiter)
        pthread_join(child->waiter, NULL);
    child->has_waiter = false;
}

void launch_forget_sampler(launch *child)
{
    if (child->has_waiter &&
        (launch_has_exited(child) || __atomic_exchange_n(&child->sampler, NULL, __ATOMIC_ACQ_REL) == NULL))
        join_waiter(child);
}

int launch_release(launch *child, hws_sampler *sampler)
{
    for (const char *const *setting = hws_sampler_environment(sampler); *setting != NULL; setting++)
        send(child->channel, *setting, strlen(*setting), MSG_NOSIGNAL);
    launch_forget_stops(child);
    child->is_released = true;
    child->sampler = sampler;
    child->has_waiter = pthread_create(&child->waiter, NULL, wait_for_exit, child) == 0;
    hws_sampler_command_began(sampler);
    send(child->channel, "go", 2, MSG_NOSIGNAL);
    int failure = 0;
    return recv(child->channel, &failure, sizeof failure, 0) == sizeof failure ? failure : 0;
}

bool launch_has_exited(launch *child)
{
    siginfo_t ended = {0};
    if (waitid(P_PID, (id_t)child->pid, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0)
        return false;
    child->signal = ended.si_code != CLD_EXITED ? ended.si_status : 0;
    child->exit_code = child->signal != 0 ? 128 + child->signal : ended.si_status;
    return true;
}

void launch_reap(launch *child)
{
    close(child->channel);
    join_waiter(child);
    exit_clock_end(&child->clock);
    waitpid(child->pid, NULL, 0);
}
