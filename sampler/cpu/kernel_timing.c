/* The kernel throttles a timer that fires more than perf_event_max_sample_rate / HZ times between two
 * scheduler ticks, and since Linux 6.16 stops its whole group with it. An idle CPU has no ticks, so there the
 * timer is replaced by a new one well before that. */
#include "cpu/kernel_timing.h"

#include <stdlib.h>
#include <time.h>

#include "cpu/lane_timer.h"
#include "os/clock.h"
#include "os/files.h"
#include "os/thread.h"

#define SHORTEST_INTERVAL_NS INT64_C(500000) /* Below it, a drain that is a little late means throttling. */
#define LONGEST_INTERVAL_NS INT64_C(10000000)
#define LONGEST_POLL_NS INT64_C(100000000)
#define BUFFERED_NS INT64_C(500000000)

enum { MOST_LANES = 2, HIGHEST_HZ = 1000, LEAST_SLOTS_PER_POLL = 10 };

typedef struct {
    hws_lane_timer timer;
    hws_post *post;
    int64_t first_slot;
    bool is_off_grid; /* No sample since the last drain came early in its slot. */
    bool was_asked;   /* Read directly in this drain. */
} lane_clock;

struct hws_kernel_timing {
    hws_survey *survey;
    hws_output *output;
    int64_t interval_ns;
    int64_t
        origin_ns; /* Slot 0 begins here on CLOCK_MONOTONIC, and the row of slot n ends with its samples. */
    int64_t to_boottime_ns;
    int64_t next_slot;
    size_t clock_count;
    lane_clock clocks[]; /* MOST_LANES for each CPU. Those not in use have no post. */
};

/* The next clock in use after `clock`, or the first after NULL. */
static lane_clock *next_clock(hws_kernel_timing *timing, lane_clock *clock)
{
    for (clock = clock != NULL ? clock + 1 : timing->clocks; clock < timing->clocks + timing->clock_count;
         clock++)
        if (clock->post != NULL)
            return clock;
    return NULL;
}

static int64_t monotonic(const hws_kernel_timing *timing)
{
    return timing->survey->os->now(timing->survey->os, CLOCK_MONOTONIC);
}

static int64_t slot_start(const hws_kernel_timing *timing, int64_t slot)
{
    return timing->origin_ns + slot * timing->interval_ns;
}

static bool map_site(hws_kernel_timing *timing, hws_post *post)
{
    bool mapped = true;
    for (unsigned at = 0; mapped && at < post->site.lane_count; at++) {
        lane_clock *clock = &timing->clocks[(unsigned)post->site.place.cpu * MOST_LANES + at];
        *clock = (lane_clock){.post = post};
        mapped = hws_lane_timer_map(timing->survey->os, &clock->timer, &post->site.lanes[at],
                                    (size_t)(BUFFERED_NS / timing->interval_ns));
        clock->post = mapped ? post : NULL;
    }
    return mapped;
}

hws_kernel_timing *hws_kernel_timing_new(hws_survey *survey, hws_output *output, int64_t interval_ns,
                                         int64_t *poll_ns)
{
    const hws_plan *plan = survey->table.plan;
    /* A group that is waiting for its turn has no timer running. */
    if (interval_ns < SHORTEST_INTERVAL_NS || interval_ns > LONGEST_INTERVAL_NS ||
        hws_plan_groups_by(plan, HWS_BY_CORE) > 1 || hws_plan_groups_by(plan, HWS_BY_KERNEL) > 1 ||
        hws_plan_groups_by(plan, HWS_BY_FREE_COUNTER) > 0)
        return NULL;
    int64_t rate = 0;
    hws_read_integer(survey->os, &rate, "/proc/sys/kernel/perf_event_max_sample_rate");
    int64_t slots = rate / HIGHEST_HZ * 3 / 5;
    slots = slots < LONGEST_POLL_NS / interval_ns ? slots : LONGEST_POLL_NS / interval_ns;
    size_t count = (size_t)plan->access.cores.topology.cpu_count * MOST_LANES;
    hws_kernel_timing *timing =
        slots >= LEAST_SLOTS_PER_POLL ? calloc(1, sizeof *timing + count * sizeof(lane_clock)) : NULL;
    if (timing == NULL)
        return NULL;
    *timing = (hws_kernel_timing){
        .survey = survey, .output = output, .interval_ns = interval_ns, .next_slot = 1, .clock_count = count};
    for (hws_post *post = survey->posts; post != NULL; post = post->next) {
        if (!map_site(timing, post)) {
            hws_kernel_timing_free(timing);
            return NULL;
        }
    }
    *poll_ns = slots * interval_ns;
    return timing;
}

