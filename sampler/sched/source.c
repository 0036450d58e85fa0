/* Scheduling, from perf's switch records. Root watches every CPU, and the tracepoint of wake-ups. Anyone else
 * watches the target's own threads, and learns of other processes from /proc. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/lines.h"
#include "os/files.h"
#include "os/programs.h"
#include "sched/batch.h"
#include "sched/usage.h"

#define CALM_POLL_NS INT64_C(25000000)
#define CROWDED_POLL_NS INT64_C(10000000)
#define USAGE_PERIOD_NS INT64_C(100000000)
#define ONLINE "/sys/devices/system/cpu/online"

/* For each CPU. The larger holds 150 ms of 100,000 switches a second. */
enum { LARGEST_BUFFER = 1 << 20, SMALLEST_BUFFER = 128 << 10, ALL_BUFFERS = 8 << 20 };

typedef struct {
    const hws_request *request;
    hws_request of_every_cpu;
    hws_output *output;
    hws_pace *pace;
    hws_target_view view;
    hws_tap tap;
    hws_waking_format waking;
    hws_tracker *tracker; /* NULL if no switches can be had. */
    hws_sched_batch batch;
    hws_sched_events delays;
    int64_t taken_ns;   /* The tracker has had everything before this. */
    int64_t resumed_ns; /* The end of the last gap. */
    bool has_given_up;
    char online[256];
    hws_usage usage;
} sched_source;

static void list_nothing(const hws_query *query)
{
}

/* With little `ulimit -l`, as before Linux 5.16, there is 512 kB a CPU in all, most of which stacks need. */
static bool may_lock_little(const hws_os *os)
{
    char text[2048];
    hws_read_text(os, text, sizeof text, "/proc/self/limits");
    const char *row = strstr(text, "Max locked memory");
    const char *limit = row != NULL ? hws_after(row, "Max locked memory") : NULL;
    int64_t bytes;
    return os->user_id(os) != 0 && hws_take_number(&limit, &bytes) && bytes < ALL_BUFFERS;
}

static hws_status open_tap(sched_source *self, const hws_request *request, bool with_wake_ups,
                           hws_error *error)
{
    const hws_os *os = request->os;
    hws_read_text(os, self->online, sizeof self->online, ONLINE);
    unsigned cpus = hws_parse_cpu_list(self->online, (bool[HWS_MAX_CPUS]){false}, HWS_MAX_CPUS);
    size_t size = may_lock_little(os) ? SMALLEST_BUFFER : LARGEST_BUFFER;
    while (size > SMALLEST_BUFFER && size * cpus > ALL_BUFFERS)
        size /= 2;
    hws_tap_close(&self->tap);
    self->tap = (hws_tap){.event_count = with_wake_ups ? 2 : 1};
    self->tap.events[HWS_SWITCHES] = (hws_tapped_event){{.type = PERF_TYPE_SOFTWARE,
                                                         .config = PERF_COUNT_SW_DUMMY,
                                                         .exclude_kernel = 1,
                                                         .exclude_hv = 1,
                                                         .context_switch = 1,
                                                         .task = 1,
                                                         .comm = 1,
                                                         .comm_exec = 1},
                                                        size};
    self->tap.events[HWS_WAKINGS] = (hws_tapped_event){{.type = PERF_TYPE_TRACEPOINT,
                                                        .config = self->waking.id,
                                                        .sample_period = 1,
                                                        .sample_type = PERF_SAMPLE_RAW},
                                                       size};
    hws_status status = hws_tap_map(&self->tap, request, self->output, error);
    int result = status != HWS_OK                                           ? 0
                 : request == &self->of_every_cpu && !self->tap.is_cpu_wide ? -EACCES
                                                                            : hws_tap_attach(&self->tap);
    if (result != 0)
        status =
            hws_fail_system(error, result == -EACCES || result == -EPERM ? HWS_ERR_DENIED : HWS_ERR_SYSTEM,
                            -result, "cannot open perf's switch records");
    if (status != HWS_OK)
        hws_tap_close(&self->tap);
    return status;
}

