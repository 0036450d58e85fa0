/* When sources are called. Deadlines are multiples of the period from the start, so they never drift. They
 * are kept on CLOCK_MONOTONIC, which stands still in suspend, while intervals are told on CLOCK_BOOTTIME. */
#include <stdio.h>
#include <time.h>

#include "core/sampling/sampler.h"
#include "os/clock.h"

/* The nanoseconds of a long interval's end are noise, which would take more room on disk than the counts. */
#define WHOLE_MICROSECONDS_FROM_NS INT64_C(10000000)
/* A thread that waits its turn for a CPU misses shorter periods. */
#define PUNCTUAL_BELOW_NS INT64_C(10000000)

typedef struct {
    const hws_os *os;
    int64_t period_ns;
    int64_t deadline_ns;
    int64_t limit_ns; /* The end of the duration, or INT64_MAX. */
    int64_t monotonic_ns;
    int64_t boottime_ns;
} metronome;

static metronome metronome_of(const hws_sampler *sampler, int64_t period_ns)
{
    int64_t start = sampler->start_monotonic_ns;
    int64_t duration = sampler->options.duration_ns;
    return (metronome){
        .os = sampler->os,
        .period_ns = period_ns,
        .deadline_ns = period_ns > 0 ? start + period_ns : INT64_MAX,
        .limit_ns = duration > 0 ? start + duration : INT64_MAX,
        .monotonic_ns = start,
        .boottime_ns = sampler->start_ns,
    };
}

static hws_interval next_interval(metronome *m)
{
    int64_t monotonic;
    int64_t boottime;
    /* Being preempted between the two clocks must not pass for a suspend. */
    do {
        monotonic = m->os->now(m->os, CLOCK_MONOTONIC);
        boottime = m->os->now(m->os, CLOCK_BOOTTIME);
    } while (boottime - m->boottime_ns - (monotonic - m->monotonic_ns) > HWS_SUSPEND_NS &&
             m->os->now(m->os, CLOCK_MONOTONIC) - monotonic > HWS_SUSPEND_NS / 2);
    if (m->period_ns == 0 || m->period_ns >= WHOLE_MICROSECONDS_FROM_NS)
        boottime -= (boottime - m->boottime_ns) % 1000;
    int64_t awake_ns = monotonic - m->monotonic_ns;
    bool slept = boottime - m->boottime_ns - awake_ns > HWS_SUSPEND_NS;
    hws_interval interval = {.start_ns = slept ? boottime - awake_ns : m->boottime_ns, .end_ns = boottime};
    m->monotonic_ns = monotonic;
    m->boottime_ns = boottime;
    return interval;
}

/* Moves to the first deadline after the last reading of the clock, and returns how many it passes over. */
static int64_t advance(metronome *m)
{
    int64_t until = m->monotonic_ns < m->limit_ns ? m->monotonic_ns : m->limit_ns;
    int64_t missed = until > m->deadline_ns ? (until - m->deadline_ns) / m->period_ns : 0;
    m->deadline_ns += (missed + 1) * m->period_ns;
    return missed;
}

static void tick_all(const hws_sampler *sampler, const hws_interval *interval)
{
    for (const hws_output *output = sampler->outputs; output < sampler->outputs + sampler->output_count;
         output++)
        if (output->is_open && output->pace.ticks)
            output->source->tick(output->self, interval);
}

static void announce_stop(hws_sampler *sampler, int64_t stop_ns)
{
    sampler->stop_ns = stop_ns;
    hws_gate_open(&sampler->stopped);
}

static void *run_ticks(void *arg)
{
    hws_sampler *sampler = arg;
    bool any_ticks = false;
    for (size_t at = 0; at < sampler->output_count; at++)
        any_ticks |= sampler->outputs[at].is_open && sampler->outputs[at].pace.ticks;
    metronome m = metronome_of(sampler, any_ticks ? sampler->options.interval_ns : 0);
    hws_thread_be_punctual();
    hws_interval interval;
    do {
        bool asked =
            hws_gate_wait(&sampler->stop_asked, m.deadline_ns < m.limit_ns ? m.deadline_ns : m.limit_ns);
        interval = next_interval(&m);
        interval.last = asked || m.monotonic_ns >= m.limit_ns;
        tick_all(sampler, &interval);
        int64_t missed = any_ticks ? advance(&m) : 0;
        if (missed > 0)
            __atomic_fetch_add(&sampler->missed_ticks, missed, __ATOMIC_RELAXED);
    } while (!interval.last);
    announce_stop(sampler, interval.end_ns);
    return NULL;
}

static void *run_polls(void *arg)
{
    const hws_output *output = arg;
    hws_sampler *sampler = output->sampler;
    metronome m = metronome_of(sampler, output->pace.poll_ns);
    if (output->pace.poll_ns < PUNCTUAL_BELOW_NS)
        hws_thread_be_punctual();
    while (!hws_gate_wait(&sampler->stopped, m.deadline_ns < m.limit_ns ? m.deadline_ns : INT64_MAX)) {
        hws_interval interval = next_interval(&m);
        output->source->poll(output->self, &interval);
        m.period_ns = output->pace.poll_ns; /* poll() may change it. */
        advance(&m);
    }
    hws_interval interval = next_interval(&m);
    interval.last = true;
    if (sampler->stop_ns > interval.start_ns)
        interval.end_ns = sampler->stop_ns;
    output->source->poll(output->self, &interval);
    return NULL;
}

hws_status hws_pacing_start(hws_sampler *sampler, hws_error *error)
{
    int result = hws_thread_start(&sampler->thread, "hws-sample", run_ticks, sampler);
    sampler->has_thread = result == 0;
    for (size_t at = 0; result == 0 && at < sampler->output_count; at++) {
        hws_output *output = &sampler->outputs[at];
        if (!output->is_open || output->pace.poll_ns <= 0)
            continue;
        char name[16];
        snprintf(name, sizeof name, "hws-%.11s", output->source->name);
        result = hws_thread_start(&output->thread, name, run_polls, output);
        output->has_thread = result == 0;
    }
    return result == 0 ? HWS_OK : hws_fail_system(error, HWS_ERR_SYSTEM, -result, "cannot start a thread");
}

void hws_pacing_stop(hws_sampler *sampler)
{
    hws_gate_open(&sampler->stop_asked);
    if (sampler->has_thread)
        pthread_join(sampler->thread, NULL);
    for (size_t at = 0; at < sampler->output_count; at++)
        if (sampler->outputs[at].has_thread)
            pthread_join(sampler->outputs[at].thread, NULL);
}

void hws_pacing_step(hws_sampler *sampler, bool last)
{
    hws_interval interval = {sampler->sampled_until_ns, sampler->os->now(sampler->os, CLOCK_BOOTTIME), last};
    sampler->sampled_until_ns = interval.end_ns;
    tick_all(sampler, &interval);
    if (last)
        announce_stop(sampler, interval.end_ns);
    for (const hws_output *output = sampler->outputs; output < sampler->outputs + sampler->output_count;
         output++)
        if (output->is_open && output->pace.poll_ns > 0)
            output->source->poll(output->self, &interval);
}
