#include "query/schedule_lanes.h"

#include <stdlib.h>

#include "session/parts.h"

typedef struct {
    schedule_lanes *lanes;
    const schedule *of;
    keyed_table lane_of;    /* From a thread's id to its lane. */
    keyed_table process_ns; /* From a place to what that process has had of it. */
} filling;

typedef struct {
    int32_t cpu;
    int32_t bin;
    int32_t pid;
} place;

static void add_running(filling *work, place where, int64_t ns)
{
    schedule_lanes *lanes = work->lanes;
    cpu_bin **bins = &lanes->cpu_bins[where.cpu];
    if (*bins == NULL && (*bins = reader_allocate(work->of->source, lanes->bin_count, sizeof **bins)) == NULL)
        return;
    int64_t *its_ns = keyed_table_add(&work->process_ns, &where, sizeof where);
    if (its_ns == NULL) {
        (void)refuse_memory(&work->of->source->failure);
        return;
    }
    cpu_bin *bin = &(*bins)[where.bin];
    bin->busy_ns += ns;
    if ((*its_ns += ns) > bin->its_ns) {
        bin->pid = where.pid;
        bin->its_ns = *its_ns;
    }
}

/* A share of several intervals is about as wide as a bin, and is spread evenly. */
static void add_share(void *arg, const thread_share *share)
{
    filling *work = arg;
    schedule_lanes *lanes = work->lanes;
    const size_t *lane =
        share->is_target ? keyed_table_find(&work->lane_of, &share->tid, sizeof share->tid) : NULL;
    const schedule_thread *thread = schedule_find_thread(work->of, share->tid);
    bool is_on_a_cpu = share->ns[THREAD_RUNNING] > 0 && share->cpu >= 0 && share->cpu < HWS_MAX_CPUS;
    double length_ns = (double)(share->time.to_ns - share->time.from_ns);
    double first = (double)(share->time.from_ns - lanes->range.from_ns) * (double)lanes->bin_count /
                   (double)(lanes->range.to_ns - lanes->range.from_ns);
    for (size_t at = first > 1 ? (size_t)first - 1 : 0; at < lanes->bin_count; at++) {
        time_range bin = range_part(lanes->range, at, lanes->bin_count);
        if (bin.from_ns >= share->time.to_ns)
            break;
        int64_t inside_ns = (bin.to_ns < share->time.to_ns ? bin.to_ns : share->time.to_ns) -
                            (bin.from_ns > share->time.from_ns ? bin.from_ns : share->time.from_ns);
        if (inside_ns <= 0)
            continue;
        double part = (double)inside_ns / length_ns;
        for (int state = 0; lane != NULL && state < THREAD_STATES; state++)
            lanes->thread_bins[*lane * lanes->bin_count + at].ns[state] +=
                (int64_t)(part * (double)share->ns[state] + 0.5);
        if (is_on_a_cpu)
            add_running(work, (place){share->cpu, (int32_t)at, thread != NULL ? thread->pid : 0},
                        (int64_t)(part * (double)share->ns[THREAD_RUNNING] + 0.5));
    }
}

void schedule_lanes_fill(schedule_lanes *self, const schedule *of, time_range range, size_t bin_count)
{
    int64_t length_ns = range.to_ns - range.from_ns;
    *self = (schedule_lanes){range, (int64_t)bin_count < length_ns ? bin_count : 1};
    self->threads = schedule_thread_totals(of, range, &self->thread_count);
    if (self->thread_count > MOST_THREAD_LANES) {
        self->threads_omitted = self->thread_count - MOST_THREAD_LANES;
        self->thread_count = MOST_THREAD_LANES;
    }
    self->thread_bins =
        reader_allocate(of->source, self->thread_count * self->bin_count + 1, sizeof(thread_bin));
    if (self->thread_bins == NULL)
        self->thread_count = 0;
    filling work = {self, of, KEYED_TABLE(size_t), KEYED_TABLE(int64_t)};
    for (size_t at = 0; at < self->thread_count; at++) {
        size_t *lane = keyed_table_add(&work.lane_of, &self->threads[at].thread.tid, sizeof(int32_t));
        if (lane != NULL)
            *lane = at;
        else
            (void)refuse_memory(&of->source->failure);
    }
    if (length_ns > 0)
        schedule_shares(of, range, length_ns / (int64_t)self->bin_count, add_share, &work);
    keyed_table_free(&work.lane_of);
    keyed_table_free(&work.process_ns);
}

void schedule_lanes_free(schedule_lanes *self)
{
    for (size_t cpu = 0; cpu < HWS_MAX_CPUS; cpu++)
        free(self->cpu_bins[cpu]);
    free(self->threads);
    free(self->thread_bins);
}
