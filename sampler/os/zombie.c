#include "os/zombie.h"

#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* The kernel's struct rusage, whose times are longs whatever the C library's time_t is. */
enum { USER_S, USER_US, SYSTEM_S, SYSTEM_US, PEAK_KB, USAGE_WORDS = 18 };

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

bool hws_read_zombie(int pid, hws_zombie_usage *usage)
{
    long words[USAGE_WORDS] = {0};
    bool is_zombie = peek(pid, words);
    *usage = (hws_zombie_usage){.user_ns = (words[USER_S] * INT64_C(1000000) + words[USER_US]) * 1000,
                                .system_ns = (words[SYSTEM_S] * INT64_C(1000000) + words[SYSTEM_US]) * 1000,
                                .peak_bytes = words[PEAK_KB] * INT64_C(1024)};
    return is_zombie;
}
