/* CPU counters against work of a known size. */
#include <math.h>
#include <sched.h>
#include <stdio.h>

#include "check/parts.h"
#include "check/trial.h"
#include "check/workloads.h"

/* Other work on the machine can spoil a try, but a source that lies does so every time. */
enum { TRIES = 3 };

#define SLOWEST_MHZ 100.0
#define FASTEST_MHZ 10000.0

typedef struct cpu_check cpu_check;
struct cpu_check {
    const char *name;
    const char *counter;
    /* Gets an open trial. False if it does not start. */
    bool (*measure)(const cpu_check *check, trial *run, check_result *result, hws_error *error);
    void (*work)(void);
    int64_t (*account)(void);
    const char *unit;
    double per_unit;
    double size; /* Of the work, in `unit`. */
    double slack;
    char clock[HWS_NAME_SIZE]; /* The series of the cluster's clock, if it has one. */
};

static double account(const cpu_check *check, trial *run)
{
    return (double)subject_observe(run->subject, check->name, check->account()) / check->per_unit;
}

static void work(const cpu_check *check, const trial *run)
{
    if (run->subject->is_live)
        check->work();
}

/* The count must hold the work, and no more than the kernel has booked since just before counting began. */
static bool measure_bracketed(const cpu_check *check, trial *run, check_result *result, hws_error *error)
{
    double before_start = account(check, run);
    if (!trial_start(run, error))
        return false;
    double before_work = account(check, run);
    work(check, run);
    double least = floor(fmin(check->size, account(check, run) - before_work) * (1 - check->slack));
    trial_sample(run);
    double most = ceil((account(check, run) - before_start) * (1 + check->slack));
    double got = trial_value(run, check->counter) / check->per_unit;
    CHECK_SAY(result->expected, "%.0f %s (%.0f to %.0f)", check->size, check->unit, least, most);
    if (isnan(got))
        trial_blame_silence(run, result);
    else
        check_judge(result, got, check->unit, least, most);
    return true;
}

static bool measure_instructions(const cpu_check *check, trial *run, check_result *result, hws_error *error)
{
    if (!trial_start(run, error))
        return false;
    work(check, run);
    trial_sample(run);
    double got = trial_value(run, check->counter);
    CHECK_SAY(result->expected, "%.0f %s (within %.0f%%)", check->size, check->unit, 100 * check->slack);
    if (isnan(got))
        trial_blame_silence(run, result);
    else
        check_judge(result, got, check->unit, check->size * (1 - check->slack),
                    check->size * (1 + check->slack));
    return true;
}

static bool measure_cycles(const cpu_check *check, trial *run, check_result *result, hws_error *error)
{
    if (!trial_start(run, error))
        return false;
    /* The governor raises the clock meanwhile. */
    if (run->subject->is_live)
        workload_spin();
    trial_sample(run);
    double first_mhz = trial_value(run, check->clock) / 1e6;
    double before_us = account(check, run);
    work(check, run);
    double spent_us = account(check, run) - before_us;
    trial_sample(run);
    double last_mhz = trial_value(run, check->clock) / 1e6;
    double least = fmin(first_mhz, last_mhz) * (1 - check->slack);
    double most = fmax(first_mhz, last_mhz) * (1 + check->slack);
    if (isnan(least))
        CHECK_SAY(result->expected, "%.0f to %.0f MHz, as cpufreq gives no clock", least = SLOWEST_MHZ,
                  most = FASTEST_MHZ);
    else
        CHECK_SAY(result->expected, "%.0f MHz, by cpufreq (%.0f to %.0f)", fmax(first_mhz, last_mhz), least,
                  most);
    double cycles = trial_value(run, check->counter);
    if (isnan(cycles))
        trial_blame_silence(run, result);
    else
        check_judge(result, cycles / spent_us, check->unit, least, most);
    return true;
}

static check_result try_once(check_subject *subject, const cpu_check *check, const char *name,
                             const char *step)
{
    check_result result = {0};
    CHECK_SAY(result.name, "%s", name);
    char counters[2 * HWS_NAME_SIZE];
    CHECK_SAY(counters, "%s%s", check->counter, *check->clock != '\0' ? ",sys.cpu_freq" : "");
    trial run;
    hws_error error = {0};
    if (!trial_open(&run, subject, step, counters, subject->pid, &error) ||
        !check->measure(check, &run, &result, &error))
        check_give_up(&result, &error);
    trial_close(&run);
    return result;
}

