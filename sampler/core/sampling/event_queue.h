/* Events waiting for the next drain. The caller holds the sampler's lock, but for hws_event_batch_deliver().
 */
#ifndef HWS_CORE_SAMPLING_EVENT_QUEUE_H
#define HWS_CORE_SAMPLING_EVENT_QUEUE_H

#include "hwscope/sampler.h"

typedef struct hws_queued_event {
    hws_event event;
    char *strings;
} hws_queued_event;

typedef struct hws_event_batch {
    hws_queued_event *events;
    size_t count;
} hws_event_batch;

typedef struct hws_event_queue {
    hws_event_batch waiting;
    size_t marker_count; /* Among those waiting. */
    uint32_t noted[256]; /* Hashes of the notes so far. */
    size_t note_count;
} hws_event_queue;

/* False if the event is lost. Only markers have a limit, so none can crowd out a note or a condition. */
bool hws_event_queue_add(hws_event_queue *queue, const hws_event *event);
hws_event_batch hws_event_queue_take(hws_event_queue *queue);
/* Frees the batch too. `sink` may be NULL. */
void hws_event_batch_deliver(hws_event_batch batch, const hws_sink *sink);

#endif
