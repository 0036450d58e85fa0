/* A thread's life is a chain of turns, each from one loss of the CPU to the next, so its states add up by
 * construction. Other processes' threads have only their time on a CPU. */
#include "proc/schedule/tracker.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/array.h"
#include "proc/schedule/threads.h"

#define SECOND INT64_C(1000000000)
/* A longer turn is cut, so that it shows while recording and survives a crash. */
#define LONGEST_TURN_NS (2 * SECOND)
#define FORGET_AFTER_NS (30 * SECOND)
#define USUAL_SWITCH_NS INT64_C(10000)
#define SLOWEST_SWITCH_NS INT64_C(1000000)
#define TWIN_NS INT64_C(20000)
#define EARLY_WAKE_NS INT64_C(100000)

enum { SWITCH_BUFFER_BYTES = 16 << 20, TASK_BUFFER_BYTES = 2 << 20 };

struct hws_tracker {
    hws_tracker_plan plan;
    hws_record_ring *switches;
    hws_record_ring *reach;
    hws_thread_table threads;
    int64_t start_ns;
    int64_t since_ns; /* The start, or the end of the last gap. */
    int64_t now_ns;
    bool is_last;
    bool has_listed;
    uint32_t arrivals;
    int running_on[HWS_MAX_CPUS]; /* 0 for none, and -1 before the CPU's first event. */
    int64_t vacated_ns[HWS_MAX_CPUS];
};

/* Nanoseconds would double a record's size. */
static int64_t rounded(const hws_tracker *self, int64_t time_ns)
{
    return time_ns <= self->since_ns ? self->since_ns : time_ns - (time_ns - self->start_ns) % 1000;
}

static void write_turn(hws_tracker *self, hws_tracked_thread *thread, const hws_turn *turn)
{
    hws_thread_table_announce(&self->threads, thread, turn->began_ns);
    bool has_woken = turn->wait == HWS_WAIT_WOKEN || turn->wait == HWS_WAIT_ESTIMATED;
    hws_value values[HWS_SWITCH_FIELDS] = {
        {thread->tid},
        {turn->cpu},
        {turn->wait},
        {turn->wait != HWS_WAIT_UNWATCHED ? turn->ended_ns - turn->ran_ns : 0},
        {has_woken ? turn->ran_ns - turn->woke_ns : 0},
        {turn->waker != 0 ? turn->waker - thread->tid : 0}};
    if (turn->ended_ns > turn->began_ns)
        hws_add_record(self->switches, turn->began_ns, turn->ended_ns, values);
}

static void release_held(hws_tracker *self, hws_tracked_thread *thread)
{
    for (size_t at = 0; at < thread->held_count; at++)
        write_turn(self, thread, &thread->held[at]);
    free(thread->held);
    thread->held = NULL;
    thread->held_count = 0;
}

static bool awaits_delay(const hws_turn *turn)
{
    return turn->wait == HWS_WAIT_ESTIMATED && turn->woke_ns < 0;
}

static void begin_turn(hws_tracked_thread *thread, hws_thread_phase phase, hws_wait wait, int cpu,
                       int64_t time_ns)
{
    thread->phase = phase;
    thread->turn =
        (hws_turn){thread->is_target ? wait : HWS_WAIT_UNWATCHED, cpu, 0, time_ns, time_ns, time_ns};
}

static void end_turn(hws_tracker *self, hws_tracked_thread *thread, int64_t time_ns)
{
    hws_turn *turn = &thread->turn;
    if (thread->phase == HWS_UNTRACKED)
        return;
    turn->ended_ns = time_ns > turn->ran_ns ? time_ns : turn->ran_ns;
    turn->ended_ns = turn->ended_ns > turn->woke_ns ? turn->ended_ns : turn->woke_ns;
    if (thread->phase == HWS_WAITING)
        turn->ran_ns = turn->ended_ns;
    thread->phase = HWS_UNTRACKED;
    bool holds = awaits_delay(turn) && HWS_GROW(thread->held, thread->held_count);
    if (awaits_delay(turn))
        turn->woke_ns = turn->ran_ns;
    if (holds)
        thread->held[thread->held_count++] = *turn;
    else
        write_turn(self, thread, turn);
}

