#include "session/moments.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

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

bool is_same_marker(const char *typed, const char *label)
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
    if (is_same_marker(search->typed, marker->name))
        search->found_ms = (double)marker->start_ns / 1e6;
    else
        hws_suggestions_consider(&search->nearest, marker->name);
    return isnan(search->found_ms);
}

static bool find_moment(reader *source, const char *typed, double after_ms, double *ms, problem *why)
{
    *ms = NAN;
    if (typed == NULL)
        return true;
    marker_search search = {
        typed, after_ms >= 0 ? llround(fmin(after_ms * 1e6, 0x1p62)) : -1, NAN, {.input = typed}};
    reader_events(source, HWS_EVENT_MARKER, reader_whole(source), consider_marker, &search);
    *ms = isnan(search.found_ms) ? typed_duration_ns(typed, "ms") / 1e6 : search.found_ms;
    if (!isnan(*ms))
        return true;
    long long id = reader_session(source)->id;
    char nearest[HWS_TEXT_SIZE];
    char hint[sizeof why->hint];
    hws_suggestions_text(&search.nearest, nearest, sizeof nearest);
    snprintf(hint, sizeof hint,
             "%s`hwscope show %lld` lists its markers; a time such as 500ms, 2s or 1.5min will do too",
             nearest, id);
    return refuse(why, PROBLEM_NOT_FOUND, hint, "session %lld has no marker \"%.200s\"%s", id, typed,
                  isnan(after_ms) ? "" : " after the start");
}

static bool find_moments(reader *source, const char *from, const char *to, session_query *out, problem *why)
{
    return find_moment(source, from, NAN, &out->from_ms, why) &&
           find_moment(source, to, out->from_ms, &out->to_ms, why);
}

bool reader_find_range(reader *source, const char *from, const char *to, time_range *out, problem *why)
{
    session_query found;
    return find_moments(source, from, to, &found, why) &&
           reader_range(source, found.from_ms, found.to_ms, out, why);
}

bool sessions_find_range(store *sessions, const char *from, const char *to, session_query *query,
                         problem *why)
{
    query->from_ms = query->to_ms = NAN;
    if (from == NULL && to == NULL)
        return true;
    reader *source = reader_open(sessions, query->id, why);
    bool found = source != NULL && find_moments(source, from, to, query, why);
    reader_close(source);
    return found;
}
