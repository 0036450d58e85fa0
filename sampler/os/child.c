#include "os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

/* The child gets default signals and a process group of its own, so that Ctrl-C does not cut its answer short
 * and whatever it starts can be ended with it. */
static int spawn_on(const char *const *argv, int input, int output, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

    sigset_t none;
    sigset_t all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

    int failure = posix_spawnp(pid, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return -failure;
}

/* Like pipe2(). The far end is raw, so that line ends stay as they are. */
static int open_terminal(int ends[2])
{
    if ((ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0)
        return -1;
    char name[64];
    struct termios modes;
    if (unlockpt(ends[0]) != 0 || ptsname_r(ends[0], name, sizeof name) != 0 ||
        (ends[1] = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0) {
        int failure = errno;
        close(ends[0]);
        errno = failure;
        return -1;
    }
    if (tcgetattr(ends[1], &modes) == 0) {
        cfmakeraw(&modes);
        tcsetattr(ends[1], TCSANOW, &modes);
    }
    return 0;
}

int hws_native_spawn(const hws_os *os, const char *const *argv, hws_child *child)
{
    (void)os;
    int input[2];
    int output[2];
    if (pipe2(input, O_CLOEXEC) != 0)
        return -errno;
    if ((child->on_terminal ? open_terminal(output) : pipe2(output, O_CLOEXEC)) != 0) {
        int failure = -errno;
        close(input[0]);
        close(input[1]);
        return failure;
    }
    pid_t pid = 0;
    int result = spawn_on(argv, input[0], output[1], &pid);
    close(input[0]);
    close(output[1]);
    if (result != 0) {
        close(input[1]);
        close(output[0]);
        return result;
    }
    *child =
        (hws_child){.pid = pid, .input = input[1], .output = output[0], .on_terminal = child->on_terminal};
    return 0;
}

int hws_native_interrupt(const hws_os *os, const hws_child *child)
{
    return kill(child->pid, SIGINT) == 0 ? 0 : -errno;
}

int hws_native_reap(const hws_os *os, hws_child *child, int64_t grace_ns)
{
    if (child->input >= 0)
        close(child->input);
    if (child->output >= 0)
        close(child->output);
    pid_t pid = child->pid;
    *child = (hws_child){.input = -1, .output = -1};
    if (pid <= 0)
        return -ECHILD;

    int status = 0;
    pid_t done;
    int64_t deadline = os->now(os, CLOCK_MONOTONIC) + grace_ns;
    long pause_ns = 250000;
    while ((done = waitpid(pid, &status, WNOHANG)) == 0 && os->now(os, CLOCK_MONOTONIC) < deadline) {
        nanosleep(&(struct timespec){.tv_nsec = pause_ns}, NULL);
        pause_ns = pause_ns < 16000000 ? pause_ns * 2 : pause_ns;
    }
    if (done == 0) {
        /* A child that changed its user, as run-as does, cannot be killed: do not wait for it. */
        if (kill(-pid, SIGKILL) != 0)
            return -errno;
        do
            done = waitpid(pid, &status, 0);
        while (done < 0 && errno == EINTR);
    }
    if (done < 0)
        return -errno;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
