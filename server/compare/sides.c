#include "compare/sides.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "session/circumstances.h"
#include "session/naming.h"

typedef struct {
    int64_t ids[COMPARE_MAX_RUNS + 1]; /* One more than allowed, to notice. */
    size_t count;
    bool is_one_name;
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

/* Oldest first. */
static bool find_named(store *sessions, const char *name, id_list *out, problem *why)
{
    session_ids named = {0};
    bool found = sessions_named(sessions, name, &named, why);
    for (size_t at = named.count; found && at > 0; at--)
        add_id(out, named.ids[at - 1]);
    free(named.ids);
    if (!found && why->code == PROBLEM_NOT_FOUND)
        snprintf(why->message, sizeof why->message, "no session is named \"%.200s\"", name);
    return found;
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

/* "before-1..3", "before-1..before-3" or "4..6". */
typedef struct {
    int stem_length;
    int digits; /* Of the first number, which may have leading zeros. */
    long long first;
    long long last;
} numbered_range;

static bool read_range(const char *item, numbered_range *out)
{
    const char *dots = strstr(item, "..");
    const char *number = dots;
    while (number != NULL && number > item && isdigit((unsigned char)number[-1]))
        number--;
    if (number == dots)
        return false;
    *out = (numbered_range){(int)(number - item), (int)(dots - number), strtoll(number, NULL, 10)};
    const char *last = dots + 2;
    last += strncasecmp(last, item, (size_t)out->stem_length) == 0 ? out->stem_length : 0;
    char *end;
    out->last = strtoll(last, &end, 10);
    return isdigit((unsigned char)*last) && *end == '\0' && out->first <= out->last && out->last < INT64_MAX;
}

static bool find_item(store *sessions, const char *item, id_list *out, problem *why)
{
    numbered_range range;
    if (!read_range(item, &range))
        return (looks_like_ids(item) ? find_ids : find_named)(sessions, item, out, why);
    for (long long number = range.first; number <= range.last && out->count <= COMPARE_MAX_RUNS; number++) {
        char one[MAX_NAME_LENGTH + 32];
        snprintf(one, sizeof one, "%.*s%0*lld", range.stem_length, item, range.digits, number);
        if (!(range.stem_length == 0 ? find_ids : find_named)(sessions, one, out, why))
            return false;
    }
    return true;
}

static char *trimmed_copy(const char *typed, size_t length)
{
    for (; length > 0 && isspace((unsigned char)*typed); length--)
        typed++;
    while (length > 0 && isspace((unsigned char)typed[length - 1]))
        length--;
    return strndup(typed, length);
}

static bool find_items(store *sessions, const char *typed, id_list *out, problem *why)
{
    bool found = true;
    for (size_t items = 0, length; found && *typed != '\0'; typed += length + (typed[length] != '\0')) {
        if (items++ == COMPARE_MAX_RUNS)
            return refuse(why, PROBLEM_INVALID, "give fewer", "a side lists more than %d items",
                          COMPARE_MAX_RUNS);
        length = strcspn(typed, ",;");
        char *item = trimmed_copy(typed, length);
        found = item != NULL ? *item == '\0' || find_item(sessions, item, out, why) : refuse_memory(why);
        free(item);
    }
    return found;
}

/* A build's number makes a likely name, so digits are a name when they are not ids. */
static bool find_side(struct comparison *self, store *sessions, const char *typed, id_list *out, problem *why)
{
    if (strncmp(typed, "name:", 5) == 0)
        return out->is_one_name = find_named(sessions, typed + 5, out, why);
    id_list named = {.is_one_name = true};
    problem failure = {0};
    bool is_name = find_named(sessions, typed, &named, &failure);
    if (looks_like_ids(typed) && find_ids(sessions, typed, out, &failure)) {
        if (is_name && (named.count != out->count || named.ids[0] != out->ids[0]))
            add_warning(self, "\"%s\" was taken as an id. For the sessions so named, write name:%s.", typed,
                        typed);
        return true;
    }
    *out = is_name ? named : (id_list){0};
    return is_name || find_items(sessions, typed, out, why);
}

static bool is_same_target(const compared_run *a, const compared_run *b)
{
    session_target first = target_of(a->session);
    session_target second = target_of(b->session);
    return first.kind == second.kind && strcmp(first.name, second.name) == 0;
}

static const char *target_words(const compared_run *own)
{
    session_target target = target_of(own->session);
    return *target.name != '\0' ? target.name : target_kind_name(target.kind);
}

/* Runs of different things are no repeats of each other. A name that was used again means its latest use. */
static void check_targets(struct comparison *self, side_id which, bool is_one_name)
{
    compared_run *runs = &self->runs[self->first_run[which]];
    size_t count = run_count(self, which);
    const compared_run latest = runs[count - 1];
    size_t other = 0;
    while (other < count && is_same_target(&runs[other], &latest))
        other++;
    if (other == count)
        return;
    add_warning(self,
                "%s holds different commands or targets: \"%.200s\" in session %lld, \"%.200s\" in %lld.%s",
                which == BASE ? "Base" : "New", target_words(&runs[other]), (long long)runs[other].id,
                target_words(&latest), (long long)latest.id,
                is_one_name ? " Only the runs of the latest are used." : "");
    if (!is_one_name)
        return;
    self->is_ambiguous[which] = true;
    size_t kept = 0;
    for (size_t at = 0; at < count; at++) {
        compared_run own = runs[at];
        runs[at] = (compared_run){0};
        if (is_same_target(&own, &latest))
            runs[kept++] = own;
        else
            cJSON_Delete(own.session);
    }
    self->first_run[which + 1] = self->first_run[which] + kept;
}

static bool add_side(struct comparison *self, store *sessions, side_id which, const char *typed, problem *why)
{
    char *trimmed = trimmed_copy(typed, strlen(typed));
    id_list list = {0};
    bool found = trimmed != NULL ? *trimmed == '\0' || find_side(self, sessions, trimmed, &list, why)
                                 : refuse_memory(why);
    free(trimmed);
    if (found && list.count == 0)
        return refuse(why, PROBLEM_INVALID, "give ids joined by commas, or a name", "a side is empty");
    if (found && list.count > COMPARE_MAX_RUNS)
        return refuse(why, PROBLEM_INVALID, "give the ids of those to compare",
                      "a side has more than %d sessions", COMPARE_MAX_RUNS);
    self->first_run[which + 1] = self->first_run[which];
    for (size_t at = 0; found && at < list.count; at++) {
        compared_run *added = &self->runs[self->first_run[which + 1]++];
        *added = (compared_run){.id = list.ids[at], .session = sessions_get(sessions, list.ids[at], why)};
        found = added->session != NULL;
        cJSON_DeleteItemFromObjectCaseSensitive(added->session, "series");
    }
    if (found)
        check_targets(self, which, list.is_one_name);
    return found;
}

bool choose_runs(struct comparison *self, store *sessions, problem *why)
{
    if (!add_side(self, sessions, BASE, self->query.base, why) ||
        !add_side(self, sessions, NEW, self->query.new, why))
        return false;
    return !self->query.paired || run_count(self, BASE) == run_count(self, NEW) ||
           refuse(why, PROBLEM_INVALID, "give as many of each, or do not pair them",
                  "%zu base runs cannot be paired with %zu new ones", run_count(self, BASE),
                  run_count(self, NEW));
}
