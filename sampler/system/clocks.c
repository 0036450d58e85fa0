/* Each cluster's clock and the cap on it, from cpufreq: means over the CPUs that are online at each reading.
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "core/topology/files.h"
#include "system/firmware.h"

/* On a server each CPU has a clock of its own. Past this many, files are opened for each reading. */
enum { MAX_OPEN_DOMAINS = 64 };
enum { CLOCK, CAP, KINDS };

/* The CPUs that share a clock. Its files come and go with them on older kernels. */
typedef struct {
    bool is_open;
    int files[KINDS];
    double factors[KINDS];
    int64_t khz[KINDS];
    int64_t top_khz;
    int64_t highest_cap;
    unsigned reading;
} domain;

typedef struct {
    hws_topology topology;
    domain domains[HWS_MAX_CPUS];
    uint16_t domain_of[HWS_MAX_CPUS]; /* 1 + the number of one of its CPUs. 0 until its folder is seen. */
    unsigned open_domains;
    unsigned reading;
    int online;
    int firmware;
    bool has[KINDS];
    uint32_t whole[KINDS]; /* The clusters' columns follow each. */
    char governor[32];
} clocks;

static const char *const file_names[KINDS][4] = {{"scaling_cur_freq", "cpuinfo_cur_freq", "cpuinfo_avg_freq"},
                                                 {"scaling_max_freq"}};

static const hws_counter counters[] = {
    [CLOCK] = {"sys.cpu_freq", HWS_GAUGE, "Hz", "Clocks",
               "The online CPUs' clock: the mean over a cluster, or over all.", NULL,
               "overview sys.clocks sys.heat"},
    [CAP] = {"sys.cpu_freq_cap", HWS_GAUGE, "Hz", "Clocks",
             "The highest clock that the CPUs are allowed. It falls when they are throttled.", NULL,
             "overview sys.clocks sys.heat"},
    {NULL},
};

/* The first of the kind's files that holds a clock, or else the first that opens. */
static int open_kind(hws_panel *panel, const char *folder, int kind)
{
    const hws_os *os = panel->request->os;
    int chosen = -1;
    for (const char *const *name = file_names[kind]; *name != NULL; name++) {
        int fd = hws_open_file(os, "%s/%s", folder, *name);
        if (fd == -EACCES && name == file_names[kind])
            panel->system_error = EACCES;
        int64_t value = 0;
        if (fd >= 0 && hws_reread_integer(os, fd, &value) == 0 && value > 0) {
            hws_close_file(os, &chosen);
            return fd;
        }
        if (chosen < 0)
            chosen = fd;
        else
            hws_close_file(os, &fd);
    }
    return chosen;
}

static void learn_domain(hws_panel *panel, const char *folder, unsigned cpu)
{
    clocks *c = panel->self;
    const hws_os *os = panel->request->os;
    char list[4096];
    bool related[HWS_MAX_CPUS] = {false};
    hws_read_text(os, list, sizeof list, "%s/related_cpus", folder);
    hws_parse_cpu_list(list, related, HWS_MAX_CPUS);
    for (unsigned other = 0; other < c->topology.cpu_count; other++)
        if (other == cpu || (related[other] && c->domain_of[other] == 0))
            c->domain_of[other] = (uint16_t)(1 + cpu);
    int64_t top = HWS_NOT_MEASURED;
    hws_read_integer(os, &top, "%s/cpuinfo_max_freq", folder);
    c->domains[cpu].top_khz = hws_plausible(HWS_CPU_KILOHERTZ, top, NULL);
    if (*c->governor == '\0')
        hws_read_text(os, c->governor, sizeof c->governor, "%s/scaling_governor", folder);
}

/* NULL if the CPU has no clock files now. */
static domain *open_domain(hws_panel *panel, unsigned cpu)
{
    static const char *const folders[][2] = {{"cpu", "/cpufreq"}, {"cpufreq/policy", ""}};
    clocks *c = panel->self;
    for (size_t at = 0; at < HWS_LENGTH(folders); at++) {
        char folder[HWS_PATH_SIZE];
        snprintf(folder, sizeof folder, HWS_CPU_FOLDER "/%s%u%s", folders[at][0], cpu, folders[at][1]);
        int files[KINDS] = {open_kind(panel, folder, CLOCK), open_kind(panel, folder, CAP)};
        if (files[CLOCK] < 0 && files[CAP] < 0)
            continue;
        if (c->domain_of[cpu] == 0)
            learn_domain(panel, folder, cpu);
        domain *d = &c->domains[c->domain_of[cpu] - 1];
        memcpy(d->files, files, sizeof files);
        d->is_open = true;
        c->open_domains++;
        return d;
    }
    return NULL;
}

