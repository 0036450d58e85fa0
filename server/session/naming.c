#include "session/naming.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "session/moments.h"
#include "support/array.h"

enum { MOST_SHOWN = 12 };

typedef struct {
    const char *name;
    session_ids exactly;
    session_ids loosely;
    hws_suggestions nearest;
    bool out_of_memory;
} name_search;

static bool consider_session(void *arg, const store_session *session)
{
    name_search *search = arg;
    if (!is_same_marker(search->name, session->name)) {
        hws_suggestions_consider(&search->nearest, session->name);
        return true;
    }
    session_ids *found = strcmp(session->name, search->name) == 0 ? &search->exactly : &search->loosely;
    int64_t *id = ARRAY_ADD(found->ids, found->count);
    if (id != NULL)
        *id = session->id;
    return !(search->out_of_memory = id == NULL);
}

bool sessions_named(store *sessions, const char *name, session_ids *out, problem *why)
{
    name_search search = {.name = name, .nearest = {.input = name}};
    store_error error = {0};
    bool listed = store_list(sessions, consider_session, &search, &error);
    *out = search.exactly.count > 0 ? search.exactly : search.loosely;
    free(search.exactly.count > 0 ? search.loosely.ids : search.exactly.ids);
    if (!listed)
        return refuse(why, PROBLEM_STORAGE, error.hint, "%s", error.message);
    if (search.out_of_memory)
        return refuse_memory(why);
    if (out->count > 0)
        return true;
    char nearest[HWS_TEXT_SIZE];
    char hint[sizeof why->hint];
    hws_suggestions_text(&search.nearest, nearest, sizeof nearest);
    snprintf(hint, sizeof hint, "%sgive a number or a name from `hwscope sessions`, or latest", nearest);
    return refuse(why, PROBLEM_NOT_FOUND, hint, "there is no session \"%.200s\"", name);
}

static bool refuse_several(const char *name, session_ids named, problem *why)
{
    text hint = {0};
    for (size_t at = 0; at < named.count && at < MOST_SHOWN; at++)
        text_printf(&hint, "%s%" PRId64, at == 0 ? "give one of their numbers: " : ", ", named.ids[at]);
    problem_set(why, PROBLEM_CONFLICT, text_string(&hint), "%zu sessions are named \"%.200s\"", named.count,
                name);
    text_finish(&hint);
    return false;
}

static bool is_name(const char *typed)
{
    return typed[strspn(typed, "0123456789 \t\r\n")] != '\0' && !is_same_marker(typed, "latest");
}

bool sessions_find(store *sessions, const char *typed, bool must_be_unique, int64_t *id, problem *why)
{
    if (!is_name(typed))
        return sessions_resolve(sessions, typed, id, why);
    session_ids named;
    bool found = sessions_named(sessions, typed, &named, why) &&
                 (named.count == 1 || !must_be_unique || refuse_several(typed, named, why));
    if (found)
        *id = named.ids[0];
    free(named.ids);
    return found;
}

bool sessions_find_unchecked(store *sessions, const char *typed, int64_t *id, problem *why)
{
    return is_name(typed) ? sessions_find(sessions, typed, true, id, why)
                          : sessions_identify(sessions, typed, 0, id, why);
}