/* The kernel's total also holds the waits after preemption, which are known. The rest belongs to the sleeps
 * since the last reading, in proportion to their lengths. */
static void share_out_delay(hws_tracker *self, hws_tracked_thread *thread, int64_t total_ns)
{
    hws_turn *open = thread->phase == HWS_RUNNING && awaits_delay(&thread->turn) ? &thread->turn : NULL;
    int64_t slept_ns = open != NULL ? open->ran_ns - open->began_ns : 0;
    for (size_t at = 0; at < thread->held_count; at++)
        slept_ns += thread->held[at].ran_ns - thread->held[at].began_ns;
    int64_t owed_ns =
        thread->has_delay && total_ns > thread->explained_ns ? total_ns - thread->explained_ns : 0;
    double share = owed_ns < slept_ns ? (double)owed_ns / (double)slept_ns : 1;
    double carried_us = 0;
    for (size_t at = 0; at < thread->held_count + (open != NULL); at++) {
        hws_turn *turn = at < thread->held_count ? &thread->held[at] : open;
        carried_us += share * (double)(turn->ran_ns - turn->began_ns) / 1000;
        int64_t whole_us = (int64_t)carried_us;
        carried_us -= (double)whole_us;
        turn->woke_ns =
            turn->ran_ns - 1000 * whole_us > turn->began_ns ? turn->ran_ns - 1000 * whole_us : turn->began_ns;
    }
    release_held(self, thread);
    thread->has_delay = total_ns != HWS_NOT_MEASURED;
    thread->explained_ns = thread->has_delay ? total_ns : 0;
}

static hws_tracked_thread *thread_of(hws_tracker *self, const hws_sched_event *event, int tid)
{
    hws_tracked_thread *thread = hws_thread_table_find(&self->threads, tid);
    if (thread == NULL && (thread = hws_thread_table_add(&self->threads, tid, event->pid)) != NULL)
        thread->is_target = hws_census_find(self->plan.census, thread->pid) != NULL;
    if (thread == NULL) {
        hws_count_loss(self->plan.output, HWS_LOST_SWITCHES, 1);
        return NULL;
    }
    thread->seen_ns = event->time_ns;
    if (*event->name != '\0' && strncmp(thread->name, event->name, sizeof thread->name - 1) != 0) {
        memcpy(thread->name, event->name, sizeof thread->name - 1);
        thread->is_announced = false;
    }
    return thread->is_target || self->plan.sees_all_cpus ? thread : NULL;
}

static void switch_in(hws_tracker *self, hws_tracked_thread *thread, int cpu, int64_t time_ns)
{
    hws_turn *turn = &thread->turn;
    /* A thread that is both watched and an heir has each event twice. */
    if (thread->phase == HWS_RUNNING && turn->cpu == cpu)
        return;
    if (thread->phase == HWS_UNTRACKED || thread->phase == HWS_RUNNING) {
        end_turn(self, thread, time_ns);
        begin_turn(thread, HWS_RUNNING, HWS_WAIT_PREEMPTED, cpu, time_ns);
        return;
    }
    thread->phase = HWS_RUNNING;
    turn->cpu = cpu;
    turn->ran_ns = time_ns > turn->woke_ns ? time_ns : turn->woke_ns;
    if (turn->wait == HWS_WAIT_PREEMPTED) {
        thread->explained_ns += turn->ran_ns - turn->began_ns;
    } else if (turn->wait == HWS_WAIT_BLOCKED && !self->plan.sees_wake_ups) {
        turn->wait = HWS_WAIT_ESTIMATED;
        turn->woke_ns = -1;
        thread->wants_delay = true;
    } else if (turn->wait == HWS_WAIT_BLOCKED) {
        bool was_early = turn->began_ns - thread->early_wake_ns < EARLY_WAKE_NS;
        turn->wait = HWS_WAIT_WOKEN;
        turn->woke_ns = was_early ? turn->began_ns : turn->ran_ns;
    }
}

