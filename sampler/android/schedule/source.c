/* The scheduler's trace, which Android lets the shell have for every process, debuggable or not. It comes
 * from perfetto, as reading tracefs would share one buffer with every other tracer. Each CPU's events arrive
 * apart, so they are held for a while and then taken in order. */
#include <linux/sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "android/perfetto.h"
#include "android/schedule/ftrace_packet.h"
#include "core/array.h"
#include "proc/schedule/tracker.h"

/* Three of perfetto's flushes, each of which empties every CPU's buffer. */
#define HELD_NS INT64_C(1500000000)

enum { TRACE_BUFFER_KB = 8192, MOST_HELD = 1 << 19 };
/* Of a thread's state, the bits above these say only that it was preempted. */
enum { STATE_SLEEPS = 0xff, STATE_HAS_EXITED = 0x30 };

typedef struct {
    const hws_os *os;
    hws_output *output;
    hws_target_view view;
    hws_tracker *tracker;
    hws_tool perfetto;
    hws_ftrace_event *held;
    size_t held_count;
    int64_t start_ns;
    int64_t limit_ns;
    int64_t taken_ns; /* Every event up to then has gone to the tracker. */
    int64_t newest_ns;
    int64_t newest_on[HWS_MAX_CPUS];
    int64_t bundle_start_ns;
    int64_t bundle_end_ns;
    int64_t gap_from_ns; /* Events are missing between these, unless they are equal. */
    int64_t gap_to_ns;
    int running_on[HWS_MAX_CPUS];
    bool has_events;
    bool has_ended;
} trace;

static void list(const hws_query *query)
{
}

static hws_status open_trace(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                             hws_error *error)
{
    const hws_os *os = request->os;
    if (!request->explain || request->interval_ns == 0 || !hws_has_android_tools(request->context) ||
        os->user_id(os) != HWS_SHELL_USER || request->target.kind == HWS_TARGET_COMMAND)
        return HWS_OK;
    trace *t = *self = calloc(1, sizeof *t);
    if (t == NULL)
        return hws_fail_memory(error);
    t->os = os;
    t->output = output;
    pace->poll_ns = HWS_TARGET_POLL_NS;
    hws_status status = hws_target_has_processes(&request->target)
                            ? hws_target_join(&t->view, request, output, error)
                            : HWS_OK;
    hws_tracker_plan plan = {request, output, &t->view.census, .sees_all_cpus = true, .sees_wake_ups = true};
    if (status == HWS_OK)
        status = hws_tracker_open(&plan, &t->tracker, error);
    if (status != HWS_OK)
        return status;
    char source[512];
    snprintf(source, sizeof source,
             "name: \"linux.ftrace\" ftrace_config {\nftrace_events: \"sched/sched_switch\"\n"
             "ftrace_events: \"sched/sched_waking\"\nftrace_events: \"task/task_newtask\"\n"
             "buffer_size_kb: 2048\ndrain_period_ms: 100\n%s}",
             hws_android_version(os) >= 11 ? "compact_sched { enabled: true }\n" : "");
    hws_perfetto_start(&t->perfetto, os, TRACE_BUFFER_KB, source);
    return HWS_OK;
}

static hws_status start(void *self, int64_t start_ns, hws_error *error)
{
    trace *t = self;
    if (t != NULL)
        t->start_ns = t->taken_ns = start_ns;
    return HWS_OK;
}

static void add_gap(trace *t, int64_t from_ns, int64_t to_ns)
{
    bool has_gap = t->gap_to_ns > t->gap_from_ns;
    from_ns = from_ns > t->taken_ns ? from_ns : t->taken_ns;
    if (to_ns < from_ns)
        return;
    if (!has_gap)
        hws_count_loss(t->output, HWS_LOST_SWITCHES, 1);
    t->gap_from_ns = has_gap && t->gap_from_ns < from_ns ? t->gap_from_ns : from_ns;
    t->gap_to_ns = has_gap && t->gap_to_ns > to_ns ? t->gap_to_ns : to_ns + 1;
    hws_add_note(t->output, "The scheduler's trace has gaps, in which threads have no state", NULL);
}

static void hold(void *arg, const hws_ftrace_event *event)
{
    trace *t = arg;
    t->bundle_start_ns = event->time_ns < t->bundle_start_ns ? event->time_ns : t->bundle_start_ns;
    t->bundle_end_ns = event->time_ns > t->bundle_end_ns ? event->time_ns : t->bundle_end_ns;
    t->newest_ns = event->time_ns > t->newest_ns ? event->time_ns : t->newest_ns;
    if (event->time_ns > t->taken_ns && t->held_count < MOST_HELD && HWS_GROW(t->held, t->held_count))
        t->held[t->held_count++] = *event;
    else if (t->has_events && event->time_ns > t->start_ns)
        add_gap(t, event->time_ns, event->time_ns > t->taken_ns ? event->time_ns : t->taken_ns);
}

static void take_packet(void *arg, hws_proto packet)
{
    trace *t = arg;
    bool is_first = t->newest_ns == 0;
    t->bundle_start_ns = INT64_MAX;
    t->bundle_end_ns = 0;
    hws_ftrace_bundle bundle;
    if (!hws_read_ftrace_packet(packet, &bundle, hold, t))
        return;
    if (bundle.has_other_clock)
        hws_add_note(t->output, "No scheduler trace: this kernel stamps it by a clock that cannot be placed",
                     NULL);
    int64_t resumed_ns = t->bundle_start_ns != INT64_MAX ? t->bundle_start_ns - 1 : t->newest_ns;
    if (bundle.follows_loss && t->newest_on[bundle.cpu] != 0)
        add_gap(t, t->newest_on[bundle.cpu], resumed_ns);
    if (t->bundle_end_ns != 0)
        t->newest_on[bundle.cpu] = t->bundle_end_ns;
    if (bundle.follows_drop && !is_first)
        add_gap(t, t->taken_ns, t->newest_ns);
}

