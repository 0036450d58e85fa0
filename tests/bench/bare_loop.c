/* The least that a sampling thread can do: wake every millisecond and read one group of six software events
 * on each CPU, keeping nothing. Runs until it is killed. */
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "os/thread.h"

int main(void)
{
    static const uint64_t events[] = {PERF_COUNT_SW_TASK_CLOCK,      PERF_COUNT_SW_CONTEXT_SWITCHES,
                                      PERF_COUNT_SW_CPU_MIGRATIONS,  PERF_COUNT_SW_PAGE_FAULTS,
                                      PERF_COUNT_SW_PAGE_FAULTS_MIN, PERF_COUNT_SW_PAGE_FAULTS_MAJ};
    static int leaders[1024];
    int cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);
    for (int cpu = 0; cpu < cpus; cpu++) {
        for (int at = 0; at < 6; at++) {
            struct perf_event_attr attributes = {.size = sizeof attributes,
                                                 .type = PERF_TYPE_SOFTWARE,
                                                 .config = events[at],
                                                 .read_format = PERF_FORMAT_GROUP};
            int fd = (int)syscall(SYS_perf_event_open, &attributes, -1, cpu, at == 0 ? -1 : leaders[cpu], 0);
            if (fd < 0) {
                perror("perf_event_open");
                return 1;
            }
            leaders[cpu] = at == 0 ? fd : leaders[cpu];
        }
    }
    hws_thread_be_punctual();
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    for (;;) {
        deadline.tv_nsec += 1000000;
        deadline.tv_sec += deadline.tv_nsec / 1000000000;
        deadline.tv_nsec %= 1000000000;
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL);
        uint64_t reading[7];
        for (int cpu = 0; cpu < cpus; cpu++)
            if (read(leaders[cpu], reading, sizeof reading) < 0)
                return 1;
    }
}
