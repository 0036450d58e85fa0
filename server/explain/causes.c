#include "explain/causes.h"

#include <stdlib.h>

#include "explain/paths.h"
#include "explain/scores.h"
#include "explain/waits.h"

/* A cause must have this share of all the time that was gained, and half of the episode's extra time. */
#define CLEAR_SHARE 0.55
#define SEEN_SHARE 0.9
#define BUSY_GPU 0.85
#define SLOWER 0.9
/* So many more waits than usual are a run of system calls, as in writing a file. */
enum { MANY_WAITS = 8 };

static state_times extra_times(const inquiry *self, int32_t tid)
{
    state_times now = activity_times(&self->now, tid, NULL);
    state_times usual = activity_times(&self->usual, tid, NULL);
    return (state_times){now.running_ns - usual.running_ns, now.runnable_ns - usual.runnable_ns,
                         now.blocked_ns - usual.blocked_ns};
}

/* Frames that come from the compositor name no thread. Of those that run in every usual frame, it is one that
 * itself needed most of the extra time, or else the busiest, whose waits are then followed. */
static int32_t guess_thread(const inquiry *self, const slow_episode *slow)
{
    scores turns = {0};
    for (const stint *one = self->usual.stints; one < self->usual.stints + self->usual.stint_count; one++)
        if (one->is_target && one->state == THREAD_BLOCKED)
            scores_add(&turns, one->tid, 1);
    scores by_work = {0};
    scores by_extra = {0};
    for (const stint *one = self->usual.stints; one < self->usual.stints + self->usual.stint_count; one++)
        if (one->is_target && one->state == THREAD_RUNNING)
            scores_add(&by_work, one->tid, (double)range_length(one->range));
    for (const score *one = turns.items; one < turns.items + turns.count; one++) {
        state_times extra = extra_times(self, (int32_t)one->key);
        if (one->ns >= self->usual.episode_count)
            scores_add(&by_extra, one->key, (double)(extra.running_ns + extra.runnable_ns));
    }
    /* A thread that never sleeps is busy for longer in any longer frame, so it counts only if none keeps
     * time. */
    bool has_paced = by_extra.count > 0;
    for (score *one = by_work.items; has_paced && one < by_work.items + by_work.count; one++) {
        bool is_paced = false;
        for (size_t at = 0; at < by_extra.count; at++)
            is_paced |= by_extra.items[at].key == one->key;
        one->ns *= is_paced;
    }
    free(turns.items);
    score needy = scores_take_best(&by_extra, NULL);
    double all_work_ns;
    score busiest = scores_take_best(&by_work, &all_work_ns);
    if (needy.ns > 0.5 * (double)extra_time(slow))
        return (int32_t)needy.key;
    return has_paced || busiest.ns > 0.8 * all_work_ns ? (int32_t)busiest.key : 0;
}

static call_path own_path(const inquiry *self, int32_t tid, hws_stack_kind kind, int64_t extra_ns)
{
    return path_of_extra_time(
        &(path_question){self->functions, &self->now, &self->usual, tid, kind, NULL, extra_ns});
}

/* It is the clock if the usual work, at the clock that it got, would take most of the extra time. */
static void explain_running(const inquiry *self, int32_t tid, slow_episode *slow)
{
    cpu_speed now = hardware_cpu_speed(self->hardware, &self->now, tid);
    cpu_speed usual = hardware_cpu_speed(self->hardware, &self->usual, tid);
    double usual_work_ns = (double)(slow->times.running_ns - slow->cause_ns);
    double level = now.hz / usual.hz;
    if (level > 0 && level < SLOWER &&
        usual_work_ns * (1 / level - 1) >= CLEAR_SHARE * (double)slow->cause_ns) {
        slow->cause = CAUSE_THROTTLED;
        slow->level = level;
        slow->has_moved = now.top_hz < SLOWER * usual.top_hz;
    } else {
        slow->stack = own_path(self, tid, HWS_STACK_CPU, slow->cause_ns);
    }
}

static unsigned count_waits(const activity *in, int32_t tid)
{
    unsigned count = 0;
    for (const stint *one = in->stints; one < in->stints + in->stint_count; one++)
        count += one->tid == tid && one->state == THREAD_BLOCKED;
    return count / (in->episode_count > 0 ? in->episode_count : 1);
}

static bool waits_again_and_again(const inquiry *self, int32_t tid)
{
    return count_waits(&self->now, tid) >= 2 * count_waits(&self->usual, tid) + MANY_WAITS;
}

/* Brief waits may have no stacks. Where the extra work between them was all in the kernel, it was done
 * for the call that waited. */