static hws_status open_best_tap(sched_source *self, hws_error *error)
{
    if (hws_find_waking(self->request->os, &self->waking) &&
        open_tap(self, &self->of_every_cpu, true, NULL) == HWS_OK)
        return HWS_OK;
    hws_status status = open_tap(self, &self->of_every_cpu, false, error);
    return status != HWS_OK && self->view.set != NULL ? open_tap(self, self->request, false, error) : status;
}

static hws_status open_sched(const hws_request *request, hws_output *output, hws_pace *pace, void **state,
                             hws_error *error)
{
    const hws_os *os = request->os;
    /* A phone's shell has a trace of the scheduler, which Android's source reads. */
    if (!request->explain ||
        (request->target.kind != HWS_TARGET_COMMAND && os->user_id(os) != 0 && hws_is_android(os)))
        return HWS_OK;
    sched_source *self = *state = calloc(1, sizeof *self);
    if (self == NULL)
        return hws_fail_memory(error);
    self->request = request;
    self->of_every_cpu = *request;
    self->of_every_cpu.target = (hws_target){HWS_TARGET_DEFAULT};
    self->output = output;
    self->pace = pace;
    pace->poll_ns = CALM_POLL_NS;
    hws_status status = hws_target_has_processes(&request->target)
                            ? hws_target_join(&self->view, request, output, error)
                            : HWS_OK;
    if (status != HWS_OK)
        return status;
    hws_error why = {0};
    if (open_best_tap(self, &why) == HWS_OK) {
        hws_tracker_plan plan = {request, output, &self->view.census, self->tap.is_cpu_wide,
                                 self->tap.event_count > 1};
        status = hws_tracker_open(&plan, &self->tracker, error);
    } else {
        char cause[HWS_TEXT_SIZE + 64];
        snprintf(cause, sizeof cause, "Scheduling is not recorded: %s", why.cause);
        hws_add_note(output, cause,
                     why.status != HWS_ERR_DENIED ? why.remedy
                     : self->view.set != NULL
                         ? "run hwscope as root, or as the target's user after `sudo sysctl "
                           "kernel.perf_event_paranoid=2`"
                         : "run hwscope as root, or choose an app, a process or a command as the target");
    }
    return status == HWS_OK && !self->tap.is_cpu_wide ? hws_usage_open(&self->usage, os, output, error)
                                                      : status;
}

static hws_status start_sched(void *state, int64_t start_ns, hws_error *error)
{
    sched_source *self = state;
    if (self == NULL)
        return HWS_OK;
    if (self->view.set != NULL)
        hws_target_look(&self->view, HWS_TARGET_POLL_NS);
    if (self->tracker != NULL) {
        hws_tap_start(&self->tap);
        hws_tracker_start(self->tracker, self->taken_ns = start_ns);
    }
    if (self->usage.ring != NULL)
        hws_usage_read(&self->usage, &self->view.census, start_ns, false);
    return HWS_OK;
}

/* An event of a whole CPU dies when that goes offline, and none can be opened there until it returns. */
static void follow_hotplug(sched_source *self)
{
    const hws_os *os = self->request->os;
    char online[sizeof self->online];
    if (!self->tap.is_cpu_wide || hws_read_text(os, online, sizeof online, ONLINE) <= 0 ||
        strcmp(online, self->online) == 0)
        return;
    if (open_tap(self, &self->of_every_cpu, self->tap.event_count > 1, NULL) == HWS_OK)
        hws_tap_start(&self->tap);
    self->batch.lost++;
    hws_sched_batch_add_gap(&self->batch, self->taken_ns, os->now(os, CLOCK_BOOTTIME));
}

static void add_delay(void *self, const hws_sched_event *event)
{
    hws_sched_events_add(&((sched_source *)self)->delays, event);
}

