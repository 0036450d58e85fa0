#include "compare/stretches.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/array.h"
#include "support/quantity.h"

static size_t trim(const char **words)
{
    while (isspace((unsigned char)**words))
        (*words)++;
    size_t length = strlen(*words);
    while (length > 0 && isspace((unsigned char)(*words)[length - 1]))
        length--;
    return length;
}

bool is_same_label(const char *typed, const char *label)
{
    size_t length = trim(&typed);
    return trim(&label) == length && strncasecmp(typed, label, length) == 0;
}

typedef struct {
    const char *typed;
    int64_t after_ns;
    double found_ms;
    hws_suggestions nearest;
} marker_search;

static bool consider_marker(void *arg, const hws_event *marker)
{
    marker_search *search = arg;
    if (marker->start_ns <= search->after_ns)
        return true;
    if (is_same_label(search->typed, marker->name))
        search->found_ms = (double)marker->start_ns / 1e6;
    else
        hws_suggestions_consider(&search->nearest, marker->name);
    return isnan(search->found_ms);
}

/* "2s" or "1.5 min". A bare number is in ms, as everywhere in the API. */
static double typed_milliseconds(const char *typed)
{
    char *unit;
    double number = strtod(typed, &unit);
    return unit == typed || !isfinite(number) ? NAN : number * unit_factor(unit + strspn(unit, " "), "ms");
}

static bool find_moment(reader *session, const char *typed, double after_ms, double *ms, problem *why)
{
    *ms = NAN;
    if (typed == NULL)
        return true;
    marker_search search = {
        typed, after_ms >= 0 ? llround(fmin(after_ms * 1e6, 0x1p62)) : -1, NAN, {.input = typed}};
    reader_events(session, HWS_EVENT_MARKER, reader_whole(session), consider_marker, &search);
    *ms = isnan(search.found_ms) ? typed_milliseconds(typed) : search.found_ms;
    if (!isnan(*ms))
        return true;
    long long id = reader_session(session)->id;
    char nearest[HWS_TEXT_SIZE];
    char hint[sizeof why->hint];
    hws_suggestions_text(&search.nearest, nearest, sizeof nearest);
    snprintf(hint, sizeof hint, "%s`hwscope show %lld` lists its markers; a time such as 2s will do too",
             nearest, id);
    return refuse(why, PROBLEM_NOT_FOUND, hint, "session %lld has no marker \"%.200s\"%s", id, typed,
                  isnan(after_ms) ? "" : " after the start");
}

bool find_range(reader *session, const char *from, const char *to, time_range *out, problem *why)
{
    double from_ms;
    double to_ms;
    return find_moment(session, from, NAN, &from_ms, why) && find_moment(session, to, from_ms, &to_ms, why) &&
           reader_range(session, from_ms, to_ms, out, why);
}

typedef struct {
    stretch_list *list;
    int64_t end_ns;
    bool failed;
} scene_search;

static bool start_scene(void *arg, const hws_event *marker)
{
    scene_search *search = arg;
    stretch_list *list = search->list;
    bool is_own = strcmp(marker->source, "system") == 0 || strcmp(marker->source, "android") == 0;
    if (is_own || marker->start_ns >= search->end_ns)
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

void tally_range(span_tally *tally, time_range range)
{
    tally->count++;
    if (range.from_ns < tally->until_ns)
        range.from_ns = tally->until_ns;
    if (range.from_ns >= range.to_ns)
        return;
    meter_add(tally->sums, range);
    tally->covered_ns += range.to_ns - range.from_ns;
    tally->until_ns = range.to_ns;
}

void tally_spans(span_tally *tally, const stretch_list *spans, time_range window)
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
        tally_range(tally, spans->items[first].range);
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
    if (search->failed || range.from_ns < search->from_ns || !is_same_label(search->name, name))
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

typedef struct {
    char names[2][256];
    size_t count;
} span_names;

static bool note_name(void *arg, const hws_event *span)
{
    span_names *found = arg;
    if (span->depth == 0 && (found->count == 0 || !is_same_label(found->names[0], span->name)))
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
