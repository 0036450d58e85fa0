/* Reports are placed by the time since its start that each one states. */
#include "android/cpu/simpleperf.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "android/cpu/simpleperf_text.h"
#include "android/simpleperf_target.h"
#include "core/array.h"
#include "os/clock.h"
#include "os/files.h"

#define REPORT_NS INT64_C(100000000)
/* Until the first report, whose arrival places all the others. */
#define ALERT_POLL_NS INT64_C(10000000)

/* It does not scale a multiplexed event up, so no more are asked of it than a core can count at once. */
enum { MOST_HARDWARE_EVENTS = 6, MOST_READS_PER_POLL = 64 };

typedef struct {
    int64_t totals[HWS_MAX_SIMPLEPERF_EVENTS];
    int64_t elapsed_ns;
} reading;

typedef struct {
    const hws_os *os;
    hws_output *output;
    hws_pace *pace;
    bool lacks_clocks;
    uint32_t width; /* The report can have one more event, for its own use. */
    hws_ring *ring;
    hws_tool tool;
    hws_simpleperf_target target;
    hws_simpleperf_report report;
    reading *burst;
    size_t burst_count;
    reading written;
    int64_t began_ns; /* When it began to count, on CLOCK_MONOTONIC, at the latest. */
    int64_t launched_ns;
} simpleperf;

typedef struct {
    const hws_os *os;
    unsigned count;
} pmu_search;

#define PMU_FOLDER "/sys/bus/event_source/devices"

static bool count_pmu(void *arg, const char *name)
{
    pmu_search *search = arg;
    char cpus[8];
    search->count += hws_read_text(search->os, cpus, sizeof cpus, PMU_FOLDER "/%s/cpus", name) > 0;
    return true;
}

/* Before Android 14 it opens an event once for all CPUs, and the kernel then gives it to one PMU. */
static bool misses_cores(const hws_os *os)
{
    pmu_search search = {os};
    os->list_directory(os, PMU_FOLDER, count_pmu, &search);
    return search.count > 1 && hws_android_version(os) < 14;
}

typedef struct {
    char name[HWS_SIMPLEPERF_NAME_SIZE];
    bool is_hardware;
    bool is_known;
} event;

static void name_event(void *arg, const hws_counter *counter)
{
    event *e = arg;
    e->is_known = hws_simpleperf_name(counter, e->name, &e->is_hardware);
}

/* Two of hwscope's names can be one event, which simpleperf refuses to count twice. */
static bool is_among(const hws_simpleperf_report *report, uint32_t count, const char *name)
{
    for (uint32_t at = 0; at < count; at++)
        if (strcmp(report->names[at], name) == 0)
            return true;
    return false;
}

static unsigned count_hardware(const hws_simpleperf_report *report)
{
    unsigned count = 0;
    for (uint32_t at = 0; at < report->count; at++)
        count += report->is_hardware[at] && !is_among(report, at, report->names[at]);
    return count;
}

static void add_event(hws_simpleperf_report *report, const event *e)
{
    report->is_hardware[report->count] = e->is_hardware;
    memcpy(report->names[report->count++], e->name, sizeof e->name);
}

static bool can_take(const simpleperf *s, const event *e, bool is_partial, hws_error *why)
{
    const hws_simpleperf_report *report = &s->report;
    if (e->is_hardware && is_partial) {
        hws_set_error(why, HWS_ERR_UNSUPPORTED, 0,
                      "before Android 14, simpleperf counts hardware events on only one of this device's "
                      "types of core");
        hws_set_remedy(why, "use a debuggable build");
        return false;
    }
    hws_set_error(why, HWS_ERR_LIMIT, 0, "simpleperf counts at most six hardware events at a time");
    hws_set_remedy(why, "choose fewer, or use a debuggable build");
    return e->is_known && report->count + 1 < HWS_MAX_SIMPLEPERF_EVENTS &&
           (!e->is_hardware || count_hardware(report) < MOST_HARDWARE_EVENTS ||
            is_among(report, report->count, e->name));
}

static hws_status open_simpleperf(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                                  hws_error *error)
{
    simpleperf *s = *self = calloc(1, sizeof *s);
    if (s == NULL)
        return hws_fail_memory(error);
    *s = (simpleperf){request->os, output, .pace = pace};
    hws_status status = hws_simpleperf_target_open(&s->target, request, output, error);
    if (status != HWS_OK)
        return status;
    hws_column columns[HWS_MAX_SIMPLEPERF_EVENTS];
    bool is_partial = misses_cores(request->os);
    for (size_t at = 0; at < request->counter_count; at++) {
        event e = {0};
        hws_find_counters(request->context, &(hws_target){HWS_TARGET_PROCESS}, request->counters[at],
                          name_event, &e, NULL);
        if (can_take(s, &e, is_partial, error)) {
            columns[s->width++] = (hws_column){request->counters[at]};
            add_event(&s->report, &e);
        } else {
            hws_leave_out(output, request->counters[at], error);
        }
    }
    if (s->width == 0)
        return HWS_OK;
    /* The clock shows whether the hardware events ran all the time. */
    if (count_hardware(&s->report) > 0)
        add_event(&s->report, &(event){HWS_SIMPLEPERF_CLOCK});
    hws_add_condition(output, "cpu_modes", "user");
    pace->poll_ns = REPORT_NS;
    return hws_add_stream(output, &(hws_stream_plan){columns, s->width, REPORT_NS}, &s->ring, error);
}