/* Gives the tracker the batch up to `until_ns`, with the readings of delays in their places. */
static void take_batch(sched_source *self, int64_t until_ns)
{
    const hws_sched_batch *batch = &self->batch;
    bool has_gap = batch->gap_from_ns != INT64_MAX;
    size_t delay = 0;
    for (size_t at = 0; at <= batch->events.count; at++) {
        int64_t time_ns = at < batch->events.count ? batch->events.items[at].time_ns : INT64_MAX;
        for (; delay < self->delays.count && self->delays.items[delay].time_ns <= time_ns; delay++)
            hws_tracker_take(self->tracker, &self->delays.items[delay]);
        if (has_gap && time_ns > batch->gap_from_ns) {
            int64_t from_ns = batch->gap_from_ns > self->taken_ns ? batch->gap_from_ns : self->taken_ns;
            self->taken_ns = batch->gap_to_ns > from_ns ? batch->gap_to_ns : from_ns;
            hws_tracker_skip(self->tracker, from_ns < until_ns ? from_ns : until_ns, self->taken_ns);
            self->resumed_ns = self->taken_ns;
            has_gap = false;
        }
        if (time_ns >= self->resumed_ns && time_ns <= until_ns && at < batch->events.count)
            hws_tracker_take(self->tracker, &batch->events.items[at]);
    }
    self->delays.count = 0;
}

static void poll_switches(sched_source *self, const hws_interval *interval)
{
    hws_sched_batch_fill(&self->batch, &self->tap, &self->waking, self->request->os);
    follow_hotplug(self);
    if (hws_tap_follow(&self->tap) != 0 || self->tap.event_count == 0) {
        /* Threads whose switches are not seen would seem to sleep. */
        hws_add_note(self->output, "Scheduling is recorded no further: perf refused a new process or CPU",
                     NULL);
        hws_sched_batch_add_gap(&self->batch, interval->end_ns, interval->end_ns);
        self->has_given_up = true;
    }
    if (self->view.set != NULL)
        hws_target_look(&self->view, 2 * HWS_TARGET_POLL_NS);
    take_batch(self, interval->last ? interval->end_ns : INT64_MAX);
    hws_count_loss(self->output, HWS_LOST_SWITCHES,
                   self->batch.lost > 0 ? self->batch.lost : self->batch.gap_from_ns != INT64_MAX);
    self->taken_ns = interval->end_ns > self->taken_ns ? interval->end_ns : self->taken_ns;
    hws_tracker_settle(self->tracker, self->taken_ns, interval->last || self->has_given_up);
    hws_tracker_read_delays(self->tracker, add_delay, self);
    self->pace->poll_ns = self->batch.is_crowded ? CROWDED_POLL_NS : CALM_POLL_NS;
}

static void poll_sched(void *state, const hws_interval *interval)
{
    sched_source *self = state;
    if (self->tracker != NULL && !self->has_given_up)
        poll_switches(self, interval);
    else if (self->view.set != NULL)
        hws_target_look(&self->view, 2 * HWS_TARGET_POLL_NS);
    if (self->usage.ring != NULL && (interval->last || interval->end_ns - self->usage.read_ns >=
                                                           USAGE_PERIOD_NS - self->pace->poll_ns / 2))
        hws_usage_read(&self->usage, &self->view.census, interval->end_ns, interval->last);
}

static void close_sched(void *state)
{
    sched_source *self = state;
    hws_tracker_close(self->tracker);
    hws_tap_close(&self->tap);
    hws_usage_close(&self->usage);
    hws_target_leave(&self->view);
    free(self->batch.events.items);
    free(self->delays.items);
    free(self);
}

const hws_source hws_sched_source = {
    .name = "sched",
    .always_open = true,
    .list = list_nothing,
    .open = open_sched,
    .start = start_sched,
    .poll = poll_sched,
    .close = close_sched,
};
