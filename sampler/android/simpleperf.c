/* simpleperf never flushes its output, so reports come through the pipe in bursts of about a dozen. They are
 * placed by the time since its start that each one states. */
#include "android/simpleperf.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "android/simpleperf_text.h"
#include "android/tools.h"
#include "core/array.h"

#define REPORT_NS INT64_C(100000000)

/* It does not say how long a multiplexed event ran, so no more are asked of it than a core can count at once.
 */
enum { MOST_HARDWARE_EVENTS = 6, MOST_READS_PER_POLL = 64 };

typedef struct {
    int64_t totals[HWS_MAX_SIMPLEPERF_EVENTS];
    int64_t elapsed_ns;
} reading;

typedef struct {
    const hws_os *os;
    hws_output *output;
    char package[HWS_PACKAGE_SIZE];
    char events[HWS_MAX_SIMPLEPERF_EVENTS * HWS_SIMPLEPERF_NAME_SIZE];
    hws_ring *ring;
    hws_tool tool;
    int pid; /* The process that the tool was started for. */
    hws_simpleperf_report report;
    reading *burst;
    size_t burst_count;
    reading written;
    int64_t began_ns; /* When it began to count, on CLOCK_MONOTONIC, at the latest. */
    int64_t launched_ns;
} simpleperf;

typedef struct {
    simpleperf *s;
    unsigned hardware_count;
    bool taken;
} event_choice;

static void take_event(void *arg, const hws_counter *counter)
{
    event_choice *choice = arg;
    hws_simpleperf_report *report = &choice->s->report;
    char name[HWS_SIMPLEPERF_NAME_SIZE];
    bool is_hardware;
    choice->taken = report->count < HWS_MAX_SIMPLEPERF_EVENTS &&
                    hws_simpleperf_name(counter, name, &is_hardware) &&
                    choice->hardware_count + is_hardware <= MOST_HARDWARE_EVENTS;
    if (!choice->taken)
        return;
    char *events = choice->s->events;
    bool is_new = true; /* Two of hwscope's names can be one event, which simpleperf would refuse. */
    for (uint32_t at = 0; at < report->count; at++)
        is_new &= strcmp(report->names[at], name) != 0;
    if (is_new)
        snprintf(events + strlen(events), HWS_SIMPLEPERF_NAME_SIZE, "%s%s", *events != '\0' ? "," : "", name);
    choice->hardware_count += is_new && is_hardware;
    memcpy(report->names[report->count++], name, sizeof name);
}

static hws_status open_simpleperf(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                                  hws_error *error)
{
    simpleperf *s = *self = calloc(1, sizeof *s);
    if (s == NULL)
        return hws_fail_memory(error);
    s->os = request->os;
    s->output = output;
    hws_target_package(request->os, &request->target, s->package);
    hws_column columns[HWS_MAX_SIMPLEPERF_EVENTS];
    event_choice choice = {s};
    hws_set_error(error, HWS_ERR_LIMIT, 0, "simpleperf counts at most six hardware events at a time");
    hws_set_remedy(error, "choose fewer, or use a debuggable build");
    for (size_t at = 0; at < request->counter_count; at++) {
        choice.taken = false;
        hws_find_counters(request->context, &(hws_target){HWS_TARGET_PROCESS}, request->counters[at],
                          take_event, &choice, NULL);
        if (choice.taken)
            columns[s->report.count - 1] = (hws_column){request->counters[at]};
        else
            hws_leave_out(output, request->counters[at], error);
    }
    pace->poll_ns = REPORT_NS;
    return hws_add_stream(output, &(hws_stream_plan){columns, s->report.count, REPORT_NS}, &s->ring, error);
}

static void write_row(simpleperf *s, const reading *next, int64_t offset_ns, int64_t limit_ns)
{
    int64_t start_ns = s->began_ns + offset_ns + s->written.elapsed_ns;
    int64_t end_ns = s->began_ns + offset_ns + next->elapsed_ns;
    int64_t *row = end_ns > start_ns && start_ns < limit_ns ? hws_row_begin(s->ring) : NULL;
    for (uint32_t at = 0; row != NULL && at < s->report.count; at++) {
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
    int64_t offset_ns = s->os->now(s->os, CLOCK_BOOTTIME) - now_ns;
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
    return result;
}

static void launch(simpleperf *s)
{
    s->written = (reading){0};
    s->launched_ns = s->os->now(s->os, CLOCK_MONOTONIC);
    if (hws_tool_start(&s->tool, s->os,
                       HWS_ARGV("simpleperf", "stat", "--app", s->package, "-e", s->events, "--csv",
                                "--interval", "100")) != 0)
        hws_add_note(s->output, "simpleperf cannot be started", NULL);
}

/* It counts the processes that it found at its start, so each run of the app gets its own. */
static void poll_simpleperf(void *self, const hws_interval *interval)
{
    simpleperf *s = self;
    int pid = hws_target_pid(s->output);
    bool finishes = interval->last || pid != s->pid;
    if (s->tool.os != NULL) {
        if (finishes)
            s->os->interrupt(s->os, &s->tool.child);
        int64_t deadline_ns = finishes ? s->os->now(s->os, CLOCK_MONOTONIC) + HWS_TOOL_TIMEOUT_NS : 0;
        int64_t limit_ns =
            finishes ? interval->end_ns : s->os->now(s->os, CLOCK_BOOTTIME) + HWS_TOOL_TIMEOUT_NS;
        bool has_ended = read_reports(s, deadline_ns, limit_ns) == -EPIPE;
        if (has_ended && !finishes && s->written.elapsed_ns == 0)
            hws_add_note(s->output,
                         "simpleperf refused to count these events for this app, or printed text that "
                         "hwscope does not know",
                         "`adb shell simpleperf stat --app PACKAGE --duration 1` shows why");
        if (has_ended || finishes)
            hws_tool_close(&s->tool, has_ended ? HWS_TOOL_TIMEOUT_NS : 0);
    }
    if (pid != s->pid && pid != 0 && !interval->last)
        launch(s);
    s->pid = pid;
}

static void close_simpleperf(void *self)
{
    simpleperf *s = self;
    hws_tool_close(&s->tool, 0);
    free(s);
}

const hws_source hws_simpleperf_route = {
    .open = open_simpleperf, .poll = poll_simpleperf, .close = close_simpleperf};
