#include "explain/waits.h"

#include <stdlib.h>

#include "explain/paths.h"
#include "explain/scores.h"
#include "support/clock.h"

enum { LONGEST_CHAIN = 8 };
/* How often /proc is looked at where other processes' switches cannot be seen. */
#define LOOK_NS (100 * NS_PER_MS)

/* With a `waker` other than 0, only the waits that it ended. */
static windows stints_of(const activity *in, int32_t tid, thread_state state, int32_t waker,
                         const windows *within)
{
    windows found = {0};
    for (const stint *one = in->stints; one < in->stints + in->stint_count; one++)
        if (one->tid == tid && one->state == state && (waker == 0 || one->waker == waker) &&
            !windows_add_within(&found, one->range, within))
            break;
    return found;
}

windows waits_of(const activity *in, int32_t tid, thread_state state, const windows *within)
{
    return stints_of(in, tid, state, 0, within);
}

static void score_wakers(scores *by_waker, const activity *in, int32_t tid, const windows *within,
                         double factor)
{
    for (const stint *one = in->stints; one < in->stints + in->stint_count; one++)
        if (one->tid == tid && one->state == THREAD_BLOCKED)
            scores_add(by_waker, one->waker, (double)windows_overlap(within, one->range) * factor);
}

/* The target's thread that ended most of `extra_ns` of waiting, or 0. */
static int32_t main_waker(const activity *now, const activity *usual, int32_t tid, const windows *within,
                          int64_t extra_ns)
{
    scores by_waker = {0};
    score_wakers(&by_waker, now, tid, within, 1);
    if (usual != NULL && usual->episode_count > 0)
        score_wakers(&by_waker, usual, tid, NULL, -1.0 / usual->episode_count);
    score best = scores_take_best(&by_waker, NULL);
    const stint *waker = best.ns > 0.5 * (double)extra_ns ? activity_find(now, (int32_t)best.key) : NULL;
    return waker != NULL && waker->is_target && waker->tid != tid ? waker->tid : 0;
}

static void blame(const inquiry *self, int32_t tid, const windows *during, slow_episode *slow)
{
    state_times times = activity_times(&self->now, tid, during);
    bool was_blocked = times.blocked_ns > times.running_ns + times.runnable_ns;
    slow->by = (party){activity_find(&self->now, tid)->pid, true_tid(self, tid)};
    slow->by_cause = was_blocked                                ? CAUSE_BLOCKED
                     : times.runnable_ns > 2 * times.running_ns ? CAUSE_RUNNABLE
                                                                : CAUSE_RUNNING;
    slow->by_stack = path_of_extra_time(&(path_question){self->functions, &self->now, &self->usual, tid,
                                                         was_blocked ? HWS_STACK_WAIT : HWS_STACK_CPU, during,
                                                         was_blocked ? times.blocked_ns : times.running_ns});
}

static void follow_wakers(const inquiry *self, int32_t tid, int32_t waker, slow_episode *slow)
{
    windows during = stints_of(&self->now, tid, THREAD_BLOCKED, waker, NULL);
    for (unsigned link = 0; link < LONGEST_CHAIN; link++) {
        int32_t next = main_waker(&self->now, NULL, waker, &during, during.total_ns);
        if (next == 0 || next == tid)
            break;
        windows inner = stints_of(&self->now, waker, THREAD_BLOCKED, next, &during);
        free(during.items);
        during = inner;
        waker = next;
    }
    blame(self, waker, &during, slow);
    free(during.items);
}

static const stint *longest_wait(const activity *in, int32_t tid)
{
    const stint *longest = NULL;
    for (const stint *one = in->stints; one < in->stints + in->stint_count; one++)
        if (one->tid == tid && one->state == THREAD_BLOCKED &&
            (longest == NULL || range_length(one->range) > range_length(longest->range)))
            longest = one;
    return longest;
}

/* When the thread last wanted a CPU before its first rest that lasts beyond `time_ns`, or before it exited.
 */
static int64_t end_of_work(const activity *in, int32_t tid, int64_t time_ns)
{
    int64_t end_ns = INT64_MIN;
    for (const stint *one = in->stints; one < in->stints + in->stint_count; one++) {
        if (one->tid != tid)
            continue;
        if (one->state == THREAD_BLOCKED && one->range.to_ns > time_ns)
            break;
        end_ns = one->state != THREAD_BLOCKED ? one->range.to_ns : end_ns;
    }
    return end_ns;
}

/* Without wake-ups, the only sign is a thread that worked through the wait, as it usually does not, and
 * stopped as the wait ended. One that merely was busy meanwhile is not blamed. */