static void switch_out(hws_tracker *self, hws_tracked_thread *thread, const hws_sched_event *event,
                       bool is_cpus_first, int64_t time_ns)
{
    if (thread->phase == HWS_WAITING && time_ns - thread->turn.began_ns < TWIN_NS &&
        thread->turn.began_ns > self->since_ns)
        return;
    /* It cannot have been waiting, but when it got the CPU is not known. */
    if (thread->phase == HWS_WAITING)
        thread->phase = HWS_UNTRACKED;
    if (thread->phase == HWS_UNTRACKED && is_cpus_first)
        begin_turn(thread, HWS_RUNNING, HWS_WAIT_PREEMPTED, event->cpu, self->since_ns);
    thread->turn.cpu = event->cpu;
    end_turn(self, thread, time_ns);
    if (thread->is_target && !thread->has_exited)
        begin_turn(thread, HWS_WAITING,
                   event->kind == HWS_SCHED_PREEMPTED ? HWS_WAIT_PREEMPTED : HWS_WAIT_BLOCKED, -1, time_ns);
}

static void wake(hws_tracker *self, const hws_sched_event *event, int64_t time_ns)
{
    hws_tracked_thread *thread = hws_thread_table_find(&self->threads, event->tid);
    if (thread != NULL && thread->phase == HWS_WAITING && thread->turn.wait == HWS_WAIT_BLOCKED) {
        thread->turn.wait = HWS_WAIT_WOKEN;
        thread->turn.woke_ns = time_ns > thread->turn.began_ns ? time_ns : thread->turn.began_ns;
        thread->turn.waker = (int)event->other;
    } else if (thread != NULL) {
        thread->early_wake_ns = time_ns;
    }
}

static void be_born(hws_tracker *self, const hws_sched_event *event, int64_t time_ns)
{
    const hws_tracked_thread *parent = hws_thread_table_find(&self->threads, (int)event->other);
    thread_of(self, event, event->tid);
    hws_tracked_thread *thread = hws_thread_table_find(&self->threads, event->tid);
    if (thread == NULL || thread == parent)
        return;
    /* Its id may have been another's, and a listing of /proc may have found it already. */
    release_held(self, thread);
    thread->pid = event->pid > 0 ? event->pid : thread->pid;
    thread->has_exited = thread->is_announced = false;
    thread->is_target = hws_census_find(self->plan.census, thread->pid) != NULL ||
                        (parent != NULL && parent->is_target &&
                         (parent->pid == thread->pid || !self->plan.request->no_inherit));
    if (parent != NULL && *parent->name != '\0')
        memcpy(thread->name, parent->name, sizeof thread->name);
    thread->has_delay = true;
    thread->explained_ns = 0;
    begin_turn(thread, thread->is_target ? HWS_WAITING : HWS_UNTRACKED, HWS_WAIT_PREEMPTED, -1, time_ns);
}

void hws_tracker_take(hws_tracker *self, const hws_sched_event *event)
{
    int64_t time_ns = rounded(self, event->time_ns);
    bool is_switch =
        event->kind == HWS_SCHED_IN || event->kind == HWS_SCHED_PREEMPTED || event->kind == HWS_SCHED_BLOCKS;
    if (is_switch && (unsigned)event->cpu >= HWS_MAX_CPUS)
        return;
    int before = is_switch ? self->running_on[event->cpu] : 0;
    /* The kernel charges a switch to the thread that comes in. */
    if (event->kind == HWS_SCHED_IN && before == 0 &&
        time_ns - self->vacated_ns[event->cpu] <
            (self->plan.sees_all_cpus ? SLOWEST_SWITCH_NS : USUAL_SWITCH_NS))
        time_ns = self->vacated_ns[event->cpu];
    else if (is_switch && event->kind != HWS_SCHED_IN)
        self->vacated_ns[event->cpu] = time_ns;
    if (is_switch)
        self->running_on[event->cpu] = event->kind == HWS_SCHED_IN && event->tid > 0 ? event->tid : 0;
    int tid = event->tid < 0 && event->kind != HWS_SCHED_IN ? before : event->tid;
    if (tid <= 0)
        return;
    if (event->kind == HWS_SCHED_WAKES || event->kind == HWS_SCHED_BORN) {
        (event->kind == HWS_SCHED_WAKES ? wake : be_born)(self, event, time_ns);
        return;
    }
    hws_tracked_thread *thread = thread_of(self, event, tid);
    if (thread == NULL)
        return;
    if (event->kind == HWS_SCHED_IN)
        switch_in(self, thread, event->cpu, time_ns);
    else if (is_switch)
        switch_out(self, thread, event, before < 0 && self->plan.sees_all_cpus, time_ns);
    else if (event->kind == HWS_SCHED_DELAY)
        share_out_delay(self, thread, event->other);
    else if (event->kind == HWS_SCHED_NAMED)
        hws_thread_table_announce(&self->threads, thread, time_ns);
    if (event->kind != HWS_SCHED_EXITS)
        return;
    thread->has_exited = true;
    /* Where every CPU is seen, its last switch is still to come. */
    if (!self->plan.sees_all_cpus || thread->phase == HWS_WAITING)
        end_turn(self, thread, time_ns);
}

