#include "core/sampling/event_queue.h"

#include <stdlib.h>

#include "core/array.h"
#include "core/fail.h"
#include "core/own_strings.h"

enum { MOST_WAITING_MARKERS = 1 << 17 };

static bool was_noted(const hws_event_queue *queue, uint32_t hash)
{
    for (size_t at = 0; at < queue->note_count; at++)
        if (queue->noted[at] == hash)
            return true;
    return false;
}

bool hws_event_queue_add(hws_event_queue *queue, const hws_event *event)
{
    if (event->kind == HWS_EVENT_NOTE) {
        uint32_t hash = hws_counter_id(event->name);
        if (was_noted(queue, hash))
            return true;
        if (queue->note_count == HWS_LENGTH(queue->noted))
            return false;
        queue->noted[queue->note_count++] = hash;
    }
    if (event->kind == HWS_EVENT_MARKER && queue->marker_count++ >= MOST_WAITING_MARKERS)
        return false;
    hws_event_batch *waiting = &queue->waiting;
    hws_queued_event copy = {.event = *event};
    if (HWS_GROW(waiting->events, waiting->count))
        copy.strings = HWS_OWN_STRINGS(&copy.event.name, &copy.event.detail);
    if (copy.strings != NULL)
        waiting->events[waiting->count++] = copy;
    return copy.strings != NULL;
}

hws_event_batch hws_event_queue_take(hws_event_queue *queue)
{
    hws_event_batch batch = queue->waiting;
    queue->waiting = (hws_event_batch){0};
    queue->marker_count = 0;
    return batch;
}

void hws_event_batch_deliver(hws_event_batch batch, const hws_sink *sink)
{
    for (size_t at = 0; at < batch.count; at++) {
        if (sink != NULL && sink->event != NULL)
            sink->event(sink->self, &batch.events[at].event);
        free(batch.events[at].strings);
    }
    free(batch.events);
}
