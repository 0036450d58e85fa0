#include "core/sampling/event_queue.h"

#include <stdlib.h>

#include "core/array.h"
#include "core/fail.h"
#include "core/own_strings.h"

enum { MAX_WAITING = 1 << 17 };

static bool is_new_note(hws_event_queue *queue, const char *cause)
{
    uint32_t hash = hws_counter_id(cause);
    for (size_t at = 0; at < queue->note_count; at++)
        if (queue->noted[at] == hash)
            return false;
    if (queue->note_count == HWS_LENGTH(queue->noted)) {
        queue->lost++;
        return false;
    }
    queue->noted[queue->note_count++] = hash;
    return true;
}

void hws_event_queue_add(hws_event_queue *queue, const hws_event *event)
{
    if (event->kind == HWS_EVENT_NOTE && !is_new_note(queue, event->name))
        return;
    hws_event_batch *waiting = &queue->waiting;
    hws_queued_event copy = {.event = *event};
    if (waiting->count < MAX_WAITING && HWS_GROW(waiting->events, waiting->count))
        copy.strings = HWS_OWN_STRINGS(&copy.event.name, &copy.event.detail);
    if (copy.strings != NULL)
        waiting->events[waiting->count++] = copy;
    else
        queue->lost++;
}

hws_event_batch hws_event_queue_take(hws_event_queue *queue)
{
    hws_event_batch batch = queue->waiting;
    queue->waiting = (hws_event_batch){0};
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