typedef struct {
    hws_tracker *self;
    int pid;
} listing;

/* A thread that was there before its events were gets its state from /proc. */
static void find_thread(void *arg, int tid)
{
    const listing *l = arg;
    hws_tracker *self = l->self;
    const hws_os *os = self->plan.request->os;
    hws_tracked_thread *thread = thread_of(self, &(hws_sched_event){self->now_ns, .pid = l->pid}, tid);
    thread = thread != NULL ? thread : hws_thread_table_find(&self->threads, tid);
    if (thread == NULL || thread->has_exited || (thread->is_target && thread->phase != HWS_UNTRACKED))
        return;
    bool is_ready = thread->phase == HWS_RUNNING;
    int cpu = thread->turn.cpu;
    if (!is_ready && !hws_read_thread_state(os, thread, &is_ready, &cpu))
        return;
    end_turn(self, thread, self->now_ns);
    thread->is_announced &= thread->is_target;
    thread->is_target = true;
    hws_thread_table_announce(&self->threads, thread, self->now_ns);
    begin_turn(thread, is_ready ? HWS_FOUND_READY : HWS_WAITING,
               is_ready ? HWS_WAIT_PREEMPTED : HWS_WAIT_BLOCKED, is_ready ? cpu : -1, self->now_ns);
    if (!self->plan.sees_wake_ups) {
        thread->has_delay = false;
        share_out_delay(self, thread, hws_read_run_delay(os, thread->pid, tid));
    }
}

static void find_threads(hws_tracker *self)
{
    const hws_census *census = self->plan.census;
    if (self->has_listed && self->arrivals == census->arrivals)
        return;
    self->has_listed = true;
    self->arrivals = census->arrivals;
    for (size_t at = 0; at < census->count; at++)
        hws_visit_threads(self->plan.request->os, census->processes[at].pid, find_thread,
                          &(listing){self, census->processes[at].pid});
}

static bool end_thread(void *arg, hws_tracked_thread *thread)
{
    hws_tracker *self = arg;
    if (thread->wants_delay || thread->held_count > 0)
        share_out_delay(self, thread,
                        self->is_last ? hws_read_run_delay(self->plan.request->os, thread->pid, thread->tid)
                                      : HWS_NOT_MEASURED);
    end_turn(self, thread, self->now_ns);
    release_held(self, thread);
    return true;
}