static void write_row(simpleperf *s, const reading *next, int64_t offset_ns, int64_t limit_ns)
{
    int64_t start_ns = s->began_ns + offset_ns + s->written.elapsed_ns;
    int64_t end_ns = s->began_ns + offset_ns + next->elapsed_ns;
    int64_t *row = end_ns > start_ns && start_ns < limit_ns ? hws_row_begin(s->ring) : NULL;
    for (uint32_t at = 0; row != NULL && at < s->width; at++) {
        bool follows = s->written.totals[at] >= 0 && next->totals[at] >= s->written.totals[at];
        row[at] = follows ? next->totals[at] - s->written.totals[at] : HWS_NOT_MEASURED;
    }
    if (row != NULL)
        hws_row_commit(s->ring, start_ns, end_ns < limit_ns ? end_ns : limit_ns);
    s->written = *next;
}

/* The first burst fixes the start: its last report cannot have been made later than now. */
static void write_burst(simpleperf *s, int64_t limit_ns)
{
    if (s->burst_count == 0)
        return;
    int64_t now_ns = s->os->now(s->os, CLOCK_MONOTONIC);
    int64_t offset_ns = hws_clock_offset(s->os, CLOCK_MONOTONIC);
    if (s->written.elapsed_ns == 0) {
        int64_t began_ns = now_ns - s->burst[s->burst_count - 1].elapsed_ns;
        s->began_ns = began_ns > s->launched_ns ? began_ns : s->launched_ns;
    }
    for (size_t at = 0; at < s->burst_count; at++)
        write_row(s, &s->burst[at], offset_ns, limit_ns);
    free(s->burst);
    s->burst = NULL;
    s->burst_count = 0;
}

static int read_reports(simpleperf *s, int64_t deadline_ns, int64_t limit_ns)
{
    int result = 0;
    for (unsigned reads = 0; result == 0 && reads < MOST_READS_PER_POLL; reads++) {
        result = hws_tool_read(&s->tool, deadline_ns);
        for (const char *line; (line = hws_tool_line(&s->tool)) != NULL;)
            if (hws_parse_simpleperf_line(line, &s->report) && HWS_GROW(s->burst, s->burst_count)) {
                reading *latest = &s->burst[s->burst_count++];
                memcpy(latest->totals, s->report.totals, sizeof latest->totals);
                latest->elapsed_ns = s->report.elapsed_ns;
            }
    }
    write_burst(s, limit_ns);
    if (hws_simpleperf_was_displaced(&s->report))
        hws_add_note(
            s->output,
            "simpleperf's hardware events had a counter for only part of the time, and are not measured",
            "record fewer at once, as the system uses some counters itself; or use a debuggable build");
    return result;
}

static bool is_clock(const char *name)
{
    return strchr(name, ':') == NULL;
}

static void launch(simpleperf *s)
{
    char events[HWS_MAX_SIMPLEPERF_EVENTS * HWS_SIMPLEPERF_NAME_SIZE] = "";
    for (uint32_t at = 0; at < s->report.count; at++) {
        const char *name = s->report.names[at];
        if (!is_among(&s->report, at, name) && !(s->lacks_clocks && is_clock(name)))
            snprintf(events + strlen(events), sizeof events - strlen(events), ",%s", name);
    }
    s->written = (reading){0};
    s->launched_ns = s->os->now(s->os, CLOCK_MONOTONIC);
    if (hws_simpleperf_start(&s->tool, &s->target, "stat",
                             HWS_ARGV("-e", events + 1, "--csv", "--interval", "100")) != 0)
        hws_add_note(s->output, "simpleperf cannot be started", NULL);
}

/* One event that it cannot open costs all. A clock takes no ":u", so it needs the right to count the kernel,
 * which Android 16 can withhold. */
static void answer_refusal(simpleperf *s)
{
    uint32_t clocks = 0;
    for (uint32_t at = 0; at < s->report.count; at++)
        clocks += is_clock(s->report.names[at]);
    if (!s->lacks_clocks && clocks > 0 && clocks < s->report.count) {
        s->lacks_clocks = true;
        hws_add_note(s->output, "simpleperf refused to count with its clocks, so they are left out",
                     "app.cpu_time has the app's CPU time");
        launch(s);
        return;
    }
    hws_add_note(
        s->output,
        "simpleperf refused to count these events for this app, or printed text that hwscope does not "
        "know",
        "`adb shell simpleperf stat --app PACKAGE --duration 1` shows why");
}

static void poll_simpleperf(void *self, const hws_interval *interval)
{
    simpleperf *s = self;
    bool has_changed = hws_simpleperf_target_has_changed(&s->target);
    bool finishes = interval->last || has_changed;
    if (s->tool.os != NULL) {
        if (finishes)
            s->os->interrupt(s->os, &s->tool.child);
        int64_t deadline_ns = finishes ? s->os->now(s->os, CLOCK_MONOTONIC) + HWS_TOOL_TIMEOUT_NS : 0;
        int64_t limit_ns =
            finishes ? interval->end_ns : s->os->now(s->os, CLOCK_BOOTTIME) + HWS_TOOL_TIMEOUT_NS;
        bool has_ended = read_reports(s, deadline_ns, limit_ns) == -EPIPE;
        if (has_ended || finishes)
            hws_tool_close(&s->tool, has_ended ? HWS_TOOL_TIMEOUT_NS : 0);
        if (has_ended && !finishes && s->written.elapsed_ns == 0)
            answer_refusal(s);
    }
    if (has_changed && s->target.is_running && !interval->last)
        launch(s);
    s->pace->poll_ns = s->tool.os != NULL && s->written.elapsed_ns == 0 ? ALERT_POLL_NS : REPORT_NS;
}

static void close_simpleperf(void *self)
{
    simpleperf *s = self;
    hws_tool_close(&s->tool, 0);
    hws_target_leave(&s->target.view);
    free(s);
}

const hws_source hws_simpleperf_counting = {
    .open = open_simpleperf, .poll = poll_simpleperf, .close = close_simpleperf};
