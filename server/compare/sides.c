/* Which sessions each side means. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "compare/comparison.h"

typedef struct {
    int64_t ids[COMPARE_MAX_RUNS + 1]; /* One more than allowed, to notice. */
    size_t count;
} id_list;

/* A session that is given twice is still one run, and says nothing about noise. */
static void add_id(id_list *list, int64_t id)
{
    for (size_t at = 0; at < list->count; at++)
        if (list->ids[at] == id)
            return;
    if (list->count <= COMPARE_MAX_RUNS)
        list->ids[list->count++] = id;
}

typedef struct {
    const char *name;
    id_list exactly;
    id_list in_any_case;
    hws_suggestions nearest;
} name_search;

static bool consider_session(void *arg, const store_session *session)
{
    name_search *search = arg;
    if (strcmp(session->name, search->name) == 0)
        add_id(&search->exactly, session->id);
    else if (strcasecmp(session->name, search->name) == 0)
        add_id(&search->in_any_case, session->id);
    else if (search->exactly.count == 0)
        hws_suggestions_consider(&search->nearest, session->name);
    return true;
}

/* Oldest first. */
static bool find_named(store *sessions, const char *name, id_list *out, problem *why)
{
    name_search search = {.name = name, .nearest = {.input = name}};
    store_error error = {0};
    if (!store_list(sessions, consider_session, &search, &error))
        return refuse(why, PROBLEM_STORAGE, error.hint, "%s", error.message);
    const id_list *found = search.exactly.count > 0 ? &search.exactly : &search.in_any_case;
    for (size_t at = found->count; at > 0; at--)
        add_id(out, found->ids[at - 1]);
    if (out->count > 0)
        return true;
    char nearest[HWS_TEXT_SIZE];
    char hint[sizeof why->hint];
    hws_suggestions_text(&search.nearest, nearest, sizeof nearest);
    snprintf(hint, sizeof hint, "%s`hwscope sessions` lists them", nearest);
    return refuse(why, PROBLEM_NOT_FOUND, hint, "no session is named \"%.200s\"", name);
}

static const char separators[] = ",; \t\r\n";

static bool looks_like_ids(const char *typed)
{
    bool any = false;
    while (*(typed += strspn(typed, separators)) != '\0') {
        size_t length = strncasecmp(typed, "latest", 6) == 0 ? 6 : strspn(typed, "0123456789");
        typed += length;
        if (length == 0 || (*typed != '\0' && strchr(separators, *typed) == NULL))
            return false;
        any = true;
    }
    return any;
}

static bool find_ids(store *sessions, const char *typed, id_list *out, problem *why)
{
    while (*(typed += strspn(typed, separators)) != '\0' && out->count <= COMPARE_MAX_RUNS) {
        size_t length = strcspn(typed, separators);
        char word[32];
        snprintf(word, sizeof word, "%.*s", (int)length, typed);
        typed += length;
        int64_t id;
        if (!sessions_resolve(sessions, word, &id, why))
            return false;
        add_id(out, id);
    }
    return true;
}

/* A build's number makes a likely name, so digits are a name when they are not ids. */
static bool find_side(comparison *self, store *sessions, const char *typed, id_list *out, problem *why)
{
    if (strncmp(typed, "name:", 5) == 0)
        return find_named(sessions, typed + 5, out, why);
    if (!looks_like_ids(typed))
        return find_named(sessions, typed, out, why);
    id_list named = {0};
    problem no_name = {0};
    problem no_id = {0};
    bool is_name = find_named(sessions, typed, &named, &no_name);
    if (find_ids(sessions, typed, out, &no_id)) {
        if (is_name && (named.count != out->count || named.ids[0] != out->ids[0]))
            warn(self, "\"%s\" was taken as an id. For the sessions so named, write name:%s.", typed, typed);
    } else if (is_name) {
        *out = named;
    } else {
        *why = no_id;
        return false;
    }
    return true;
}

static bool add_side(comparison *self, store *sessions, side which, const char *typed, problem *why)
{
    typed += strspn(typed, " \t\r\n");
    size_t length = strlen(typed);
    while (length > 0 && isspace((unsigned char)typed[length - 1]))
        length--;
    if (length == 0)
        return refuse(why, PROBLEM_INVALID, "give ids joined by commas, or a name", "a side is empty");
    char *trimmed = strndup(typed, length);
    id_list list = {0};
    bool found = trimmed != NULL ? find_side(self, sessions, trimmed, &list, why) : refuse_memory(why);
    free(trimmed);
    if (found && list.count > COMPARE_MAX_RUNS)
        return refuse(why, PROBLEM_INVALID, "give the ids of those to compare",
                      "a side has more than %d sessions", COMPARE_MAX_RUNS);
    self->first_run[which + 1] = self->first_run[which];
    for (size_t at = 0; found && at < list.count; at++) {
        run *added = &self->runs[self->first_run[which + 1]++];
        *added = (run){.id = list.ids[at], .session = sessions_get(sessions, list.ids[at], why)};
        found = added->session != NULL;
        cJSON_DeleteItemFromObjectCaseSensitive(added->session, "series");
    }
    return found;
}

bool choose_runs(comparison *self, store *sessions, problem *why)
{
    return add_side(self, sessions, BASE, self->query->base, why) &&
           add_side(self, sessions, NEW, self->query->new, why);
}

bool all_are_launched(const comparison *self)
{
    for (size_t at = 0; at < self->first_run[SIDES]; at++)
        if (json_get(json_get(json_get(self->runs[at].session, "settings"), "target"), "command") == NULL)
            return false;
    return true;
}
