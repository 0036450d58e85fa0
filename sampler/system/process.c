/* The target's CPU time and memory. */
#include <unistd.h>

#include "core/lines.h"
#include "proc/cgroup.h"
#include "system/family.h"

enum { CPU_TIME, RESIDENT, THREADS };

#define GROUP "Target"

static const hws_counter counters[] = {
    [CPU_TIME] = {"app.cpu_time", HWS_COUNT, "ns", GROUP,
                  "The target's CPU time, a command's children included. Its parts are threads.", NULL,
                  "app.process"},
    [RESIDENT] = {"app.rss", HWS_GAUGE, "bytes", GROUP, "The target's resident memory.", NULL,
                  "overview app.process"},
    [THREADS] = {"app.threads", HWS_GAUGE, "", GROUP, "How many threads the target has.", NULL,
                 "app.process"},
    {"app.cpu_util", HWS_DERIVED, "%", GROUP, "The target's CPU time, where 100% is one core.",
     "app.cpu_time / seconds / 10000000", "overview app.process"},
    {NULL},
};

typedef struct {
    hws_family family;
    int64_t counted_ns;
} process;

static void open_process(hws_panel *panel)
{
    const hws_request *request = panel->request;
    char folder[HWS_PATH_SIZE];
    if (hws_family_open(&((process *)panel->self)->family, panel)) {
        for (int at = CPU_TIME; at <= THREADS; at++)
            hws_panel_add(panel, counters[at].name, NULL, 1, -1);
    } else if (request->target.kind == HWS_TARGET_CGROUP && request->target.name != NULL &&
               hws_find_cgroup(request->os, request->target.name, folder, NULL) == HWS_OK) {
        int fd = hws_panel_open_file(panel, folder, "cpu.stat");
        if (fd >= 0)
            hws_panel_add(panel, counters[CPU_TIME].name, NULL, 1, fd);
    }
}

static int64_t cgroup_cpu_ns(const hws_panel *panel)
{
    char text[64];
    hws_reread_text(panel->request->os, panel->channels[CPU_TIME].fd, text, sizeof text);
    const char *usage = hws_after(text, "usage_usec");
    int64_t microseconds;
    return hws_take_number(&usage, &microseconds) && microseconds < INT64_MAX / 1000 ? microseconds * 1000
                                                                                     : HWS_NOT_MEASURED;
}

static void read_process(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    if (panel->request->target.kind == HWS_TARGET_CGROUP) {
        values[CPU_TIME] = hws_growth(&panel->channels[CPU_TIME].kept, cgroup_cpu_ns(panel));
        return;
    }
    process *p = panel->self;
    const hws_family *family = &p->family;
    bool is_new = hws_family_refresh(&p->family);
    if (family->count == 0)
        return;
    int64_t total_ns = hws_family_cpu_ns(family);
    bool is_baseline = is_new && hws_member_predates(&family->members[0], interval);
    if (is_new)
        p->counted_ns = is_baseline ? total_ns : 0;
    /* The total dips when a child's exact time becomes its parent's whole ticks. */
    if (!is_baseline)
        values[CPU_TIME] = total_ns > p->counted_ns ? total_ns - p->counted_ns : 0;
    p->counted_ns = total_ns > p->counted_ns ? total_ns : p->counted_ns;

    int64_t pages = 0;
    int64_t threads = 0;
    for (size_t at = 0; at < family->count; at++) {
        pages += family->members[at].stat.resident_pages;
        threads += family->members[at].stat.has_exited ? 0 : family->members[at].stat.threads;
    }
    if (pages > 0) {
        values[RESIDENT] = pages * sysconf(_SC_PAGESIZE);
        values[THREADS] = threads;
    }
}

static void close_process(hws_panel *panel)
{
    hws_family_close(&((process *)panel->self)->family);
}

const hws_sensor hws_process_sensor = {
    .counters = counters,
    .missing = HWS_NO_PROCESS,
    .remedy = HWS_NO_PROCESS_REMEDY,
    .size = sizeof(process),
    .open = open_process,
    .read = read_process,
    .close = close_process,
};
