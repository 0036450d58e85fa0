/* Markers, spans and kernels to draw. One pass finds how long an event must be to be kept, and a second lists
 * them, so memory does not grow with their number. */
#include <stdlib.h>

#include "query/summary/parts.h"

enum { DEFAULT_EVENTS = 2000, MOST_EVENTS = 100000 };

static const hws_event_kind kinds[] = {HWS_EVENT_MARKER, HWS_EVENT_SPAN, HWS_EVENT_KERNEL};

typedef struct {
    size_t most;
    int64_t count;
    double *weights; /* Room for twice the most. */
    size_t held;
    double least_weight;
    size_t ties_left; /* How many more of the least weight fit. */
    cJSON *list;
} event_list;

/* Markers come before any span. The fraction spreads the choice among equals over the whole window. */
static double weight_of(const hws_event *event)
{
    double tie_break = (double)pick_one_of(1 << 10, event->start_ns) / (1 << 10);
    return event->kind == HWS_EVENT_MARKER ? 0x1p62 * (1 + tie_break)
                                           : (double)(event->end_ns - event->start_ns) + tie_break;
}

/* The weights are negated, so that the heaviest come first. */
static void keep_heaviest(event_list *self)
{
    if (self->held <= self->most)
        return;
    place_rank(self->weights, self->held, self->most - 1);
    self->held = self->most;
    self->least_weight = -self->weights[self->most - 1];
}

static bool weigh_event(void *arg, const hws_event *event)
{
    event_list *self = arg;
    if (self->held == 2 * self->most)
        keep_heaviest(self);
    self->weights[self->held++] = -weight_of(event);
    self->count++;
    return true;
}

static bool list_event(void *arg, const hws_event *event)
{
    event_list *self = arg;
    double weight = weight_of(event);
    if (weight < self->least_weight || (weight == self->least_weight && self->ties_left == 0))
        return true;
    self->ties_left -= weight == self->least_weight;
    json_add(self->list, NULL, event_json(event, 0));
    return true;
}

static void visit_all(reader *source, time_range range, event_visitor visit, event_list *self)
{
    for (size_t at = 0; at < sizeof kinds / sizeof *kinds; at++)
        reader_events(source, kinds[at], range, visit, self);
}

static cJSON *list_events(reader *source, time_range range, size_t most)
{
    event_list self = {
        .most = most, .weights = reader_allocate(source, 2 * most, sizeof(double)), .least_weight = -1};
    if (self.weights == NULL)
        return NULL;
    visit_all(source, range, weigh_event, &self);
    keep_heaviest(&self);
    for (size_t at = 0; at < self.held; at++)
        self.ties_left += -self.weights[at] == self.least_weight;
    free(self.weights);

    cJSON *document = cJSON_CreateObject();
    self.list = json_add_array(document, "events");
    visit_all(source, range, list_event, &self);
    json_add_integer(document, "omitted", self.count - (int64_t)self.held);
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
