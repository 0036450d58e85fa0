#include "session/schedule.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hwscope/schedule.h"
#include "session/parts.h"
#include "session/records.h"

/* /proc/stat counts in ticks, so less than this is noise. */
#define LEAST_UNSEEN_NS INT64_C(50000000)

static int64_t within(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

static int32_t as_id(int64_t number)
{
    return (int32_t)within(number, -1, INT32_MAX);
}

static void *add_to(const schedule *self, keyed_table *table, int32_t id)
{
    void *item = keyed_table_add(table, &id, sizeof id);
    if (item == NULL)
        (void)refuse_memory(&self->source->failure);
    return item;
}

static bool take_reach(void *arg, const hws_record *record)
{
    schedule *self = arg;
    self->has_switches = true;
    self->sees_all_cpus = record->values[HWS_REACH_ALL_CPUS].number == 1;
    self->sees_wake_ups = record->values[HWS_REACH_WAKE_UPS].number == 1;
    return true;
}

static bool take_task(void *arg, const hws_record *record)
{
    schedule *self = arg;
    const hws_value *values = record->values;
    schedule_thread *thread = add_to(self, &self->threads, as_id(values[HWS_TASK_THREAD].number));
    if (thread == NULL)
        return false;
    *thread = (schedule_thread){as_id(values[HWS_TASK_THREAD].number), as_id(values[HWS_TASK_PROCESS].number),
                                thread->is_target || values[HWS_TASK_IS_TARGET].number == 1};
    snprintf(thread->name, sizeof thread->name, "%s", values[HWS_TASK_NAME].bytes);
    snprintf(thread->process_name, sizeof thread->process_name, "%s", values[HWS_TASK_PROCESS_NAME].bytes);
    return true;
}

schedule schedule_open(reader *source)
{
    schedule self = {source, .threads = KEYED_TABLE(schedule_thread)};
    reader_records(source, &hws_reach_records, reader_whole(source), take_reach, &self);
    if (self.has_switches)
        reader_records(source, &hws_task_records, reader_whole(source), take_task, &self);
    return self;
}

void schedule_close(schedule *self)
{
    keyed_table_free(&self->threads);
}

const schedule_thread *schedule_find_thread(const schedule *self, int32_t tid)
{
    return keyed_table_find(&self->threads, &tid, sizeof tid);
}

/* One switch record, or the sums of several with one key. */
static thread_share share_of(const hws_value *key, time_range time, int64_t total_ns, int64_t running_ns,
                             int64_t runnable_ns)
{
    int64_t wait = key[HWS_SWITCH_WAIT].number;
    thread_share share = {time, as_id(key[HWS_SWITCH_THREAD].number), as_id(key[HWS_SWITCH_CPU].number),
                          wait != HWS_WAIT_UNWATCHED, wait == HWS_WAIT_ESTIMATED};
    share.ns[THREAD_RUNNING] = share.is_target ? within(running_ns, 0, total_ns) : total_ns;
    int64_t waited_ns = total_ns - share.ns[THREAD_RUNNING];
    share.ns[THREAD_RUNNABLE] = wait == HWS_WAIT_PREEMPTED ? waited_ns : within(runnable_ns, 0, waited_ns);
    share.ns[THREAD_BLOCKED] = waited_ns - share.ns[THREAD_RUNNABLE];
    return share;
}

typedef struct {
    time_range range;
    interval_visitor visit_interval;
    share_visitor visit_share;
    void *arg;
} walk;

static bool split_turn(const walk *w, const thread_share *turn, int32_t waker, interval_visitor visit,
                       void *arg)
{
    int64_t from_ns = turn->time.from_ns;
    for (int state = THREAD_BLOCKED; state >= THREAD_RUNNING; from_ns += turn->ns[state--]) {
        thread_interval interval = {{from_ns, from_ns + turn->ns[state]},
                                    turn->tid,
                                    (thread_state)state,
                                    turn->cpu,
                                    state == THREAD_BLOCKED ? waker : 0,
                                    turn->is_target,
                                    turn->is_estimated && state != THREAD_RUNNING};
        if (turn->ns[state] > 0 && interval.time.to_ns > w->range.from_ns && from_ns < w->range.to_ns &&
            !visit(arg, &interval))
            return false;
    }
    return true;
}

static bool pass_intervals(void *arg, const hws_record *record)
{
    const walk *w = arg;
    const hws_value *values = record->values;
    thread_share turn =
        share_of(values, (time_range){record->start_ns, record->end_ns}, record->end_ns - record->start_ns,
                 values[HWS_SWITCH_RUNNING].number, values[HWS_SWITCH_RUNNABLE].number);
    int64_t waker = values[HWS_SWITCH_WAKER].number;
    bool has_waker = waker != 0 && waker > -INT32_MAX && waker < INT32_MAX;
    return split_turn(w, &turn, has_waker ? as_id(turn.tid + waker) : 0, w->visit_interval, w->arg);
}

void schedule_intervals(const schedule *self, time_range range, interval_visitor visit, void *arg)
{
    reader_records(self->source, &hws_switch_records, range, pass_intervals,
                   &(walk){range, visit, .arg = arg});
}

static bool pass_cut_interval(void *arg, const thread_interval *interval)
{
    const walk *w = arg;
    time_range time = {within(interval->time.from_ns, w->range.from_ns, w->range.to_ns),
                       within(interval->time.to_ns, w->range.from_ns, w->range.to_ns)};
    thread_share share = {time, interval->tid, interval->cpu, interval->is_target, interval->is_estimated};
    share.ns[interval->state] = time.to_ns - time.from_ns;
    w->visit_share(w->arg, &share);
    return true;
}

static void pass_shares(void *arg, const hws_value *key, const record_digest *of_key)
{
    walk *w = arg;
    thread_share share = share_of(key, (time_range){of_key->start_ns, of_key->end_ns}, of_key->total_ns,
                                  of_key->sums[0], of_key->sums[1]);
    if (of_key->count == 1)
        split_turn(w, &share, 0, pass_cut_interval, w);
    else
        w->visit_share(w->arg, &share);
}

void schedule_shares(const schedule *self, time_range range, int64_t resolution_ns, share_visitor visit,
                     void *arg)
{
    reader_digests(self->source, &hws_switch_records, range, resolution_ns, pass_shares,
                   &(walk){range, NULL, visit, arg});
}

typedef struct {
    const schedule *of;
    time_range range;
    keyed_table totals;
} totalling;

/* Takes the table's items. */
static void *sorted_items(totalling *work, size_t size, int (*compare)(const void *, const void *),
                          size_t *count)
{
    char *items = calloc(work->totals.count + 1, size);
    *count = items != NULL ? work->totals.count : 0;
    if (items == NULL)
        (void)refuse_memory(&work->of->source->failure);
    for (size_t at = 0; at < *count; at++)
        memcpy(items + at * size, keyed_table_item(&work->totals, at), size);
    if (*count > 0)
        qsort(items, *count, size, compare);
    keyed_table_free(&work->totals);
    return items;
}

static void add_to_thread(void *arg, const thread_share *share)
{
    totalling *work = arg;
    thread_total *total = share->is_target ? add_to(work->of, &work->totals, share->tid) : NULL;
    if (total == NULL)
        return;
    if (total->thread.tid == 0) {
        const schedule_thread *known = schedule_find_thread(work->of, share->tid);
        total->thread = known != NULL ? *known : (schedule_thread){share->tid, .is_target = true};
    }
    total->is_estimated |= share->is_estimated;
    for (int state = 0; state < THREAD_STATES; state++)
        digest_add_to(&total->ns[state], share->ns[state]);
}

static int compare_threads(const void *left, const void *right)
{
    const thread_total *a = left;
    const thread_total *b = right;
    if (a->ns[THREAD_RUNNING] != b->ns[THREAD_RUNNING])
        return a->ns[THREAD_RUNNING] < b->ns[THREAD_RUNNING] ? 1 : -1;
    return (a->thread.tid > b->thread.tid) - (a->thread.tid < b->thread.tid);
}

thread_total *schedule_thread_totals(const schedule *self, time_range range, size_t *count)
{
    totalling work = {self, range, KEYED_TABLE(thread_total)};
    schedule_shares(self, range, range.to_ns - range.from_ns, add_to_thread, &work);
    return sorted_items(&work, sizeof(thread_total), compare_threads, count);
}

static void add_to_process(totalling *work, int32_t pid, const char *name, bool is_target, int64_t cpu_ns)
{
    process_total *total = add_to(work->of, &work->totals, pid);
    if (total == NULL)
        return;
    if (*total->name == '\0')
        snprintf(total->name, sizeof total->name, "%s", name);
    total->pid = pid;
    total->is_target |= is_target;
    digest_add_to(&total->cpu_ns, cpu_ns);
}

static void add_running(void *arg, const thread_share *share)
{
    totalling *work = arg;
    if (share->ns[THREAD_RUNNING] == 0)
        return;
    const schedule_thread *thread = schedule_find_thread(work->of, share->tid);
    const schedule_thread *first = thread != NULL ? schedule_find_thread(work->of, thread->pid) : NULL;
    add_to_process(work, thread != NULL ? thread->pid : 0,
                   first != NULL    ? first->process_name
                   : thread != NULL ? thread->process_name
                                    : "",
                   share->is_target, share->ns[THREAD_RUNNING]);
}

static void add_usage(void *arg, const hws_value *key, const record_digest *of_key)
{
    totalling *work = arg;
    int64_t inside_ns = within(of_key->end_ns, work->range.from_ns, work->range.to_ns) -
                        within(of_key->start_ns, work->range.from_ns, work->range.to_ns);
    int64_t length_ns = of_key->end_ns - of_key->start_ns;
    int64_t cpu_ns = within(of_key->sums[0], -INT64_MAX / 2, INT64_MAX / 2);
    if (inside_ns < length_ns)
        cpu_ns = (int64_t)((double)cpu_ns * (double)inside_ns / (double)length_ns);
    add_to_process(work, as_id(key[HWS_USAGE_PROCESS].number), key[HWS_USAGE_NAME].bytes,
                   key[HWS_USAGE_IS_TARGET].number == 1, cpu_ns);
}

static int compare_processes(const void *left, const void *right)
{
    const process_total *a = left;
    const process_total *b = right;
    if (a->cpu_ns != b->cpu_ns)
        return a->cpu_ns < b->cpu_ns ? 1 : -1;
    return (a->pid > b->pid) - (a->pid < b->pid);
}

process_total *schedule_process_totals(const schedule *self, time_range range, size_t *count)
{
    totalling work = {self, range, KEYED_TABLE(process_total)};
    int64_t length_ns = range.to_ns - range.from_ns;
    if (self->sees_all_cpus)
        schedule_shares(self, range, length_ns, add_running, &work);
    else
        reader_digests(self->source, &hws_usage_records, range, length_ns, add_usage, &work);
    process_total *unseen = keyed_table_find(&work.totals, &(int32_t){0}, sizeof(int32_t));
    if (unseen != NULL && unseen->cpu_ns < LEAST_UNSEEN_NS)
        unseen->cpu_ns = 0;
    process_total *totals = sorted_items(&work, sizeof(process_total), compare_processes, count);
    while (*count > 0 && totals[*count - 1].cpu_ns <= 0)
        --*count;
    return totals;
}