void hws_kernel_timing_free(hws_kernel_timing *timing)
{
    for (size_t at = 0; timing != NULL && at < timing->clock_count; at++)
        hws_lane_timer_close(timing->survey->os, &timing->clocks[at].timer);
    free(timing);
}

/* Waits for the first quarter of a slot, though not for ever, and returns that slot. */
static int64_t wait_for_slot(const hws_kernel_timing *timing)
{
    const hws_os *os = timing->survey->os;
    for (int tries = 0;; tries++) {
        int64_t elapsed = monotonic(timing) - timing->origin_ns;
        int64_t phase = elapsed % timing->interval_ns;
        if (phase < timing->interval_ns / 4 || tries == 3)
            return elapsed / timing->interval_ns;
        os->poll(os, NULL, 0, timing->interval_ns - phase);
    }
}

static void start_site(hws_kernel_timing *timing, hws_post *post)
{
    int cpu = post->site.place.cpu;
    lane_clock *clocks = &timing->clocks[cpu * MOST_LANES];
    if (clocks->post == NULL)
        map_site(timing, post);
    for (lane_clock *clock = clocks; clock < clocks + MOST_LANES && clock->post != NULL; clock++)
        hws_lane_timer_arm(timing->survey->os, &clock->timer, cpu, timing->interval_ns);
    int64_t slot = wait_for_slot(timing);
    hws_post_enable(timing->survey, post);
    for (unsigned at = 0; at < MOST_LANES; at++)
        clocks[at].first_slot = slot + 1;
}

void hws_kernel_timing_wind(hws_kernel_timing *timing)
{
    const hws_os *os = timing->survey->os;
    int64_t slot = -1;
    for (lane_clock *clock = NULL; (clock = next_clock(timing, clock)) != NULL;) {
        if (clock->timer.saw_idle || clock->is_off_grid) {
            slot = wait_for_slot(timing);
            hws_lane_timer_arm(os, &clock->timer, clock->post->site.place.cpu, timing->interval_ns);
        }
    }
    if (slot >= 0) {
        int64_t wait_ns = slot_start(timing, slot) + timing->interval_ns * 2 / 3 - monotonic(timing);
        if (wait_ns > 0)
            os->poll(os, NULL, 0, wait_ns);
        for (lane_clock *clock = NULL; (clock = next_clock(timing, clock)) != NULL;)
            hws_close_file(os, &clock->timer.replaced_fd);
    }
    for (hws_post *post = timing->survey->posts; post != NULL; post = post->next)
        if (hws_post_state_of(post) == HWS_POST_OPENED)
            start_site(timing, post);
}

void hws_kernel_timing_start(hws_kernel_timing *timing, int64_t start_ns)
{
    timing->origin_ns = start_ns - hws_clock_offset(timing->survey->os, CLOCK_MONOTONIC);
    hws_kernel_timing_wind(timing);
}

static void forget(hws_kernel_timing *timing, lane_clock *clock)
{
    hws_lane_timer_close(timing->survey->os, &clock->timer);
    clock->post = NULL;
}

/* Takes a lane's samples up to its first in the slot, and returns that one's time, or 0 if it has none. */
static int64_t take_until(hws_kernel_timing *timing, lane_clock *clock, int64_t from_ns, int64_t until_ns)
{
    int64_t time_ns = 0;
    while (time_ns < from_ns && hws_lane_timer_peek(&clock->timer) < until_ns) {
        time_ns = hws_lane_timer_peek(&clock->timer);
        hws_lane_timer_take(&clock->timer);
    }
    if (time_ns != 0)
        hws_table_add(&timing->survey->table, &clock->post->site, clock->timer.lane);
    return time_ns >= from_ns ? time_ns : 0;
}

