/* How busy the CPUs are, from /proc/stat. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/lines.h"
#include "proc/text.h"
#include "system/sensor.h"

enum { LINE_SIZE = 160 };

typedef struct {
    hws_topology topology;
    int fd;
    char *text; /* Room for the CPUs' lines only: the long ones after them are of no use. */
    size_t text_size;
    bool by_cluster;
    struct {
        int64_t busy;
        int64_t idle;
        uint32_t column; /* 0 for none. */
        unsigned reading;
    } cpus[HWS_MAX_CPUS];
    unsigned reading;
} utilisation;

static const hws_counter counters[] = {
    {"sys.cpu_util", HWS_GAUGE, "%", "CPU load", "The share of time that the online CPUs were not idle.",
     NULL, "overview sys.load"},
    {NULL},
};

static void open_utilisation(hws_panel *panel)
{
    utilisation *u = panel->self;
    if ((u->fd = hws_panel_open_file(panel, "/proc", "stat")) < 0)
        return;
    hws_panel_add(panel, "sys.cpu_util", NULL, HWS_PERCENT_SCALE, -1);
    if (panel->width == 0)
        return;
    char first_lines[2 * LINE_SIZE];
    hws_cpu_times times;
    hws_panel_read_text(panel, u->fd, first_lines, sizeof first_lines);
    panel->channels[0].answers =
        hws_parse_cpu_times(first_lines, &times) || hws_parse_cpu_times(hws_next_line(first_lines), &times);
    if (panel->output == NULL || !panel->channels[0].answers)
        return;
    hws_topology_read(panel->request->context, &u->topology, NULL);
    u->text_size =
        (size_t)LINE_SIZE * (2 + (u->topology.cpu_count > 0 ? u->topology.cpu_count : HWS_MAX_CPUS));
    if ((u->text = malloc(u->text_size)) == NULL)
        panel->system_error = ENOMEM;
    char part[HWS_PART_SIZE];
    u->by_cluster = u->topology.cluster_count > 1 || panel->request->per_cpu;
    for (unsigned cluster = 0; u->by_cluster && cluster < u->topology.cluster_count; cluster++) {
        snprintf(part, sizeof part, "cluster%u", cluster);
        hws_panel_add(panel, "sys.cpu_util", part, HWS_PERCENT_SCALE, -1);
    }
    for (unsigned cpu = 0; panel->request->per_cpu && cpu < u->topology.cpu_count; cpu++) {
        snprintf(part, sizeof part, "cpu%u", cpu);
        if (u->topology.cluster_of[cpu] >= 0)
            u->cpus[cpu].column = hws_panel_add(panel, "sys.cpu_util", part, HWS_PERCENT_SCALE, -1);
    }
}

/* The first line's total jumps when a CPU comes or goes, so the whole is added up from the CPUs that are in
 * both readings. A CPU whose times step back has no value, and nor has a mean that it is part of. */
static void read_utilisation(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    utilisation *u = panel->self;
    int64_t busy[1 + HWS_MAX_CLUSTERS] = {0};
    int64_t all[1 + HWS_MAX_CLUSTERS] = {0};
    bool stepped_back[1 + HWS_MAX_CLUSTERS] = {false};
    hws_reread_text(panel->request->os, u->fd, u->text, u->text_size);
    u->reading++;
    for (const char *line = u->text; hws_after(line, "cpu") != NULL; line = hws_next_line(line)) {
        hws_cpu_times times;
        if (!hws_parse_cpu_times(line, &times) || times.cpu >= HWS_MAX_CPUS)
            continue;
        bool follows = u->reading > 1 && u->cpus[times.cpu].reading == u->reading - 1;
        u->cpus[times.cpu].reading = u->reading;
        int64_t busy_ticks = hws_growth(&u->cpus[times.cpu].busy, times.busy);
        int64_t idle_ticks = hws_growth(&u->cpus[times.cpu].idle, times.idle);
        int cluster = (int)u->topology.cluster_of[times.cpu];
        if (!follows)
            continue;
        if (busy_ticks < 0 || idle_ticks < 0) {
            stepped_back[0] = stepped_back[1 + cluster] = true;
            continue;
        }
        int64_t ticks = busy_ticks + idle_ticks;
        if (u->cpus[times.cpu].column != 0)
            values[u->cpus[times.cpu].column] = hws_share(busy_ticks, ticks);
        busy[0] += busy_ticks;
        all[0] += ticks;
        if (cluster >= 0) {
            busy[1 + cluster] += busy_ticks;
            all[1 + cluster] += ticks;
        }
    }
    for (unsigned at = 0; at <= (u->by_cluster ? u->topology.cluster_count : 0); at++)
        values[at] = stepped_back[at] ? HWS_NOT_MEASURED : hws_share(busy[at], all[at]);
}

static void close_utilisation(hws_panel *panel)
{
    free(((utilisation *)panel->self)->text);
}

const hws_sensor hws_utilisation_sensor = {
    .name = "system",
    .counters = counters,
    .missing = "there is no /proc/stat",
    .size = sizeof(utilisation),
    .shortest_ns = 3 * HWS_TICK_NS,
    .open = open_utilisation,
    .read = read_utilisation,
    .close = close_utilisation,
};