static void close_domain(hws_panel *panel, domain *d)
{
    for (int kind = CLOCK; d->is_open && kind < KINDS; kind++)
        hws_close_file(panel->request->os, &d->files[kind]);
    ((clocks *)panel->self)->open_domains -= d->is_open;
    d->is_open = false;
}

/* The CPU's domain, read once a sample. NULL if it has no files, or has just gone offline. */
static domain *read_domain(hws_panel *panel, unsigned cpu)
{
    clocks *c = panel->self;
    domain *d = c->domain_of[cpu] != 0 ? &c->domains[c->domain_of[cpu] - 1] : NULL;
    if (d != NULL && d->reading == c->reading)
        return d;
    if ((d == NULL || !d->is_open) && (d = open_domain(panel, cpu)) == NULL)
        return NULL;
    int earlier_error = panel->read_error;
    panel->read_error = 0;
    for (int kind = CLOCK; kind < KINDS; kind++) {
        c->has[kind] |= d->files[kind] >= 0;
        d->khz[kind] = hws_panel_believe(panel, HWS_CPU_KILOHERTZ, hws_panel_read(panel, d->files[kind]),
                                         &d->factors[kind]);
    }
    bool is_gone = panel->read_error == EBUSY || panel->read_error == ENODEV;
    panel->read_error = panel->read_error != 0 ? panel->read_error : earlier_error;
    if (is_gone || c->open_domains > MAX_OPEN_DOMAINS)
        close_domain(panel, d);
    if (is_gone)
        return NULL;
    d->reading = c->reading;
    return d;
}

/* Calls read_domain() for each online CPU, and leaves in `online` those that have one. */
static void read_domains(hws_panel *panel, bool online[HWS_MAX_CPUS])
{
    clocks *c = panel->self;
    char list[4096];
    hws_panel_read_text(panel, c->online, list, sizeof list);
    bool is_listed = hws_parse_cpu_list(list, online, HWS_MAX_CPUS) > 0;
    c->reading++;
    for (unsigned cpu = 0; cpu < c->topology.cpu_count; cpu++)
        online[cpu] = c->topology.cluster_of[cpu] >= 0 && (online[cpu] || !is_listed) &&
                      read_domain(panel, cpu) != NULL;
    for (unsigned cpu = 0; cpu < c->topology.cpu_count; cpu++)
        if (c->domains[cpu].reading != c->reading)
            close_domain(panel, &c->domains[cpu]);
}

static void open_clocks(hws_panel *panel)
{
    clocks *c = panel->self;
    hws_topology_read(panel->request->context, &c->topology, NULL);
    c->online = hws_panel_open_file(panel, HWS_CPU_FOLDER, "online");
    c->firmware = hws_firmware_open(panel);
    read_domains(panel, (bool[HWS_MAX_CPUS]){false});
    for (int kind = CLOCK; kind < KINDS; kind++) {
        c->whole[kind] =
            c->has[kind] ? hws_panel_add(panel, counters[kind].name, NULL, 1000, -1) : UINT32_MAX;
        for (unsigned at = 0; c->has[kind] && at < c->topology.cluster_count; at++) {
            char part[HWS_PART_SIZE];
            snprintf(part, sizeof part, "cluster%u", at);
            hws_panel_add(panel, counters[kind].name, part, 1000, -1);
        }
    }
}

