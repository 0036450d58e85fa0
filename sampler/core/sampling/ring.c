#include "core/sampling/ring.h"

#include <stdlib.h>

#include "core/own_strings.h"

#define BUFFERED_NS INT64_C(3000000000)
enum { SPARE_ROWS = 64, MAX_BYTES = 64 << 20 };

static size_t stride(const hws_ring *ring)
{
    return HWS_ROW_HEAD + (size_t)ring->stream.width;
}

hws_ring *hws_ring_new(const hws_stream *stream)
{
    hws_ring *ring = calloc(1, sizeof *ring);
    if (ring == NULL)
        return NULL;
    ring->stream = *stream;
    ring->last_end_ns = INT64_MIN;
    int64_t wanted = stream->period_ns > 0 ? BUFFERED_NS / stream->period_ns : 0;
    int64_t most = (int64_t)(MAX_BYTES / (stride(ring) * sizeof *ring->rows));
    ring->capacity = SPARE_ROWS + (uint32_t)(wanted < most ? wanted : most);
    ring->rows = calloc(ring->capacity * stride(ring), sizeof *ring->rows);
    ring->strings = HWS_OWN_STRINGS(&ring->stream.source, &ring->stream.label);
    if (ring->rows == NULL || ring->strings == NULL) {
        hws_ring_free(ring);
        return NULL;
    }
    return ring;
}

void hws_ring_free(hws_ring *ring)
{
    if (ring == NULL)
        return;
    free(ring->rows);
    free(ring->strings);
    free(ring);
}

static uint32_t after(const hws_ring *ring, uint32_t at)
{
    return at + 1 == ring->capacity ? 0 : at + 1;
}

int64_t *hws_row_begin(hws_ring *ring)
{
    if (after(ring, ring->write_at) == __atomic_load_n(&ring->read_at, __ATOMIC_ACQUIRE)) {
        hws_count_lost(ring, 1);
        return NULL;
    }
    return ring->rows + ring->write_at * stride(ring) + HWS_ROW_HEAD;
}

void hws_row_commit(hws_ring *ring, int64_t start_ns, int64_t end_ns)
{
    int64_t *row = ring->rows + ring->write_at * stride(ring);
    row[HWS_ROW_START] = start_ns > ring->last_end_ns ? start_ns : ring->last_end_ns;
    row[HWS_ROW_END] = end_ns > row[HWS_ROW_START] ? end_ns : row[HWS_ROW_START] + 1;
    ring->last_end_ns = row[HWS_ROW_END];
    __atomic_store_n(&ring->write_at, after(ring, ring->write_at), __ATOMIC_RELEASE);
}

void hws_count_lost(hws_ring *ring, int64_t samples)
{
    __atomic_fetch_add(&ring->lost, samples, __ATOMIC_RELAXED);
}

void hws_end_stream(hws_ring *ring)
{
    __atomic_store_n(&ring->ended, true, __ATOMIC_RELEASE);
}

void hws_ring_drain(hws_ring *ring, int32_t index, const hws_sink *sink)
{
    bool ended = __atomic_load_n(&ring->ended, __ATOMIC_ACQUIRE);
    uint32_t write_at = __atomic_load_n(&ring->write_at, __ATOMIC_ACQUIRE);
    while (ring->read_at != write_at) {
        uint32_t until = write_at > ring->read_at ? write_at : ring->capacity;
        if (sink->rows != NULL)
            sink->rows(sink->self, index, ring->rows + ring->read_at * stride(ring), until - ring->read_at);
        ring->drained += until - ring->read_at;
        __atomic_store_n(&ring->read_at, until % ring->capacity, __ATOMIC_RELEASE);
    }
    if (ended) {
        free(ring->rows);
        ring->rows = NULL;
    }
}