static call_path path_of_brief_waits(const inquiry *self, int32_t tid)
{
    call_path path = own_path(self, tid, HWS_STACK_CPU, extra_times(self, tid).running_ns);
    if (path.depth > 0 &&
        function_at(self->functions, path.functions[path.depth - 1])->role == FUNCTION_KERNEL)
        return path;
    free(path.functions);
    return (call_path){0};
}

/* The GPU is the cause only if no thread did the work, and it cannot have stood idle for much of the wait. */
static void explain_blocked(const inquiry *self, int32_t tid, slow_episode *slow)
{
    slow->stack = own_path(self, tid, HWS_STACK_WAIT, slow->cause_ns);
    if (slow->stack.depth == 0 && slow->stack.named == NULL && waits_again_and_again(self, tid))
        slow->stack = path_of_brief_waits(self, tid);
    waits_find_worker(self, tid, slow);
    if (slow->by.tid != 0 && slow->by_cause != CAUSE_BLOCKED)
        return;
    windows waits = waits_of(&self->now, tid, THREAD_BLOCKED, NULL);
    gpu_load load = hardware_gpu_load(self->hardware, &waits);
    free(waits.items);
    if (load.share >= BUSY_GPU && load.most_idle_ns < slow->cause_ns / 2) {
        slow->cause = CAUSE_GPU;
        slow->level = load.share;
    }
}

/* In a run of system calls, working and waiting are one cause, which goes by the larger. */
static cause clear_cause(state_times extra, int64_t extra_ns, bool takes_turns, int64_t *cause_ns)
{
    const int64_t of[] = {[CAUSE_RUNNING] = extra.running_ns,
                          [CAUSE_RUNNABLE] = extra.runnable_ns,
                          [CAUSE_BLOCKED] = extra.blocked_ns};
    cause most = CAUSE_RUNNING;
    int64_t gained_ns = 0;
    for (cause one = CAUSE_RUNNING; one <= CAUSE_BLOCKED; one++) {
        most = of[one] > of[most] ? one : most;
        gained_ns += of[one] > 0 ? of[one] : 0;
    }
    *cause_ns = of[most];
    if (takes_turns && most != CAUSE_RUNNABLE && extra.runnable_ns < gained_ns / 4 &&
        gained_ns >= extra_ns / 2)
        return most;
    return (double)of[most] >= CLEAR_SHARE * (double)gained_ns && of[most] >= extra_ns / 2 ? most
                                                                                           : CAUSE_UNKNOWN;
}

static void name_party(const inquiry *self, party *who)
{
    const schedule_thread *known = schedule_find_thread(&self->threads, who->tid != 0 ? who->tid : who->pid);
    if (known == NULL || who->name[0] != '\0')
        return;
    who->pid = known->pid;
    snprintf(who->name, sizeof who->name, "%s", who->tid != 0 ? known->name : known->process_name);
}

static doubt look_into(const inquiry *self, slow_episode *slow)
{
    if (!self->threads.has_switches || self->now.stint_count == 0)
        return DOUBT_NO_SCHEDULE;
    int32_t tid = self->own_thread != 0 ? SUBJECT : guess_thread(self, slow);
    if (tid == 0)
        return DOUBT_NO_THREAD;
    slow->thread.tid = true_tid(self, tid);
    slow->times = activity_times(&self->now, tid, NULL);
    state_times usual = activity_times(&self->usual, tid, NULL);
    slow->has_times = (double)(slow->times.running_ns + slow->times.runnable_ns + slow->times.blocked_ns) >=
                      SEEN_SHARE * (double)range_length(slow->range);
    if (!slow->has_times || self->now.is_incomplete || self->usual.is_incomplete ||
        (double)(usual.running_ns + usual.runnable_ns + usual.blocked_ns) <
            (double)slow->usual_ns - 0.25 * (double)extra_time(slow))
        return DOUBT_LOSS;
    slow->cause = clear_cause(extra_times(self, tid), extra_time(slow), waits_again_and_again(self, tid),
                              &slow->cause_ns);
    if (slow->cause == CAUSE_RUNNING)
        explain_running(self, tid, slow);
    else if (slow->cause == CAUSE_RUNNABLE)
        waits_find_rival(self, tid, slow);
    else if (slow->cause == CAUSE_BLOCKED)
        explain_blocked(self, tid, slow);
    return slow->cause == CAUSE_UNKNOWN ? DOUBT_MIXED : DOUBT_NONE;
}

void find_cause(const inquiry *self, slow_episode *slow)
{
    slow->thread.tid = self->own_thread;
    slow->doubt = look_into(self, slow);
    name_party(self, &slow->thread);
    name_party(self, &slow->by);
}
