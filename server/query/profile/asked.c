#include "query/profile/asked.h"

#include <stdlib.h>
#include <string.h>

#include "session/moments.h"
#include "session/records.h"
#include "session/stacks.h"

const char *profile_kind_name(profile_kind kind)
{
    return kind == PROFILE_CPU ? "cpu" : "wait";
}

typedef struct {
    hws_suggestions nearest;
    bool is_found;
} name_search;

static bool consider_thread(void *arg, const hws_record *thread)
{
    name_search *search = arg;
    hws_suggestions_consider(&search->nearest, thread->values[HWS_THREAD_NAME].bytes);
    return !(search->is_found = is_same_marker(search->nearest.input, thread->values[HWS_THREAD_NAME].bytes));
}

static bool read_thread(reader *source, const char *typed, profile_query *query, problem *why)
{
    char *end;
    long long tid = strtoll(typed, &end, 10);
    if (end[strspn(end, " \t\r\n")] == '\0' && tid >= 0 && tid <= INT32_MAX) {
        query->thread = (int32_t)tid;
        return true;
    }
    query->thread_name = typed;
    name_search search = {{.input = typed}};
    reader_records(source, &hws_thread_records, reader_whole(source), consider_thread, &search);
    char hint[sizeof why->hint];
    hws_suggestions_text(&search.nearest, hint, sizeof hint);
    snprintf(hint + strlen(hint), sizeof hint - strlen(hint),
             "the profile of all threads lists their ids and names");
    return search.is_found ||
           refuse(why, PROBLEM_NOT_FOUND, hint, "the session has no thread \"%.80s\"", typed);
}

static const char *reason_for_nothing(const asked_profile *asked)
{
    if (asked->found->total > 0)
        return NULL;
    if (!asked->has_stacks)
        return "this session has no call stacks; record with --stacks";
    if (asked->found->kind == PROFILE_WAIT && !asked->has_waits)
        return "this session has no stacks of waits; record with --explain, as a user who may sample the "
               "kernel";
    return asked->found->thread_count > 0 ? "that thread has no samples in this range"
                                          : "there are no samples in this range";
}

bool ask_profile(reader *source, time_range range, const char *thread, const char *kind, asked_profile *out,
                 problem *why)
{
    *out = (asked_profile){.range = range};
    profile_query query = {&range, 1,
                           kind != NULL && is_same_marker(kind, "wait") ? PROFILE_WAIT : PROFILE_CPU};
    if (kind != NULL && !is_same_marker(kind, profile_kind_name(query.kind)))
        return refuse(why, PROBLEM_INVALID, "the kinds are cpu and wait",
                      "there is no kind of profile \"%.80s\"", kind);
    if (thread != NULL && !read_thread(source, thread, &query, why))
        return false;
    stack_trigger trigger = reader_stack_trigger(source);
    *out = (asked_profile){profile_of(source, &query), range, query.thread, trigger.is_recorded,
                           trigger.has_waits};
    if (reader_succeeded(source, why) && out->found != NULL) {
        out->reason = reason_for_nothing(out);
        return true;
    }
    profile_free(out->found);
    out->found = NULL;
    return false;
}
