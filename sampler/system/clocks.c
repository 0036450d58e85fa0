/* Each cluster's clock and the cap on it, from cpufreq. */
#include <stdio.h>

#include "core/sampling/throttling.h"
#include "core/topology/files.h"
#include "system/sensor.h"

/* On a server each CPU has a clock of its own, and reading one can interrupt it: a few stand for the rest. */
enum { MAX_DOMAINS = 8 };
enum { CLOCK, CAP, KINDS };

typedef struct {
    unsigned cpu_count;
    unsigned domain_count;
    int files[KINDS][MAX_DOMAINS];
    uint32_t columns[KINDS];
    int64_t highest_cap;
} cluster_clock;

typedef struct {
    cluster_clock clusters[HWS_MAX_CLUSTERS];
    unsigned cluster_count;
    bool has[KINDS];
    uint32_t whole[KINDS];
    char governor[32];
} clocks;

static const char *const file_names[KINDS] = {"scaling_cur_freq", "scaling_max_freq"};

static const hws_counter counters[] = {
    [CLOCK] = {"sys.cpu_freq", HWS_GAUGE, "Hz", "Clocks",
               "The CPUs' clock: the mean over a cluster, or over all.", NULL,
               "overview sys.clocks sys.heat"},
    [CAP] = {"sys.cpu_freq_cap", HWS_GAUGE, "Hz", "Clocks",
             "The highest clock that the CPUs are allowed. It falls when they are throttled.", NULL,
             "overview sys.clocks sys.heat"},
    {NULL},
};

static void open_domain(hws_panel *panel, cluster_clock *cluster, unsigned cpu, bool *covered)
{
    clocks *c = panel->self;
    const hws_os *os = panel->request->os;
    char folder[HWS_PATH_SIZE];
    snprintf(folder, sizeof folder, HWS_CPU_FOLDER "/cpu%u/cpufreq", cpu);
    bool opened = false;
    for (int kind = CLOCK; kind < KINDS; kind++) {
        int fd = cluster->files[kind][cluster->domain_count] =
            hws_panel_open_file(panel, folder, file_names[kind]);
        c->has[kind] |= fd >= 0;
        opened |= fd >= 0;
    }
    if (!opened)
        return;
    cluster->domain_count++;
    char related[1024];
    hws_read_text(os, related, sizeof related, "%s/related_cpus", folder);
    hws_parse_cpu_list(related, covered, HWS_MAX_CPUS);
    if (*c->governor == '\0')
        hws_read_text(os, c->governor, sizeof c->governor, "%s/scaling_governor", folder);
}

static void open_clocks(hws_panel *panel)
{
    clocks *c = panel->self;
    hws_topology topology;
    hws_topology_read(panel->request->context, &topology, NULL);
    c->cluster_count = topology.cluster_count;
    bool covered[HWS_MAX_CPUS] = {false};
    for (unsigned cpu = 0; cpu < topology.cpu_count; cpu++) {
        if (topology.cluster_of[cpu] < 0)
            continue;
        cluster_clock *cluster = &c->clusters[topology.cluster_of[cpu]];
        cluster->cpu_count++;
        if (!covered[cpu] && cluster->domain_count < MAX_DOMAINS)
            open_domain(panel, cluster, cpu, covered);
    }
    for (int kind = CLOCK; kind < KINDS; kind++) {
        if (c->has[kind])
            c->whole[kind] = hws_panel_add(panel, counters[kind].name, NULL, 1000, -1);
        for (unsigned at = 0; c->has[kind] && at < c->cluster_count; at++) {
            char part[HWS_PART_SIZE];
            snprintf(part, sizeof part, "cluster%u", at);
            c->clusters[at].columns[kind] = hws_panel_add(panel, counters[kind].name, part, 1000, -1);
        }
    }
}

/* A domain whose CPUs are all offline has no clock. `complete` tells whether every domain had one. */
static int64_t mean_khz(const hws_panel *panel, const cluster_clock *cluster, int kind, bool *complete)
{
    int64_t sum = 0;
    unsigned count = 0;
    for (unsigned at = 0; at < cluster->domain_count; at++) {
        int64_t khz = hws_panel_read(panel, cluster->files[kind][at]);
        if (khz > 0 && khz <= UINT32_MAX) {
            sum += khz;
            count++;
        }
    }
    *complete = count > 0 && count == cluster->domain_count;
    return count > 0 ? sum / count : HWS_NOT_MEASURED;
}

/* Many phones rest below their top clock, so a cap counts as lowered only against the highest one seen. */
static void read_clocks(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    clocks *c = panel->self;
    bool lowered = false;
    for (int kind = CLOCK; kind < KINDS; kind++) {
        int64_t sum = 0;
        int64_t cpus = 0;
        for (cluster_clock *cluster = c->clusters; c->has[kind] && cluster < c->clusters + c->cluster_count;
             cluster++) {
            bool complete;
            int64_t khz = values[cluster->columns[kind]] = mean_khz(panel, cluster, kind, &complete);
            sum += khz > 0 ? khz * cluster->cpu_count : 0;
            cpus += khz > 0 ? cluster->cpu_count : 0;
            if (kind == CAP && complete) {
                lowered |= khz < cluster->highest_cap;
                cluster->highest_cap = khz > cluster->highest_cap ? khz : cluster->highest_cap;
            }
        }
        if (cpus > 0)
            values[c->whole[kind]] = sum / cpus;
    }
    hws_report_throttling(panel->output, HWS_CAP_LOWERED, lowered, interval->end_ns);
}

static void state_governor(hws_panel *panel)
{
    const clocks *c = panel->self;
    if (*c->governor != '\0')
        hws_add_condition(panel->output, "governor", c->governor);
}

const hws_sensor hws_clocks_sensor = {
    .name = "clocks",
    .counters = counters,
    .missing = "the kernel has no cpufreq file for it",
    .size = sizeof(clocks),
    .open = open_clocks,
    .read = read_clocks,
    .state_conditions = state_governor,
};
