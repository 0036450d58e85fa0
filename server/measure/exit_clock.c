#include "measure/exit_clock.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hwscope/series.h"
#include "support/clock.h"

enum { ANSWER_TIMEOUT_MS = 1000 };

/* A session of its own keeps it clear of the terminal's signals. It ends when hwscope does. */
static _Noreturn void keep_time(int command_fd, int channel)
{
    setsid();
    prctl(PR_SET_NAME, "hws-exit-clock");
    struct pollfd fds[] = {{command_fd, POLLIN}, {channel, POLLIN}};
    int ready = poll(fds, 2, -1);
    int64_t now_ns = clock_ns(CLOCK_BOOTTIME);
    sigset_t pending;
    if (ready > 0 && fds[0].revents != 0 && sigpending(&pending) == 0 && !sigismember(&pending, SIGCONT))
        send(channel, &now_ns, sizeof now_ns, MSG_NOSIGNAL);
    _exit(0);
}

exit_clock exit_clock_start(pid_t command, int foreign_fd)
{
    int ends[2];
    int command_fd = (int)syscall(SYS_pidfd_open, command, 0);
    if (command_fd < 0)
        return (exit_clock){0};
    exit_clock clock = {0};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0) {
        pid_t pid = fork();
        if (pid == 0) {
            close(foreign_fd);
            close(ends[0]);
            keep_time(command_fd, ends[1]);
        }
        close(ends[1]);
        if (pid > 0)
            clock = (exit_clock){pid, ends[0]};
        else
            close(ends[0]);
    }
    close(command_fd);
    return clock;
}

int64_t exit_clock_read(const exit_clock *clock)
{
    int64_t time_ns;
    bool has_answered = clock->pid != 0 &&
                        poll(&(struct pollfd){clock->channel, POLLIN}, 1, ANSWER_TIMEOUT_MS) > 0 &&
                        recv(clock->channel, &time_ns, sizeof time_ns, 0) == sizeof time_ns;
    return has_answered ? time_ns : HWS_NOT_MEASURED;
}

void exit_clock_end(exit_clock *clock)
{
    if (clock->pid == 0)
        return;
    close(clock->channel);
    kill(clock->pid, SIGKILL);
    waitpid(clock->pid, NULL, 0);
    clock->pid = 0;
}
