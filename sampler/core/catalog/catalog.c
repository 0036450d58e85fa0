#include "core/catalog/catalog.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/catalog/names.h"
#include "core/own_strings.h"

static const hws_target default_target = {0};
static const hws_preset overview = {"overview", "The main figures of every source that works here."};

bool hws_query_wants(const hws_query *query, const char *name, const char *presets)
{
    if (query->name != NULL)
        return hws_name_matches(name, query->name);
    return query->preset == NULL || hws_has_word(presets, query->preset);
}

bool hws_query_concerns(const hws_query *query, const char *domain)
{
    const char *asked = query->name != NULL ? query->name : query->preset;
    if (asked == NULL || asked[strcspn(asked, "./")] != '.')
        return true;
    while (*domain != '\0' && hws_fold(*asked) == *domain) {
        asked++;
        domain++;
    }
    return *domain == '\0' && *asked == '.';
}

void hws_offer(const hws_query *query, const hws_counter *counter)
{
    if (hws_query_wants(query, counter->name, counter->presets))
        query->visit(query->arg, counter);
}

bool hws_keep_counter(hws_kept_counter *kept, const hws_counter *counter, const hws_source *source)
{
    hws_counter copy = *counter;
    char *strings = HWS_OWN_STRINGS(&copy.name, &copy.unit, &copy.group, &copy.description, &copy.formula,
                                    &copy.presets, &copy.reason, &copy.remedy);
    if (strings == NULL)
        return false;
    if (copy.attributes == NULL)
        copy.attribute_count = 0;
    if (copy.attribute_count > HWS_LENGTH(kept->attributes))
        copy.attribute_count = HWS_LENGTH(kept->attributes);
    for (size_t at = 0; at < copy.attribute_count; at++)
        kept->attributes[at] = counter->attributes[at];
    copy.attributes = NULL;
    free(kept->strings);
    kept->counter = copy;
    kept->source = source;
    kept->strings = strings;
    return true;
}

static void visit_kept(const hws_kept_counter *kept, hws_served_visitor visit, void *arg)
{
    hws_counter counter = kept->counter;
    counter.attributes = kept->attributes;
    visit(arg, &counter, kept->source);
}

typedef struct {
    hws_kept_counter *found;
    const hws_source *source;
    bool out_of_memory;
} search;

/* A later answer replaces the first only by being available. */
static void keep_best(void *arg, const hws_counter *counter)
{
    search *s = arg;
    const hws_counter *best = &s->found->counter;
    bool better = s->found->strings == NULL || (best->status != HWS_OK && counter->status == HWS_OK);
    if (better && !hws_keep_counter(s->found, counter, s->source))
        s->out_of_memory = true;
}

static hws_status look_up_in_order(const hws_context *context, const hws_target *target, const char *name,
                                   hws_kept_counter *found, hws_error *error)
{
    *found = (hws_kept_counter){0};
    search s = {.found = found};
    char full_name[HWS_NAME_SIZE] = "";
    hws_query query = {.context = context, .target = target, .name = name, .visit = keep_best, .arg = &s};
    for (const hws_source *const *source = hws_sources; *source != NULL; source++) {
        s.source = *source;
        s.source->list(&query);
        if (found->strings == NULL)
            continue;
        if (found->counter.status == HWS_OK)
            break;
        /* Later sources may serve the same counter, but not one that only shares its bare name. */
        strncpy(full_name, found->counter.name, sizeof full_name - 1);
        query.name = full_name;
    }
    if (found->strings != NULL)
        return HWS_OK;
    return s.out_of_memory ? hws_fail_memory(error) : HWS_ERR_UNKNOWN_COUNTER;
}

/* The registry's order follows hws_bare_name_rank(), except that the target's source has to open first. */
hws_status hws_look_up(const hws_context *context, const hws_target *target, const char *name,
                       hws_kept_counter *found, hws_error *error)
{
    char in_full[HWS_NAME_SIZE];
    name = hws_other_spelling(name, false, in_full) ? in_full : name;
    hws_status status = look_up_in_order(context, target, name, found, error);
    if (status != HWS_OK || strncmp(found->counter.name, "app.", 4) != 0 ||
        hws_names_equal(found->counter.name, name))
        return status;
    char of_system[HWS_NAME_SIZE];
    snprintf(of_system, sizeof of_system, "sys.%s", name);
    hws_kept_counter preferred;
    if (look_up_in_order(context, target, of_system, &preferred, NULL) == HWS_OK) {
        free(found->strings);
        *found = preferred;
    }
    return HWS_OK;
}

typedef struct {
    hws_served_visitor visit;
    void *arg;
    const hws_source *source;
    uint32_t *served; /* The ids of what earlier sources have available. */
    size_t served_count;
    size_t served_before;
    hws_kept_counter *missing; /* Held back, since a later source may have them. */
    size_t missing_count;
    size_t missing_before;
} listing;