/* A wake-up comes before the switch that it causes. */
static int by_time(const void *left, const void *right)
{
    const hws_ftrace_event *a = left;
    const hws_ftrace_event *b = right;
    return a->time_ns != b->time_ns ? (a->time_ns > b->time_ns ? 1 : -1) : (int)b->kind - (int)a->kind;
}

static void take_event(trace *t, const hws_ftrace_event *event)
{
    int running = event->running >= 0 ? event->running : t->running_on[event->cpu];
    hws_sched_event next = {event->time_ns, HWS_SCHED_IN, event->cpu, event->tid};
    if (event->kind == HWS_FTRACE_WAKING) {
        next.kind = HWS_SCHED_WAKES;
        next.other = event->detail != 0 ? running : 0;
    } else if (event->kind == HWS_FTRACE_NEW_TASK) {
        next.kind = HWS_SCHED_BORN;
        next.other = running;
        /* By now the new thread may be gone, and /proc could not say whose it was. */
        next.pid = (event->detail & CLONE_THREAD) != 0 ? hws_process_of_thread(t->os, running) : event->tid;
    } else {
        if ((event->detail & STATE_HAS_EXITED) != 0)
            hws_tracker_take(t->tracker,
                             &(hws_sched_event){event->time_ns, HWS_SCHED_EXITS, event->cpu, running});
        hws_sched_event_kind leaves =
            (event->detail & STATE_SLEEPS) != 0 ? HWS_SCHED_BLOCKS : HWS_SCHED_PREEMPTED;
        hws_tracker_take(t->tracker, &(hws_sched_event){event->time_ns, leaves, event->cpu, running});
        t->running_on[event->cpu] = event->tid;
        memcpy(next.name, event->name, sizeof next.name);
    }
    hws_tracker_take(t->tracker, &next);
}

static void pass_gap(trace *t, int64_t until_ns)
{
    if (t->gap_to_ns <= t->gap_from_ns || until_ns < t->gap_from_ns)
        return;
    t->taken_ns = t->gap_to_ns < t->limit_ns ? t->gap_to_ns - 1 : t->limit_ns;
    hws_tracker_skip(t->tracker, t->gap_from_ns, t->taken_ns);
    memset(t->running_on, 0, sizeof t->running_on);
    t->gap_from_ns = t->gap_to_ns;
}

static void release(trace *t, int64_t until_ns, bool is_last)
{
    if (t->held_count > 1)
        qsort(t->held, t->held_count, sizeof *t->held, by_time);
    if (!t->has_events) {
        if (t->held_count == 0 || t->held[0].time_ns > until_ns)
            return;
        t->has_events = true;
        t->taken_ns = t->held[0].time_ns - 1;
        hws_tracker_start(t->tracker, t->taken_ns);
    }
    size_t count = 0;
    for (; count < t->held_count && t->held[count].time_ns <= until_ns; count++) {
        pass_gap(t, t->held[count].time_ns - 1);
        if (t->held[count].time_ns > t->taken_ns)
            take_event(t, &t->held[count]);
    }
    if (count > 0)
        memmove(t->held, t->held + count, (t->held_count -= count) * sizeof *t->held);
    pass_gap(t, until_ns);
    t->taken_ns = until_ns > t->taken_ns ? until_ns : t->taken_ns;
    hws_tracker_settle(t->tracker, t->taken_ns, is_last);
}

static void poll_trace(void *self, const hws_interval *interval)
{
    trace *t = self;
    if (t->has_ended)
        return;
    if (t->view.set != NULL)
        hws_target_look(&t->view, HWS_TARGET_POLL_NS);
    hws_perfetto_read(&t->perfetto, interval->last, take_packet, t);
    t->has_ended = interval->last || t->perfetto.os == NULL;
    t->limit_ns = interval->last ? interval->end_ns : INT64_MAX;
    /* Stopping perfetto makes events of its own, so a trace that is whole reaches past the stop. */
    int64_t until_ns = t->has_ended ? t->newest_ns : t->newest_ns - HELD_NS;
    release(t, until_ns < t->limit_ns ? until_ns : t->limit_ns, t->has_ended);
    if (t->has_ended && !t->has_events)
        hws_add_note(t->output, "No scheduler trace: perfetto gave none, so threads' states are not known",
                     "end any tracer that uses tracefs itself; on Android 9 and 10, run `adb shell setprop "
                     "persist.traced.enable 1`");
    else if (t->has_ended && !interval->last)
        hws_add_note(t->output, "The scheduler's trace ended early, as perfetto did", NULL);
}

static void close_trace(void *self)
{
    trace *t = self;
    hws_tool_close(&t->perfetto, 0);
    hws_tracker_close(t->tracker);
    hws_target_leave(&t->view);
    free(t->held);
    free(t);
}

const hws_source hws_android_schedule_source = {
    .name = "ftrace",
    .always_open = true,
    .list = list,
    .open = open_trace,
    .start = start,
    .poll = poll_trace,
    .close = close_trace,
};
