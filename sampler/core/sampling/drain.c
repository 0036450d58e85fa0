/* Handing a sampler's output to a sink. The lock is never held while the sink runs. */
#include "core/sampling/record_ring.h"
#include "core/sampling/ring.h"
#include "core/sampling/sampler.h"

static hws_ring *ring_at(hws_sampler *sampler, int32_t index)
{
    pthread_mutex_lock(&sampler->lock);
    hws_ring *ring = sampler->rings[index];
    pthread_mutex_unlock(&sampler->lock);
    return ring;
}

static const hws_series *series_at(hws_sampler *sampler, int32_t index)
{
    pthread_mutex_lock(&sampler->lock);
    const hws_series *series = hws_series_set_get(sampler->series, index);
    pthread_mutex_unlock(&sampler->lock);
    return series;
}

void hws_drain_rows(hws_sampler *sampler, int32_t count, const hws_sink *sink)
{
    for (int32_t index = 0; index < count; index++)
        hws_ring_drain(ring_at(sampler, index), index, sink);
}

void hws_sampler_drain(hws_sampler *sampler, const hws_sink *sink)
{
    pthread_mutex_lock(&sampler->lock);
    int32_t streams = sampler->ring_count;
    int32_t series = hws_series_set_count(sampler->series);
    hws_record_ring *records = sampler->record_rings;
    hws_event_batch events = hws_event_queue_take(&sampler->events);
    pthread_mutex_unlock(&sampler->lock);

    for (int32_t index = sampler->drained_streams; sink->stream != NULL && index < streams; index++)
        sink->stream(sink->self, index, &ring_at(sampler, index)->stream);
    for (int32_t index = sampler->drained_series; sink->series != NULL && index < series; index++)
        sink->series(sink->self, index, series_at(sampler, index));
    sampler->drained_streams = streams;
    sampler->drained_series = series;
    hws_drain_rows(sampler, streams, sink);
    for (; records != NULL; records = records->next)
        hws_record_ring_drain(records, sampler->start_ns, sink);
    hws_event_batch_deliver(events, sink);
}

int64_t hws_loss_events(const hws_loss *loss)
{
    int64_t events = 0;
    for (int kind = HWS_LOST_SAMPLES + 1; kind < HWS_LOSS_KINDS; kind++)
        events += loss->of[kind];
    return events;
}

hws_progress hws_sampler_progress(const hws_sampler *sampler)
{
    hws_progress progress = {.start_ns = sampler->start_ns};
    bool stopped = hws_gate_is_open(&sampler->stopped);
    progress.stop_ns = stopped ? sampler->stop_ns : 0;
    progress.finished = stopped || __atomic_load_n(&sampler->target_ended, __ATOMIC_ACQUIRE);
    progress.command_began_ns = __atomic_load_n(&sampler->command_began_ns, __ATOMIC_ACQUIRE);
    progress.command_ended_ns = __atomic_load_n(&sampler->command_ended_ns, __ATOMIC_ACQUIRE);

    /* Streams lose the same intervals when the machine stalls, so the one that lost most speaks for all. */
    int64_t missed_ticks = __atomic_load_n(&sampler->missed_ticks, __ATOMIC_RELAXED);
    int64_t most_rows = 0;
    bool any_follows = false;
    pthread_mutex_lock((pthread_mutex_t *)&sampler->lock);
    for (int32_t index = 0; index < sampler->ring_count; index++) {
        const hws_ring *ring = sampler->rings[index];
        int64_t lost = __atomic_load_n(&ring->lost, __ATOMIC_RELAXED);
        if (ring->loses == HWS_LOST_SAMPLES && ring->output->pace.ticks)
            lost += missed_ticks;
        if (lost > progress.lost.of[ring->loses])
            progress.lost.of[ring->loses] = lost;
        most_rows = ring->drained > most_rows ? ring->drained : most_rows;
        any_follows |= ring->follows_interval;
        if (ring->follows_interval && ring->drained > progress.samples)
            progress.samples = ring->drained;
    }
    for (const hws_record_ring *ring = sampler->record_rings; ring != NULL; ring = ring->next)
        progress.lost.of[ring->plan.loses] += __atomic_load_n(&ring->lost, __ATOMIC_RELAXED);
    pthread_mutex_unlock((pthread_mutex_t *)&sampler->lock);
    for (int kind = 0; kind < HWS_LOSS_KINDS; kind++)
        progress.lost.of[kind] += __atomic_load_n(&sampler->lost.of[kind], __ATOMIC_RELAXED);
    progress.lost_samples = progress.lost.of[HWS_LOST_SAMPLES];
    progress.lost_events = hws_loss_events(&progress.lost);
    if (!any_follows)
        progress.samples = most_rows;
    return progress;
}