static void merge(void *arg, const hws_counter *counter)
{
    listing *l = arg;
    uint32_t id = hws_counter_id(counter->name);
    for (size_t at = 0; at < l->served_before; at++)
        if (l->served[at] == id)
            return;
    for (size_t at = 0; at < l->missing_before; at++) {
        hws_kept_counter *missing = &l->missing[at];
        if (missing->source == NULL || !hws_names_equal(missing->counter.name, counter->name))
            continue;
        if (counter->status != HWS_OK)
            return;
        missing->source = NULL;
    }
    if (counter->status == HWS_OK) {
        if (HWS_GROW(l->served, l->served_count))
            l->served[l->served_count++] = id;
    } else if (HWS_GROW(l->missing, l->missing_count)) {
        l->missing[l->missing_count] = (hws_kept_counter){0};
        if (hws_keep_counter(&l->missing[l->missing_count], counter, l->source)) {
            l->missing_count++;
            return;
        }
    }
    l->visit(l->arg, counter, l->source);
}

void hws_visit_served(const hws_context *context, const hws_target *target, const char *preset,
                      hws_served_visitor visit, void *arg)
{
    listing l = {.visit = visit, .arg = arg};
    hws_query query = {.context = context, .target = target, .preset = preset, .visit = merge, .arg = &l};
    for (const hws_source *const *source = hws_sources; *source != NULL; source++) {
        l.source = *source;
        l.served_before = l.served_count;
        l.missing_before = l.missing_count;
        l.source->list(&query);
    }
    for (size_t at = 0; at < l.missing_count; at++) {
        if (l.missing[at].source != NULL)
            visit_kept(&l.missing[at], visit, arg);
        free(l.missing[at].strings);
    }
    free(l.missing);
    free(l.served);
}

typedef struct {
    hws_counter_visitor visit;
    void *arg;
} users_visitor;

static void forward(void *arg, const hws_counter *counter, const hws_source *source)
{
    const users_visitor *user = arg;
    user->visit(user->arg, counter);
}

void hws_list_counters(const hws_context *context, const hws_target *target, hws_counter_visitor visit,
                       void *arg)
{
    hws_visit_served(context, target != NULL ? target : &default_target, NULL, forward,
                     &(users_visitor){visit, arg});
}

static void visit_presets(const hws_preset *preset, hws_preset_visitor visit, void *arg)
{
    for (; preset != NULL && preset->name != NULL; preset++)
        visit(arg, preset);
}

void hws_list_presets(hws_preset_visitor visit, void *arg)
{
    visit(arg, &overview);
    for (const hws_source *const *source = hws_sources; *source != NULL; source++)
        visit_presets((*source)->presets, visit, arg);
    for (const hws_preset *const *shared = hws_shared_presets; *shared != NULL; shared++)
        visit_presets(*shared, visit, arg);
}

typedef struct {
    const char *input;
    const char *name;
} preset_search;

static void match_preset(void *arg, const hws_preset *preset)
{
    preset_search *s = arg;
    if (s->name == NULL && hws_name_matches(preset->name, s->input))
        s->name = preset->name;
}

const char *hws_preset_named(const char *input)
{
    preset_search s = {.input = input};
    hws_list_presets(match_preset, &s);
    return s.name;
}

static void consider_counter(void *arg, const hws_counter *counter)
{
    hws_suggestions_consider(arg, counter->name);
}

static void consider_preset(void *arg, const hws_preset *preset)
{
    hws_suggestions_consider(arg, preset->name);
}

hws_status hws_fail_unknown(const hws_context *context, const hws_target *target, const char *name,
                            hws_error *error)
{
    hws_suggestions nearest = {.input = name};
    hws_list_counters(context, target, consider_counter, &nearest);
    hws_list_presets(consider_preset, &nearest);
    char suggestion[HWS_TEXT_SIZE];
    hws_suggestions_text(&nearest, suggestion, sizeof suggestion);
    hws_set_error(error, HWS_ERR_UNKNOWN_COUNTER, 0, "there is no counter or preset called \"%.160s\"", name);
    if (strchr(name, ' ') != NULL || strchr(name, ';') != NULL)
        hws_set_remedy(error, "separate names with commas; write a formula as NAME=FORMULA");
    else
        hws_set_remedy(error, "%s`hwscope list` shows them all", suggestion);
    return HWS_ERR_UNKNOWN_COUNTER;
}

hws_status hws_find_counters(const hws_context *context, const hws_target *target, const char *name,
                             hws_counter_visitor visit, void *arg, hws_error *error)
{
    target = target != NULL ? target : &default_target;
    users_visitor user = {visit, arg};
    const char *preset = hws_preset_named(name);
    if (preset != NULL) {
        hws_visit_served(context, target, preset, forward, &user);
        return HWS_OK;
    }
    hws_kept_counter found;
    hws_status status = hws_look_up(context, target, name, &found, error);
    if (status == HWS_OK)
        visit_kept(&found, forward, &user);
    free(found.strings);
    return status == HWS_ERR_UNKNOWN_COUNTER ? hws_fail_unknown(context, target, name, error) : status;
}