static void infer_worker(const inquiry *self, int32_t tid, slow_episode *slow)
{
    const stint *wait = longest_wait(&self->now, tid);
    if (wait == NULL || range_length(wait->range) < slow->cause_ns / 2)
        return;
    windows during = {(time_range[]){wait->range}, 1, range_length(wait->range)};
    scores by_thread = {0};
    for (const stint *one = self->now.stints; one < self->now.stints + self->now.stint_count; one++)
        if (one->is_target && one->tid != tid && one->state != THREAD_BLOCKED)
            scores_add(&by_thread, one->tid, (double)windows_overlap(&during, one->range));
    int32_t worker = 0;
    int64_t nearest_ns = NS_PER_MS + during.total_ns / 8;
    for (const score *one = by_thread.items; one < by_thread.items + by_thread.count; one++) {
        if (one->ns < 0.6 * (double)during.total_ns)
            continue;
        state_times usual = activity_times(&self->usual, (int32_t)one->key, NULL);
        int64_t stop_ns = end_of_work(&self->now, (int32_t)one->key, wait->range.to_ns);
        bool is_unusual = (double)(usual.running_ns + usual.runnable_ns) < 0.5 * (double)slow->usual_ns;
        if (is_unusual && stop_ns < slow->range.to_ns && llabs(stop_ns - wait->range.to_ns) < nearest_ns) {
            nearest_ns = llabs(stop_ns - wait->range.to_ns);
            worker = (int32_t)one->key;
        }
    }
    free(by_thread.items);
    if (worker != 0)
        blame(self, worker, &during, slow);
}

void waits_find_worker(const inquiry *self, int32_t tid, slow_episode *slow)
{
    int32_t waker = main_waker(&self->now, &self->usual, tid, NULL, slow->cause_ns);
    if (waker != 0)
        follow_wakers(self, tid, waker, slow);
    else if (!self->threads.sees_wake_ups)
        infer_worker(self, tid, slow);
}

/* The target's threads are told apart, and other processes' are not. */
static void score_cpu(scores *by_rival, const activity *in, int32_t cpu, const windows *waits)
{
    for (const stint *one = in->stints; one < in->stints + in->stint_count; one++)
        if (one->state == THREAD_RUNNING && one->cpu == cpu && one->pid != 0)
            scores_add(by_rival, (int64_t)one->pid << 32 | (uint32_t)(one->is_target ? one->tid : 0),
                       (double)windows_overlap(waits, one->range));
}

/* /proc does not tell on which CPU a process ran, so one is named only if no other ran for long enough. */
static void infer_rival(const inquiry *self, slow_episode *slow)
{
    size_t count = 0;
    process_total *processes = schedule_process_totals(
        &self->threads, (time_range){slow->range.from_ns - LOOK_NS, slow->range.to_ns + LOOK_NS}, &count);
    const process_total *rival = NULL;
    unsigned suspects = 0;
    for (size_t at = 0; at < count; at++) {
        if (processes[at].is_target || (double)processes[at].cpu_ns < 0.6 * (double)slow->times.runnable_ns)
            continue;
        rival = &processes[at];
        suspects++;
    }
    if (suspects == 1 && rival->pid != 0) {
        slow->by.pid = rival->pid;
        snprintf(slow->by.name, sizeof slow->by.name, "%s", rival->name);
    }
    free(processes);
}

void waits_find_rival(const inquiry *self, int32_t tid, slow_episode *slow)
{
    const activity *in = &self->now;
    scores cpus = {0};
    for (const stint *one = in->stints; one < in->stints + in->stint_count; one++)
        if (one->tid == tid && one->state == THREAD_RUNNABLE)
            scores_add(&cpus, one->cpu, 1);
    scores by_rival = {0};
    for (const score *cpu = cpus.items; cpu < cpus.items + cpus.count; cpu++) {
        windows waits = {0};
        for (const stint *one = in->stints; one < in->stints + in->stint_count; one++)
            if (one->tid == tid && one->state == THREAD_RUNNABLE && one->cpu == cpu->key)
                windows_add(&waits, one->range);
        score_cpu(&by_rival, in, (int32_t)cpu->key, &waits);
        free(waits.items);
    }
    free(cpus.items);
    score best = scores_take_best(&by_rival, NULL);
    if (best.ns > 0.5 * (double)slow->times.runnable_ns)
        slow->by = (party){(int32_t)(best.key >> 32), true_tid(self, (int32_t)(uint32_t)best.key)};
    else if (!self->threads.sees_all_cpus)
        infer_rival(self, slow);
}
