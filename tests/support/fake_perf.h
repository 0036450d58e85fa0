/* A made-up machine behind the os seam: its sysfs, and perf events that count at known rates while a test
 * lets time pass. It has one task, which is every pid. */
#ifndef TESTS_SUPPORT_FAKE_PERF_H
#define TESTS_SUPPORT_FAKE_PERF_H

#include <linux/perf_event.h>

#include "hwscope/hwscope.h"

enum { FAKE_FIRST_TYPE = 8, FAKE_UNCORE_TYPE = 30, FAKE_ASLEEP = -1 };

/* Each has a PMU of its own, armv8_pmuv3_N, whose type is FAKE_FIRST_TYPE + N. */
typedef struct {
    uint32_t midr;
    unsigned cpus;
    unsigned counters;
    unsigned slots; /* 0 for a core with no slot events. */
    unsigned held;  /* Counters that something else has pinned, which opening a group does not notice. */
    uint16_t lacks; /* The code of one more event that it does not have. */
} fake_cluster;

typedef struct {
    hws_os os;
    hws_os native;
    const char *root;
    int paranoid; /* These two are 2 and 0 at first. */
    int user;
    double (*rate)(uint64_t config); /* Events per ns at a speed of 1. At first 1 for each. */
    double speed[HWS_MAX_CPUS];      /* At first 1. */
    double share[HWS_MAX_CPUS];      /* How much of its PMU's time other programs leave. At first 1. */
    bool takes_turns;                /* Each step runs one of a CPU's groups, not a share of each. */
    bool needs_exclude_guest;        /* As Apple's PMU driver does. */
    bool predates_inherit_thread;
    bool runs_while_opening;
    int opens_to_failure; /* Counts down; the perf_event_open() that reaches 0 fails. */
    int open_count;
    int read_count;
    bool is_limit_raised;
    struct perf_event_attr last_counted; /* The leader that was enabled last. */
} fake_machine;

extern fake_machine fake;

/* The list ends with a cluster of no CPUs. */
void fake_perf_reset(const fake_cluster *list);
/* Writes a file below /sys/bus/event_source/devices. */
void fake_pmu_file(const char *path, const char *text);
void fake_set_online(int cpu, bool online);
/* Lets time pass with the task on that CPU, or FAKE_ASLEEP. */
void fake_pass(int64_t ns, int task_cpu);
/* The leader's descriptor of the first open event with this config, or -1. */
int fake_group_of(uint64_t config);

#endif
