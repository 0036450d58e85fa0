/* What the machine itself allows at 1 ms on every CPU, with nothing read or kept.
 *   bare_timers interrupts      the kernel's timer interrupts alone, until it is killed
 *   bare_timers wake SECONDS    a thread pinned to each CPU; prints the most ticks that one of them missed */
#include <linux/perf_event.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/thread.h"
#include "support/clock.h"

typedef struct {
    pthread_t thread;
    int cpu;
    int64_t ticks;
    int64_t missed;
} timer;

static int interrupt_every_cpu(int cpus)
{
    struct perf_event_attr attributes = {.size = sizeof attributes,
                                         .type = PERF_TYPE_SOFTWARE,
                                         .config = PERF_COUNT_SW_CPU_CLOCK,
                                         .sample_period = NS_PER_MS};
    for (int cpu = 0; cpu < cpus; cpu++) {
        if (syscall(SYS_perf_event_open, &attributes, -1, cpu, -1, 0) < 0) {
            perror("perf_event_open");
            return 1;
        }
    }
    return pause();
}

static void *wake(void *arg)
{
    timer *self = arg;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(self->cpu, &one);
    sched_setaffinity(0, sizeof one, &one);
    hws_thread_be_punctual();
    int64_t start_ns = clock_ns(CLOCK_MONOTONIC);
    for (int64_t tick = 1; tick <= self->ticks; tick++) {
        struct timespec due = timespec_of(start_ns + tick * NS_PER_MS);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
        int64_t reached = (clock_ns(CLOCK_MONOTONIC) - start_ns) / NS_PER_MS;
        self->missed += reached - tick;
        tick = reached;
    }
    return NULL;
}

int main(int count, char **arguments)
{
    static timer timers[CPU_SETSIZE];
    int cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);
    if (count < 3 || strcmp(arguments[1], "wake") != 0)
        return interrupt_every_cpu(cpus);
    for (int cpu = 0; cpu < cpus; cpu++) {
        timers[cpu] = (timer){.cpu = cpu, .ticks = (int64_t)(1000 * strtod(arguments[2], NULL))};
        pthread_create(&timers[cpu].thread, NULL, wake, &timers[cpu]);
    }
    int64_t most = 0;
    for (int cpu = 0; cpu < cpus; cpu++) {
        pthread_join(timers[cpu].thread, NULL);
        most = timers[cpu].missed > most ? timers[cpu].missed : most;
    }
    printf("%lld\n", (long long)most);
    return 0;
}
