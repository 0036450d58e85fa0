#include "explain/activity.h"

#include "session/records.h"
#include "support/array.h"
#include "support/clock.h"

/* Of each, so that a frame of minutes in a program that switches all the time cannot take all memory. */
enum { MOST_HELD = 1 << 19 };
/* A longer wait may have been stored in pieces, of which only the last has its waker. */
#define WHOLE_WAIT_NS NS_PER_S

typedef struct {
    activity *into;
    const schedule *threads;
    time_range range;
    int32_t thread;
    bool weighs_time;
} loading;

static int32_t known_as(const loading *l, int64_t tid)
{
    return tid == l->thread && tid != 0 ? SUBJECT : (int32_t)tid;
}

static bool take_interval(void *arg, const thread_interval *interval)
{
    const loading *l = arg;
    activity *self = l->into;
    time_range range = range_within(interval->time, l->range);
    if (range_length(range) <= 0)
        return true;
    if ((self->is_incomplete |=
         self->stint_count == MOST_HELD || !ARRAY_GROW(self->stints, self->stint_count)))
        return false;
    const schedule_thread *known = schedule_find_thread(l->threads, interval->tid);
    self->stints[self->stint_count++] = (stint){.range = range,
                                                .pid = known != NULL ? known->pid : 0,
                                                .tid = known_as(l, interval->tid),
                                                .cpu = interval->cpu,
                                                .waker = known_as(l, interval->waker),
                                                .state = interval->state,
                                                .is_target = interval->is_target};
    return true;
}

static void join_long_waits(activity *self, size_t first)
{
    for (size_t at = self->stint_count; at-- > first;) {
        stint *piece = &self->stints[at];
        if (piece->state != THREAD_BLOCKED || piece->waker != 0 || range_length(piece->range) < WHOLE_WAIT_NS)
            continue;
        const stint *next = piece + 1;
        while (next < self->stints + self->stint_count && next->tid != piece->tid)
            next++;
        if (next < self->stints + self->stint_count && next->state == THREAD_BLOCKED)
            piece->waker = next->waker;
    }
}

static bool take_stack(void *arg, const hws_record *record)
{
    const loading *l = arg;
    activity *self = l->into;
    hws_stack_kind kind = (hws_stack_kind)record->values[STACK_KIND].number;
    bool is_moment = record->end_ns == record->start_ns;
    time_range range = range_within((time_range){record->start_ns, record->end_ns}, l->range);
    if ((kind == HWS_STACK_CPU && !l->weighs_time) || (range_length(range) <= 0 && !is_moment))
        return true;
    uint32_t functions[MAX_STACK_DEPTH];
    size_t depth = stack_decode(&record->values[STACK_FRAMES], functions);
    size_t first = self->function_count;
    for (size_t at = 0; at < depth && ARRAY_GROW(self->functions, self->function_count); at++)
        self->functions[self->function_count++] = functions[at];
    if (self->function_count != first + depth || self->sighting_count == MOST_HELD / 8 ||
        !ARRAY_GROW(self->sightings, self->sighting_count))
        return false;
    self->sightings[self->sighting_count++] = (sighting){range,
                                                         (double)record->values[STACK_WEIGHT].number,
                                                         known_as(l, record->values[STACK_THREAD].number),
                                                         kind,
                                                         first,
                                                         depth};
    return true;
}

void activity_add(activity *self, const schedule *threads, const stack_trigger *stacks, time_range range,
                  int32_t thread, unsigned count)
{
    loading l = {self, threads, range, thread, stacks->is_time};
    size_t first = self->stint_count;
    self->episode_count += count;
    schedule_intervals(threads, range, take_interval, &l);
    join_long_waits(self, first);
    if (stacks->is_recorded)
        reader_records(threads->source, &stack_records, range, take_stack, &l);
}

void activity_clear(activity *self)
{
    free(self->stints);
    free(self->sightings);
    free(self->functions);
    *self = (activity){0};
}

state_times activity_times(const activity *self, int32_t tid, const windows *within)
{
    int64_t ns[THREAD_STATES] = {0};
    for (const stint *one = self->stints; one < self->stints + self->stint_count; one++)
        if (one->tid == tid)
            ns[one->state] += windows_overlap(within, one->range);
    int64_t count = self->episode_count > 0 ? self->episode_count : 1;
    return (state_times){ns[THREAD_RUNNING] / count, ns[THREAD_RUNNABLE] / count, ns[THREAD_BLOCKED] / count};
}

const stint *activity_find(const activity *self, int32_t tid)
{
    for (const stint *one = self->stints; one < self->stints + self->stint_count; one++)
        if (one->tid == tid)
            return one;
    return NULL;
}