static bool review_thread(void *arg, hws_tracked_thread *thread)
{
    hws_tracker *self = arg;
    hws_thread_phase phase = thread->phase;
    hws_turn turn = thread->turn;
    if (phase != HWS_UNTRACKED && self->now_ns - turn.began_ns >= LONGEST_TURN_NS && !awaits_delay(&turn)) {
        end_turn(self, thread, self->now_ns);
        bool stays_blocked = phase == HWS_WAITING && turn.wait == HWS_WAIT_BLOCKED;
        /* The kernel books a wait when it ends. */
        if (phase == HWS_WAITING && !stays_blocked)
            thread->explained_ns += self->now_ns - turn.began_ns;
        begin_turn(thread, phase, stays_blocked ? HWS_WAIT_BLOCKED : HWS_WAIT_PREEMPTED, turn.cpu,
                   self->now_ns);
    }
    bool is_done = thread->has_exited
                       ? self->now_ns - thread->seen_ns > SECOND
                       : !thread->is_target && self->now_ns - thread->seen_ns > FORGET_AFTER_NS;
    if (!is_done || thread->phase != HWS_UNTRACKED)
        return true;
    release_held(self, thread);
    return false;
}

void hws_tracker_settle(hws_tracker *self, int64_t until_ns, bool is_last)
{
    self->now_ns = rounded(self, until_ns);
    self->is_last = is_last;
    hws_thread_table_sweep(&self->threads, is_last ? end_thread : review_thread, self);
    if (!is_last)
        find_threads(self);
}

static void resume(hws_tracker *self, int64_t time_ns)
{
    self->since_ns = self->now_ns = rounded(self, time_ns);
    memset(self->running_on, -1, sizeof self->running_on);
    self->has_listed = false;
    find_threads(self);
}

void hws_tracker_skip(hws_tracker *self, int64_t from_ns, int64_t to_ns)
{
    self->now_ns = rounded(self, from_ns);
    hws_thread_table_sweep(&self->threads, end_thread, self);
    resume(self, to_ns);
}

void hws_tracker_start(hws_tracker *self, int64_t start_ns)
{
    self->start_ns = self->since_ns = start_ns;
    hws_add_record(self->reach, start_ns, start_ns,
                   (hws_value[]){{self->plan.sees_all_cpus}, {self->plan.sees_wake_ups}});
    resume(self, start_ns);
}

typedef struct {
    const hws_os *os;
    void (*add)(void *arg, const hws_sched_event *event);
    void *arg;
} delay_reading;

static bool read_delay(void *arg, hws_tracked_thread *thread)
{
    const delay_reading *r = arg;
    if (thread->wants_delay) {
        thread->wants_delay = false;
        hws_sched_event event = {.kind = HWS_SCHED_DELAY, .tid = thread->tid, .pid = thread->pid};
        event.other = hws_read_run_delay(r->os, thread->pid, thread->tid);
        event.time_ns = r->os->now(r->os, CLOCK_BOOTTIME);
        r->add(r->arg, &event);
    }
    return true;
}

void hws_tracker_read_delays(hws_tracker *self, void (*add)(void *arg, const hws_sched_event *event),
                             void *arg)
{
    if (!self->plan.sees_wake_ups)
        hws_thread_table_sweep(&self->threads, read_delay,
                               &(delay_reading){self->plan.request->os, add, arg});
}

hws_status hws_tracker_open(const hws_tracker_plan *plan, hws_tracker **out, hws_error *error)
{
    hws_tracker *self = *out = calloc(1, sizeof *self);
    if (self == NULL)
        return hws_fail_memory(error);
    self->plan = *plan;
    self->threads.os = plan->request->os;
    hws_status status = hws_add_record_ring(
        plan->output, &(hws_record_plan){&hws_reach_records, HWS_LOST_SWITCHES, 4096}, &self->reach, error);
    if (status == HWS_OK)
        status = hws_add_record_ring(
            plan->output, &(hws_record_plan){&hws_task_records, HWS_LOST_SWITCHES, TASK_BUFFER_BYTES},
            &self->threads.ring, error);
    if (status == HWS_OK)
        status = hws_add_record_ring(
            plan->output, &(hws_record_plan){&hws_switch_records, HWS_LOST_SWITCHES, SWITCH_BUFFER_BYTES},
            &self->switches, error);
    return status;
}

static bool keeps_none(void *arg, hws_tracked_thread *thread)
{
    return false;
}

void hws_tracker_close(hws_tracker *self)
{
    if (self != NULL)
        hws_thread_table_sweep(&self->threads, keeps_none, NULL);
    free(self);
}
