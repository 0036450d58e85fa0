/* Records on their way from the one thread that adds them to the one that drains them. */
#ifndef HWS_CORE_SAMPLING_RECORD_RING_H
#define HWS_CORE_SAMPLING_RECORD_RING_H

#include "core/output.h"

typedef struct hws_ring_place {
    uint32_t block;
    uint32_t at; /* In 64-bit words. */
} hws_ring_place;

/* It is made of blocks, and the writer always takes the first that is free, so that it touches only as much
 * memory as has had to wait at one time. */
struct hws_record_ring {
    hws_record_ring *next;
    hws_record_plan plan;
    const char *source;
    int64_t *words;
    uint32_t block_count;
    hws_ring_place write; /* The writer's. */
    hws_ring_place read;  /* These two are the reader's. */
    uint32_t drained;
    uint32_t added; /* These three are atomic. */
    int64_t lost;
    bool in_use[];
};

/* NULL when memory runs out. */
hws_record_ring *hws_record_ring_new(const hws_record_plan *plan, const char *source);
void hws_record_ring_free(hws_record_ring *ring); /* And those after it. */
void hws_record_ring_drain(hws_record_ring *ring, int64_t origin_ns, const hws_sink *sink);

#endif
