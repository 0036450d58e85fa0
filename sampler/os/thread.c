#include "os/thread.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int hws_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *arg)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(thread, NULL, run, arg);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure == 0)
        pthread_setname_np(*thread, name);
    return -failure;
}

void hws_thread_be_punctual(void)
{
    prctl(PR_SET_TIMERSLACK, 1UL, 0UL, 0UL, 0UL);
    pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){.sched_priority = 1});
}

void hws_gate_open(hws_gate *gate)
{
    __atomic_store_n(&gate->is_open, 1, __ATOMIC_RELEASE);
    syscall(SYS_futex, &gate->is_open, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

bool hws_gate_is_open(const hws_gate *gate)
{
    return __atomic_load_n(&gate->is_open, __ATOMIC_ACQUIRE) != 0;
}

/* A bare futex costs one system call for each sample; a condition variable costs two. */
bool hws_gate_wait(hws_gate *gate, int64_t deadline_ns)
{
    /* The kernel's own layout: a 32-bit C library may have a wider time_t. */
    const long deadline[2] = {(long)(deadline_ns / 1000000000), (long)(deadline_ns % 1000000000)};
    while (!hws_gate_is_open(gate)) {
        long result = syscall(SYS_futex, &gate->is_open, FUTEX_WAIT_BITSET_PRIVATE, 0,
                              deadline_ns == INT64_MAX ? NULL : deadline, NULL, FUTEX_BITSET_MATCH_ANY);
        if (result != 0 && errno != EINTR && errno != EAGAIN)
            return false;
    }
    return true;
}
