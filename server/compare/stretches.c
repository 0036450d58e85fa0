#include "compare/stretches.h"

#include <stdlib.h>
#include <string.h>

#include "query/span_totals.h"
#include "session/moments.h"
#include "support/array.h"

typedef struct {
    stretch_list *list;
    int64_t end_ns;
    bool failed;
} scene_search;

static bool start_scene(void *arg, const hws_event *marker)
{
    scene_search *search = arg;
    stretch_list *list = search->list;
    if (marker->marker_kind != HWS_MARKER_PLAIN || marker->start_ns >= search->end_ns)
        return true;
    char *name = ARRAY_GROW(list->items, list->count) ? strdup(marker->name) : NULL;
    search->failed = name == NULL;
    if (name == NULL)
        return false;
    if (list->count > 0)
        list->items[list->count - 1].range.to_ns = marker->start_ns;
    list->items[list->count++] = (stretch){name, {marker->start_ns, search->end_ns}};
    return true;
}

bool find_scenes(reader *session, time_range range, stretch_list *out, problem *why)
{
    scene_search search = {out, range.to_ns, false};
    reader_events(session, HWS_EVENT_MARKER, range, start_scene, &search);
    return !search.failed || refuse_memory(why);
}

void free_stretches(stretch_list *list)
{
    for (size_t at = 0; at < list->count; at++)
        free(list->items[at].name);
    free(list->items);
}

void cover_add(cover *self, time_range range)
{
    self->stretches++;
    time_range *last = self->count > 0 ? &self->items[self->count - 1] : NULL;
    if (range.to_ns <= range.from_ns || (last != NULL && range.to_ns <= last->to_ns))
        return;
    if (last == NULL || range.from_ns > last->to_ns) {
        if ((last = ARRAY_ADD(self->items, self->count)) == NULL) {
            self->out_of_memory = true;
            return;
        }
        *last = (time_range){range.from_ns, range.from_ns};
    }
    self->length_ns += range.to_ns - last->to_ns;
    last->to_ns = range.to_ns;
}

void cover_add_spans(cover *self, const stretch_list *spans, time_range window)
{
    size_t first = 0;
    for (size_t end = spans->count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (spans->items[middle].range.from_ns < window.from_ns)
            first = middle + 1;
        else
            end = middle;
    }
    for (; first < spans->count && spans->items[first].range.from_ns < window.to_ns; first++)
        cover_add(self, spans->items[first].range);
}

typedef struct {
    const char *name;
    int64_t from_ns;
    stretch_list *list;
    bool failed;
} span_search;

static void consider_range(span_search *search, const char *name, time_range range)
{
    stretch_list *list = search->list;
    if (search->failed || range.from_ns < search->from_ns || !is_same_marker(search->name, name))
        return;
    search->failed = !ARRAY_GROW(list->items, list->count);
    if (!search->failed)
        list->items[list->count++] = (stretch){.range = range};
}

static bool consider_span(void *search, const hws_event *span)
{
    consider_range(search, span->name, (time_range){span->start_ns, span->end_ns});
    return true;
}

bool find_spans(reader *session, const char *name, time_range range, const stretch_list *scenes,
                stretch_list *out, problem *why)
{
    span_search search = {name, range.from_ns, out, false};
    reader_events(session, HWS_EVENT_SPAN, range, consider_span, &search);
    if (out->count == 0)
        reader_events(session, HWS_EVENT_KERNEL, range, consider_span, &search);
    for (size_t at = 0, count = out->count == 0 ? scenes->count : 0; at < count; at++)
        consider_range(&search, scenes->items[at].name, scenes->items[at].range);
    return !search.failed || refuse_memory(why);
}

bool has_spans(reader *session, const char *name)
{
    const hws_record_kind *const kinds[] = {&hws_span_records, &hws_kernel_records};
    bool found = false;
    for (size_t kind = 0; !found && kind < sizeof kinds / sizeof *kinds; kind++) {
        span_totals totals = SPAN_TOTALS(0, reader_whole(session).to_ns);
        span_totals_read(&totals, session, kinds[kind]);
        for (size_t at = 0; at < totals.names.count; at++)
            found |= is_same_marker(name, span_totals_name(&totals, span_totals_at(&totals, at)));
        span_totals_free(&totals);
    }
    return found;
}

typedef struct {
    char names[2][256];
    size_t count;
} span_names;

static bool note_name(void *arg, const hws_event *span)
{
    span_names *found = arg;
    if (span->depth == 0 && (found->count == 0 || !is_same_marker(found->names[0], span->name)))
        snprintf(found->names[found->count++], sizeof found->names[0], "%s", span->name);
    return found->count < 2;
}

bool find_only_span(reader *session, char *name, size_t size, problem *why)
{
    span_names found = {0};
    long long id = reader_session(session)->id;
    reader_events(session, HWS_EVENT_SPAN, reader_whole(session), note_name, &found);
    if (found.count == 0)
        return refuse(why, PROBLEM_CANNOT_MEASURE, "name a marker or a kernel as span:NAME",
                      "session %lld has no spans", id);
    if (found.count > 1)
        return refuse(why, PROBLEM_INVALID, "name one as span:NAME",
                      "session %lld has spans of several names, such as \"%s\" and \"%s\"", id,
                      found.names[0], found.names[1]);
    snprintf(name, size, "%s", found.names[0]);
    return true;
}
