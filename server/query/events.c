/* Markers, spans and kernels to draw. Markers come first, then the longest of the rest; if any are left out,
 * summaries hold them all. */
#include <stdlib.h>

#include "query/lanes.h"
#include "session/parts.h"
#include "session/records.h"
#include "support/array.h"

enum { DEFAULT_EVENTS = 2000, MOST_EVENTS = 100000, POINTS_PER_BIN = 4, FEWEST_BINS = 50 };

static const hws_record_kind *const kinds[] = {&hws_span_records, &hws_kernel_records};

typedef struct {
    cJSON *entry;
    int64_t length_ns;
    int32_t thread;
    size_t order;
} candidate;

typedef struct {
    reader *source;
    time_range range;
    size_t room;
    int64_t marker_count;
    int64_t markers_seen;
    cJSON *list;
    candidate *candidates;
    size_t candidate_count;
    const hws_record_kind *kind;
    lanes summaries;
    keyed_table threads;
} listing;

static bool count_marker(void *arg, const hws_event *marker)
{
    ((listing *)arg)->marker_count++;
    return true;
}

/* Too many are thinned evenly. */
static bool list_marker(void *arg, const hws_event *marker)
{
    listing *self = arg;
    int64_t before = self->markers_seen++ * (int64_t)self->room / self->marker_count;
    if (self->markers_seen * (int64_t)self->room / self->marker_count > before)
        json_add(self->list, NULL, event_json(marker, 0));
    return true;
}

static void add_candidate(void *arg, const hws_event *event)
{
    listing *self = arg;
    candidate *added = ARRAY_ADD(self->candidates, self->candidate_count);
    if (added != NULL)
        *added = (candidate){event_json(event, 0), event->end_ns - event->start_ns, event->thread,
                             self->candidate_count};
    else
        (void)refuse_memory(&self->source->failure);
}

static bool consider_record(void *self, const hws_record *record)
{
    hws_sink_record(&(hws_sink){.self = self, .event = add_candidate}, record);
    return true;
}

static int compare_longest_first(const void *left, const void *right)
{
    const candidate *a = left;
    const candidate *b = right;
    return (a->length_ns < b->length_ns) - (a->length_ns > b->length_ns);
}

static int compare_order(const void *left, const void *right)
{
    const candidate *a = left;
    const candidate *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

static void list_longest(listing *self)
{
    for (size_t at = 0; at < sizeof kinds / sizeof(const hws_record_kind *); at++)
        reader_longest(self->source, kinds[at], self->range, self->room, consider_record, self);
    if (self->candidate_count > self->room) {
        qsort(self->candidates, self->candidate_count, sizeof(candidate), compare_longest_first);
        while (self->candidate_count > self->room)
            cJSON_Delete(self->candidates[--self->candidate_count].entry);
        qsort(self->candidates, self->candidate_count, sizeof(candidate), compare_order);
    }
    for (size_t at = 0; at < self->candidate_count; at++) {
        json_add(self->list, NULL, self->candidates[at].entry);
        thread_names_want(&self->threads, self->candidates[at].thread);
    }
    free(self->candidates);
}

static void add_digest(void *arg, const hws_value *key, const record_digest *of_key)
{
    listing *self = arg;
    lanes_add(&self->summaries, self->kind, key, of_key);
}

/* Gives how many are not listed. */
static int64_t summarise(listing *self)
{
    int64_t resolution_ns = self->summaries.bin_ns;
    for (size_t at = 0; at < sizeof kinds / sizeof(const hws_record_kind *); at++)
        reader_digests(self->source, self->kind = kinds[at], self->range, resolution_ns, add_digest, self);
    if (self->summaries.failed)
        (void)refuse_memory(&self->source->failure);
    thread_names_want_lanes(&self->threads, &self->summaries);
    return self->summaries.count > (int64_t)self->candidate_count
               ? self->summaries.count - (int64_t)self->candidate_count
               : 0;
}

static cJSON *list_events(reader *source, time_range range, size_t most)
{
    size_t bins = most / POINTS_PER_BIN > FEWEST_BINS ? most / POINTS_PER_BIN : FEWEST_BINS;
    cJSON *document = cJSON_CreateObject();
    listing self = {source,
                    range,
                    most,
                    .list = json_add_array(document, "events"),
                    .summaries = lanes_begin((range.to_ns - range.from_ns) / (int64_t)bins, 10 * bins),
                    .threads = THREAD_NAMES};
    reader_records(source, &hws_thread_records, reader_whole(source), thread_names_add, &self.threads);
    reader_events(source, HWS_EVENT_MARKER, range, count_marker, &self);
    reader_events(source, HWS_EVENT_MARKER, range, list_marker, &self);
    int64_t markers_omitted = self.marker_count > (int64_t)most ? self.marker_count - (int64_t)most : 0;
    self.room -= (size_t)(self.marker_count - markers_omitted);
    list_longest(&self);

    int64_t omitted = self.candidate_count == self.room ? summarise(&self) : 0;
    if (omitted == 0)
        lanes_free(&self.summaries);
    json_add_integer(document, "omitted", markers_omitted + omitted);
    lanes_add_json(&self.summaries, 0, document);
    thread_names_add_json(&self.threads, document);
    reader_report_damage(source, json_add_array(document, "messages"));
    lanes_free(&self.summaries);
    keyed_table_free(&self.threads);
    return document;
}

cJSON *sessions_events(store *sessions, const session_query *query, problem *why)
{
    if (query->points < 0 || query->points > MOST_EVENTS) {
        problem_set(why, PROBLEM_INVALID, "`hwscope export` gives every event", "points must be from 1 to %d",
                    MOST_EVENTS);
        return NULL;
    }
    reader *source = reader_open(sessions, query->id, why);
    time_range range;
    cJSON *document = NULL;
    if (source != NULL && reader_range(source, query->from_ms, query->to_ms, &range, &source->failure))
        document = list_events(source, range, query->points > 0 ? (size_t)query->points : DEFAULT_EVENTS);
    return reader_conclude(source, document, why);
}
