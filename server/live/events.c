#include "live/events.h"

#include <stdlib.h>

#include "query/lanes.h"
#include "session/reader.h"
#include "support/clock.h"

enum { MOST_LISTED = 500, MOST_MARKERS = 10000, MOST_STRETCHES = 500, MOST_THREADS = 1 << 16 };
#define BIN_NS (20 * NS_PER_MS)

typedef struct {
    cJSON *entry;
    int64_t length_ns;
} listed_event;

struct live_events {
    const int64_t *start_ns;
    cJSON *markers;
    int64_t marker_count;
    listed_event listed[MOST_LISTED]; /* All that are at least `shortest_ns` long. */
    size_t listed_count;
    int64_t shortest_ns;
    lanes summaries;
    keyed_table threads;
};

live_events *live_events_new(const int64_t *start_ns)
{
    live_events *self = malloc(sizeof *self);
    if (self != NULL)
        *self = (live_events){start_ns, .summaries = lanes_begin(BIN_NS, MOST_STRETCHES),
                              .threads = THREAD_NAMES};
    return self;
}

void live_events_free(live_events *self)
{
    if (self == NULL)
        return;
    while (self->listed_count > 0)
        cJSON_Delete(self->listed[--self->listed_count].entry);
    cJSON_Delete(self->markers);
    lanes_free(&self->summaries);
    keyed_table_free(&self->threads);
    free(self);
}

static void on_event(void *arg, const hws_event *event)
{
    live_events *self = arg;
    if (event->kind != HWS_EVENT_MARKER || self->marker_count++ >= MOST_MARKERS)
        return;
    if (self->markers == NULL)
        self->markers = cJSON_CreateArray();
    json_add(self->markers, NULL, event_json(event, *self->start_ns));
}

static void drop_shorter(live_events *self)
{
    self->shortest_ns = 2 * self->shortest_ns + 1;
    size_t kept = 0;
    for (size_t at = 0; at < self->listed_count; at++) {
        if (self->listed[at].length_ns >= self->shortest_ns)
            self->listed[kept++] = self->listed[at];
        else
            cJSON_Delete(self->listed[at].entry);
    }
    self->listed_count = kept;
}

static void list(void *arg, const hws_event *event)
{
    live_events *self = arg;
    while (self->listed_count == MOST_LISTED)
        drop_shorter(self);
    if (event->end_ns - event->start_ns >= self->shortest_ns)
        self->listed[self->listed_count++] =
            (listed_event){event_json(event, *self->start_ns), event->end_ns - event->start_ns};
}

static void on_record(void *arg, const hws_record *record)
{
    live_events *self = arg;
    if (record->kind == &hws_thread_records) {
        if (self->threads.count == MOST_THREADS)
            keyed_table_clear(&self->threads);
        thread_names_add(&self->threads, record);
    }
    if (record->kind != &hws_span_records && record->kind != &hws_kernel_records)
        return;
    record_digest one = digest_of(record->start_ns, record->end_ns);
    lanes_add(&self->summaries, record->kind, record->values, &one);
    if (one.total_ns >= self->shortest_ns)
        hws_sink_record(&(hws_sink){.self = self, .event = list}, record);
}

hws_sink live_events_sink(live_events *self)
{
    return (hws_sink){.self = self, .event = on_event, .record = on_record};
}

void live_events_take(live_events *self, cJSON *batch)
{
    cJSON *events = json_add(batch, "events", self->markers != NULL ? self->markers : cJSON_CreateArray());
    for (size_t at = 0; at < self->listed_count; at++)
        json_add(events, NULL, self->listed[at].entry);
    int64_t omitted = self->summaries.count - (int64_t)self->listed_count;
    thread_names_want_lanes(&self->threads, &self->summaries);
    if (omitted <= 0)
        lanes_free(&self->summaries);
    json_add_integer(batch, "omitted",
                     (omitted > 0 ? omitted : 0) +
                         (self->marker_count > MOST_MARKERS ? self->marker_count - MOST_MARKERS : 0));
    lanes_add_json(&self->summaries, *self->start_ns, batch);
    thread_names_add_json(&self->threads, batch);

    lanes_free(&self->summaries);
    self->summaries = lanes_begin(BIN_NS, MOST_STRETCHES);
    self->markers = NULL;
    self->marker_count = self->shortest_ns = 0;
    self->listed_count = 0;
}
