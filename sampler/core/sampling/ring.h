/* A stream's rows on their way from the one thread that writes them to the one that drains them. */
#ifndef HWS_CORE_SAMPLING_RING_H
#define HWS_CORE_SAMPLING_RING_H

#include "core/output.h"

struct hws_ring {
    hws_stream stream;
    char *strings;
    const hws_output *output;
    bool follows_interval;
    hws_loss_kind loses; /* What a row that does not fit is counted as. */
    int64_t *rows;
    uint32_t capacity; /* One row is always unused, to tell full from empty. */
    uint32_t write_at; /* These four are atomic. */
    uint32_t read_at;
    int64_t lost;
    bool ended;
    int64_t last_end_ns; /* The writer's. */
    int64_t drained;     /* The reader's. */
};

/* NULL when memory runs out. */
hws_ring *hws_ring_new(const hws_stream *stream);
void hws_ring_free(hws_ring *ring);
void hws_ring_drain(hws_ring *ring, int32_t index, const hws_sink *sink);

#endif
