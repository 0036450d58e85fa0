#include "explain/json.h"

#include <stdlib.h>

#include "explain/explain.h"
#include "explain/wording.h"

/* The totals hold the others too. */
enum { MOST_LISTED = 5000 };

static void add_words(cJSON *parent, text *words)
{
    json_add_text(parent, "text", text_string(words));
    text_finish(words);
}

static void add_path(cJSON *parent, const function_table *functions, const call_path *path)
{
    json_add_text(parent, "function", path->named);
    cJSON *names = json_add_array(parent, "stack");
    for (size_t at = 0; at < path->depth; at++)
        json_add_text(names, NULL, function_at(functions, path->functions[at])->name);
}

static void add_id(cJSON *parent, const char *key, int32_t id)
{
    if (id != 0)
        json_add_integer(parent, key, id);
    else
        json_add_text(parent, key, NULL);
}

/* NULL, which takes no more members, for nobody. */
static cJSON *add_party(cJSON *parent, const char *key, const party *who)
{
    if (who->pid == 0 && who->tid == 0) {
        json_add_text(parent, key, NULL);
        return NULL;
    }
    cJSON *object = json_add_object(parent, key);
    json_add_optional_text(object, "name", who->name);
    add_id(object, "pid", who->pid);
    add_id(object, "tid", who->tid);
    return object;
}

static void add_time(cJSON *parent, const char *key, bool is_known, int64_t ns)
{
    if (is_known)
        json_add_milliseconds(parent, key, ns);
    else
        json_add_text(parent, key, NULL);
}

static void add_range(cJSON *parent, time_range range)
{
    json_add_milliseconds(parent, "start", range.from_ns);
    json_add_milliseconds(parent, "end", range.to_ns);
}

static void add_slow(cJSON *list, const explanation *found, const slow_episode *slow)
{
    cJSON *object = json_add_object(list, NULL);
    add_range(object, slow->range);
    json_add_milliseconds(object, "ms", range_length(slow->range));
    json_add_milliseconds(object, "usual_ms", slow->usual_ns);
    json_add_text(object, "cause", cause_name(slow->cause));
    add_party(object, "thread", &slow->thread);
    add_path(object, &found->functions, &slow->stack);
    add_path(add_party(object, "by", &slow->by), &found->functions, &slow->by_stack);
    add_time(object, "running_ms", slow->has_times, slow->times.running_ns);
    add_time(object, "runnable_ms", slow->has_times, slow->times.runnable_ns);
    add_time(object, "blocked_ms", slow->has_times, slow->times.blocked_ns);
    add_range(json_add_object(object, "usual"), slow->usual);
    text words = {0};
    word_slow_episode(&words, slow);
    add_words(object, &words);
}

static int longer_first(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a;
    int64_t right = *(const int64_t *)b;
    return (left < right) - (left > right);
}

static int64_t shortest_listed(const explanation *found)
{
    int64_t *lengths = found->slow_count > MOST_LISTED ? calloc(found->slow_count, sizeof *lengths) : NULL;
    if (lengths == NULL)
        return 0;
    for (size_t at = 0; at < found->slow_count; at++)
        lengths[at] = range_length(found->slow[at].range);
    qsort(lengths, found->slow_count, sizeof *lengths, longer_first);
    int64_t shortest_ns = lengths[MOST_LISTED - 1];
    free(lengths);
    return shortest_ns;
}

cJSON *explanation_json(const explanation *found)
{
    cJSON *document = cJSON_CreateObject();
    json_add_milliseconds(document, "from", found->range.from_ns);
    json_add_milliseconds(document, "to", found->range.to_ns);
    json_add_text(document, "span", found->span);
    json_add_integer(document, "count", (int64_t)found->count);
    text words = {0};
    word_explanation(&words, found);
    add_words(document, &words);
    json_add_text(document, "reason", found->reason);
    json_add_loss(document, &found->lost);
    cJSON *causes = json_add_array(document, "causes");
    for (const cause_total *total = found->totals; total < found->totals + found->total_count; total++) {
        cJSON *object = json_add_object(causes, NULL);
        json_add_text(object, "cause", cause_name(total->cause));
        json_add_integer(object, "count", (int64_t)total->count);
        json_add_milliseconds(object, "ms", total->extra_ns);
        json_add_text(object, "function", total->function);
        json_add_text(object, "by", total->by);
        words = (text){0};
        word_cause_total(&words, total);
        add_words(object, &words);
    }
    cJSON *list = json_add_array(document, "slow");
    int64_t shortest_ns = shortest_listed(found);
    size_t listed = 0;
    for (const slow_episode *slow = found->slow;
         slow < found->slow + found->slow_count && listed < MOST_LISTED; slow++) {
        if (range_length(slow->range) < shortest_ns)
            continue;
        add_slow(list, found, slow);
        listed++;
    }
    json_add_integer(document, "omitted", (int64_t)(found->slow_count - listed));
    return document;
}

cJSON *explain_as_json(store *sessions, const session_query *query, const char *span, problem *why)
{
    reader *source = reader_open(sessions, query->id, why);
    time_range range;
    explanation *found = source != NULL && reader_range(source, query->from_ms, query->to_ms, &range, why)
                             ? explain(source, range, span, why)
                             : NULL;
    cJSON *document = found != NULL ? explanation_json(found) : NULL;
    explanation_free(found);
    reader_close(source);
    return document;
}