/* A lane that has fallen silent may be on a CPU that went offline. Only a reading tells. */
static bool has_left(hws_kernel_timing *timing, lane_clock *clock)
{
    if (hws_lane_timer_peek(&clock->timer) != INT64_MAX)
        return false;
    if (!clock->was_asked)
        hws_survey_read(timing->survey, clock->post, false);
    clock->was_asked = true;
    return clock->post->is_spent;
}

static bool join_slot(hws_kernel_timing *timing, int64_t slot)
{
    int64_t from_ns = slot_start(timing, slot);
    int64_t phases_ns = 0;
    int64_t sampled = 0;
    bool is_whole = true;
    for (lane_clock *clock = NULL; (clock = next_clock(timing, clock)) != NULL;) {
        if (slot < clock->first_slot)
            continue;
        int64_t time_ns = take_until(timing, clock, from_ns, from_ns + timing->interval_ns);
        if (time_ns != 0) {
            phases_ns += time_ns - from_ns;
            sampled++;
            clock->is_off_grid &= time_ns - from_ns > timing->interval_ns / 2;
        } else if (has_left(timing, clock)) {
            forget(timing, clock);
        } else {
            is_whole = false;
        }
    }
    hws_table *table = &timing->survey->table;
    if (!is_whole)
        hws_count_lost(table->ring, 1);
    else if (sampled > 0)
        hws_table_end_row(table, from_ns + phases_ns / sampled + timing->to_boottime_ns);
    else
        table->since_ns = from_ns + timing->to_boottime_ns;
    return is_whole && sampled > 0;
}

/* Ends a row at `end_ns` with the first sample after it, or else with a reading taken now. */
static void join_rest(hws_kernel_timing *timing, int64_t end_ns)
{
    for (hws_post *post = timing->survey->posts; post != NULL; post = post->next) {
        if (hws_post_state_of(post) != HWS_POST_LIVE || post->is_spent)
            continue;
        bool is_sampled = true;
        for (unsigned at = 0; at < post->site.lane_count; at++) {
            lane_clock *clock = &timing->clocks[(unsigned)post->site.place.cpu * MOST_LANES + at];
            is_sampled &= clock->post != NULL && take_until(timing, clock, end_ns, INT64_MAX) != 0;
        }
        if (!is_sampled)
            hws_survey_read(timing->survey, post, false);
    }
    hws_table_end_row(&timing->survey->table, end_ns + timing->to_boottime_ns);
}

void hws_kernel_timing_drain(hws_kernel_timing *timing, const hws_interval *interval)
{
    if (timing->next_slot == 1)
        hws_thread_be_punctual();
    int64_t offset = hws_clock_offset(timing->survey->os, CLOCK_MONOTONIC);
    if (timing->next_slot > 1 && offset - timing->to_boottime_ns > LONGEST_POLL_NS)
        timing->survey->table.since_ns += offset - timing->to_boottime_ns; /* Suspend is a gap. */
    timing->to_boottime_ns = offset;
    int64_t end_ns = interval->end_ns - offset;
    for (lane_clock *clock = NULL; (clock = next_clock(timing, clock)) != NULL;) {
        hws_perf_buffer_refresh(&clock->timer.buffer);
        clock->is_off_grid = true;
        clock->was_asked = false;
    }
    bool any_row = false;
    int64_t until_ns = end_ns - (interval->last ? timing->interval_ns / 2 : timing->interval_ns);
    for (; slot_start(timing, timing->next_slot) <= until_ns; timing->next_slot++)
        any_row |= join_slot(timing, timing->next_slot);
    /* Another program can keep a group off its PMU, and so its timer from running. */
    if (interval->last || (!any_row && interval->end_ns - timing->survey->table.since_ns > LONGEST_POLL_NS))
        join_rest(timing, end_ns);
    for (lane_clock *clock = NULL; (clock = next_clock(timing, clock)) != NULL;) {
        hws_perf_buffer_refresh(&clock->timer.buffer);
        if (clock->timer.was_throttled)
            hws_add_note(timing->output,
                         "CPU events are not measured for a while: the kernel throttled their timer, or may "
                         "have while hwscope was held up",
                         "use an interval above 10 ms, or raise kernel.perf_event_max_sample_rate");
        clock->timer.was_throttled = false;
        if (clock->post->is_spent)
            forget(timing, clock);
    }
    hws_survey_hand_back(timing->survey);
}