static void run_check(check_subject *subject, const cpu_check *check, const char *name)
{
    check_result result = {.outcome = CHECK_SKIPPED};
    CHECK_SAY(result.name, "%s", name);
    if (subject->is_dump)
        check_skip(&result, "a sysroot cannot run work", "run `hwscope check` on the device itself");
    else
        check_skip(&result, "the bundle is older than this check", "make a new bundle");
    for (int attempt = 1;
         !subject->is_dump && attempt <= TRIES && (attempt == 1 || result.outcome == CHECK_FAIL); attempt++) {
        char step[HWS_NAME_SIZE];
        CHECK_SAY(step, "%s, try %d", name, attempt);
        if (subject_step(subject, "%s", step))
            result = try_once(subject, check, name, step);
    }
    check_report_add(subject->report, &result);
}

static bool move_to_cluster(const hws_topology *topology, unsigned cluster)
{
    for (unsigned cpu = topology->cpu_count; cpu-- > 0;) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        if (topology->cluster_of[cpu] == (int)cluster && sched_setaffinity(0, sizeof one, &one) == 0)
            return true;
    }
    return false;
}

static void check_cluster(check_subject *subject, const hws_topology *topology, unsigned cluster)
{
    cpu_check checks[] = {
        {"instructions", "cpu.instructions:u", measure_instructions, workload_loop, NULL, "instructions", 1,
         WORKLOAD_INSTRUCTIONS, 0.01},
        {"cycles", "cpu.cycles:u", measure_cycles, workload_loop, account_cpu_ns, "MHz", 1000, 0, 0.15},
    };
    subject_step(subject, "cluster%u", cluster);
    if (trial_offers(subject, "sys.cpu_freq", NULL, &(hws_error){0}))
        CHECK_SAY(checks[1].clock, "sys.cpu_freq@cluster%u", cluster);
    bool has_loop = subject_observe(subject, "has a loop", workload_has_loop);
    bool moved = subject->is_dump ||
                 subject_observe(subject, "moved", subject->is_live && move_to_cluster(topology, cluster));
    for (size_t at = 0; at < sizeof checks / sizeof *checks; at++) {
        check_result result = {0};
        CHECK_SAY(result.name, "%s@cluster%u", checks[at].name, cluster);
        if (has_loop && moved) {
            run_check(subject, &checks[at], result.name);
            continue;
        }
        if (has_loop)
            check_skip(&result, "its CPUs are offline, or closed to this process",
                       "bring one online, and run hwscope outside any cpuset");
        else
            check_skip(&result, "the loop is written for Arm and x86 only", NULL);
        check_report_add(subject->report, &result);
    }
}

void check_cpu(check_subject *subject)
{
    static const cpu_check checks[] = {
        {"page_faults", "cpu.page-faults", measure_bracketed, workload_touch_pages, account_page_faults,
         "faults", 1, WORKLOAD_PAGES, 0.01},
        {"context_switches", "cpu.context-switches", measure_bracketed, workload_sleep,
         account_context_switches, "switches", 1, WORKLOAD_SLEEPS, 0.02},
        {"cpu_time", "app.cpu_time", measure_bracketed, workload_spin, account_cpu_ns, "ms", 1e6,
         WORKLOAD_SPIN_MS, 0.05},
        /* It includes time that interrupts or a hypervisor took, which the kernel's account leaves out. */
        {"task_clock", "cpu.task-clock", measure_bracketed, workload_spin, account_cpu_ns, "ms", 1e6,
         WORKLOAD_SPIN_MS, 0.2},
    };
    for (size_t at = 0; at < sizeof checks / sizeof *checks; at++)
        run_check(subject, &checks[at], checks[at].name);

    subject_step(subject, "clusters");
    hws_topology topology;
    hws_topology_read(subject->context, &topology, NULL);
    cpu_set_t allowed;
    bool can_return = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    for (unsigned cluster = 0; cluster < topology.cluster_count; cluster++)
        check_cluster(subject, &topology, cluster);
    if (can_return)
        sched_setaffinity(0, sizeof allowed, &allowed);
}