/* Fills in the whole and then each cluster. A mean that lacks one of its CPUs has no value. */
static void set_means(const clocks *c, const bool *online, int kind, int64_t *values)
{
    struct {
        int64_t khz;
        int64_t cpus;
        bool lacks_one;
    } sums[1 + HWS_MAX_CLUSTERS] = {{0}};
    for (unsigned cpu = 0; cpu < c->topology.cpu_count; cpu++) {
        const int means[] = {0, 1 + c->topology.cluster_of[cpu]};
        for (size_t at = 0; online[cpu] && at < HWS_LENGTH(means); at++) {
            int64_t khz = c->domains[c->domain_of[cpu] - 1].khz[kind];
            sums[means[at]].khz += khz > 0 ? khz : 0;
            sums[means[at]].cpus++;
            sums[means[at]].lacks_one |= khz <= 0;
        }
    }
    for (unsigned at = 0; at <= c->topology.cluster_count; at++)
        if (sums[at].cpus > 0 && !sums[at].lacks_one)
            values[at] = sums[at].khz / sums[at].cpus;
}

/* Many phones rest below their top clock, so a cap counts as lowered only against the highest one seen. */
static bool is_a_cap_lowered(clocks *c)
{
    bool lowered = false;
    for (domain *d = c->domains; d < c->domains + c->topology.cpu_count; d++)
        if (d->reading == c->reading && d->khz[CAP] > 0) {
            lowered |= d->khz[CAP] < d->highest_cap;
            d->highest_cap = d->khz[CAP] > d->highest_cap ? d->khz[CAP] : d->highest_cap;
        }
    return lowered;
}

static void read_clocks(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    clocks *c = panel->self;
    bool online[HWS_MAX_CPUS] = {false};
    read_domains(panel, online);
    bool overridden = panel->output != NULL && hws_firmware_throttles(panel, c->firmware) > 0;
    if (overridden)
        hws_panel_note(panel, "The CPUs' clock is not measured while the firmware throttles them",
                       "cool the board, or give it a stronger supply");
    for (int kind = CLOCK; !overridden && kind < KINDS; kind++)
        if (c->whole[kind] != UINT32_MAX)
            set_means(c, online, kind, values + c->whole[kind]);
    hws_panel_throttling(panel, HWS_CAP_LOWERED, is_a_cap_lowered(c), interval->end_ns);
    hws_panel_throttling(panel, HWS_CLOCK_OVERRIDDEN, overridden, interval->end_ns);
}

/* "none", or such as "cluster1 1800 of 3000 MHz" for the lowest cap of each cluster that has one. */
static void state_caps(hws_panel *panel)
{
    const clocks *c = panel->self;
    const domain *lowest[HWS_MAX_CLUSTERS] = {NULL};
    bool known = false;
    for (unsigned cpu = 0; cpu < c->topology.cpu_count; cpu++) {
        const domain *d = &c->domains[cpu];
        if (d->reading != c->reading || d->khz[CAP] <= 0 || d->top_khz <= 0)
            continue;
        known = true;
        const domain **kept = &lowest[c->topology.cluster_of[cpu]];
        if (d->khz[CAP] < d->top_khz && (*kept == NULL || d->khz[CAP] < (*kept)->khz[CAP]))
            *kept = d;
    }
    char text[40 * (HWS_MAX_CLUSTERS + 1)] = "";
    if (hws_firmware_throttles(panel, c->firmware) > 0)
        snprintf(text, sizeof text, "by the firmware");
    for (unsigned at = 0; at < c->topology.cluster_count; at++)
        if (lowest[at] != NULL)
            snprintf(text + strlen(text), sizeof text - strlen(text), "%scluster%u %d of %d MHz",
                     *text != '\0' ? ", " : "", at, (int)(lowest[at]->khz[CAP] / 1000),
                     (int)(lowest[at]->top_khz / 1000));
    if (known || *text != '\0')
        hws_add_condition(panel->output, "start_cpu_cap", *text != '\0' ? text : "none");
}

static void state_conditions(hws_panel *panel)
{
    const clocks *c = panel->self;
    if (*c->governor != '\0')
        hws_add_condition(panel->output, "governor", c->governor);
    state_caps(panel);
}

static void close_clocks(hws_panel *panel)
{
    clocks *c = panel->self;
    for (unsigned cpu = 0; cpu < c->topology.cpu_count; cpu++)
        close_domain(panel, &c->domains[cpu]);
}

const hws_sensor hws_clocks_sensor = {
    .name = "clocks",
    .counters = counters,
    .missing = "the kernel has no cpufreq file for it",
    .size = sizeof(clocks),
    .tries_a_reading = true,
    .open = open_clocks,
    .read = read_clocks,
    .state_conditions = state_conditions,
    .close = close_clocks,
};
