#include "os/zombie.h"

#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* The kernel's struct rusage, whose times are longs whatever the C library's time_t is. */
enum { USAGE_PEAK_KB = 4, USAGE_WORDS = 18 };

static bool peek(int pid, long usage[USAGE_WORDS])
{
    siginfo_t ended = {0};
    return syscall(SYS_waitid, P_PID, pid, &ended, WEXITED | WNOHANG | WNOWAIT, usage) == 0 &&
           ended.si_pid != 0;
}

bool hws_is_zombie_child(int pid)
{
    return peek(pid, NULL);
}

int64_t hws_zombie_peak(int pid)
{
    long usage[USAGE_WORDS] = {0};
    return peek(pid, usage) ? (int64_t)usage[USAGE_PEAK_KB] * 1024 : 0;
}
