#include "core/catalog/selection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/array.h"
#include "core/catalog/names.h"

enum { MAX_LEVELS = 16 };

static void free_choice(hws_choice *choice)
{
    hws_formula_free(choice->formula);
    free(choice->inputs);
    free(choice->kept.strings);
    free(choice);
}

void hws_selection_free(hws_selection *selection)
{
    for (size_t at = 0; at < selection->count; at++)
        free_choice(selection->choices[at]);
    free(selection->choices);
    free(selection->parts);
    hws_definitions_free(&selection->defined);
    hws_memo_free(&selection->memo);
}

hws_choice *hws_selection_find(const hws_selection *selection, const char *name)
{
    for (size_t at = 0; at < selection->count; at++)
        if (hws_names_equal(selection->choices[at]->kept.counter.name, name))
            return selection->choices[at];
    return NULL;
}

static hws_status resolve(hws_selection *selection, const char *domain, const char *name, unsigned level,
                          hws_choice **out, hws_error *error);

static hws_status resolve_inputs(hws_selection *selection, hws_choice *choice, unsigned level,
                                 hws_error *error)
{
    const hws_counter *counter = &choice->kept.counter;
    if (level > MAX_LEVELS)
        return hws_fail(error, HWS_ERR_LIMIT, "the formula of %s lies under more than %d levels of formulas",
                        counter->name, MAX_LEVELS);
    hws_status status = hws_formula_parse(counter->formula, &choice->formula, error);
    if (status != HWS_OK)
        return status;
    size_t count = hws_formula_input_count(choice->formula);
    if ((choice->inputs = calloc(count + 1, sizeof *choice->inputs)) == NULL)
        return hws_fail_memory(error);
    hws_growth growths[HWS_MAX_FORMULA_INPUTS];
    char domain[HWS_NAME_SIZE];
    snprintf(domain, sizeof domain, "%.*s", (int)strcspn(counter->name, "."), counter->name);
    for (; choice->input_count < count; choice->input_count++) {
        hws_choice_input *input = &choice->inputs[choice->input_count];
        const char *name = hws_formula_input(choice->formula, choice->input_count);
        input->part = name + strcspn(name, "@");
        status = resolve(selection, domain, name, level + 1, &input->choice, error);
        if (status != HWS_OK)
            return status;
        choice->has_parts |= input->choice->has_parts && *input->part == '\0';
        choice->lacks_input |= input->choice->kept.counter.status != HWS_OK || input->choice->lacks_input;
        growths[choice->input_count] = input->choice->growth;
    }
    choice->growth = hws_growth_of_formula(choice->formula, growths);
    /* An input that cannot be had was not looked into, and is the better reason to give. */
    return choice->lacks_input ? HWS_OK : hws_growth_check(choice->growth, counter->name, error);
}

static hws_status admit(hws_selection *selection, const hws_counter *counter, const hws_source *source,
                        unsigned level, hws_choice **out, hws_error *error)
{
    if ((*out = hws_selection_find(selection, counter->name)) != NULL)
        return HWS_OK;
    hws_choice *choice = calloc(1, sizeof *choice);
    if (choice == NULL)
        return hws_fail_memory(error);
    hws_status status = hws_keep_counter(&choice->kept, counter, source) ? HWS_OK : hws_fail_memory(error);
    choice->has_parts = counter->kind != HWS_DERIVED;
    choice->growth = hws_growth_of_stored(counter->kind, counter->traits);
    if (status == HWS_OK && counter->kind == HWS_DERIVED && counter->status == HWS_OK)
        status = resolve_inputs(selection, choice, level, error);
    if (status == HWS_OK && selection->count >= HWS_MAX_COUNTERS) {
        status = hws_fail(error, HWS_ERR_LIMIT, "more than %d counters are chosen", HWS_MAX_COUNTERS);
        hws_set_remedy(error, "choose fewer");
    }
    if (status == HWS_OK && !HWS_GROW(selection->choices, selection->count))
        status = hws_fail_memory(error);
    if (status != HWS_OK) {
        free_choice(choice);
        return status;
    }
    *out = selection->choices[selection->count++] = choice;
    return HWS_OK;
}

static hws_status define(hws_selection *selection, hws_definition *definition, unsigned level,
                         hws_choice **out, hws_error *error)
{
    hws_counter counter = {.name = definition->name,
                           .kind = HWS_DERIVED,
                           .group = "Your formulas",
                           .formula = definition->formula};
    definition->is_open = true;
    hws_status status = admit(selection, &counter, NULL, level, out, error);
    definition->is_open = false;
    return status;
}

static hws_status resolve_exactly(hws_selection *selection, const char *name, unsigned level,
                                  hws_choice **out, hws_error *error)
{
    if ((*out = hws_selection_find(selection, name)) != NULL)
        return HWS_OK;
    hws_definition *definition = hws_definitions_find(&selection->defined, name);
    if (definition != NULL)
        return definition->is_open ? HWS_ERR_UNKNOWN_COUNTER
                                   : define(selection, definition, level, out, error);
    const hws_kept_counter *known = hws_memo_find(&selection->memo, name);
    if (known != NULL)
        return admit(selection, &known->counter, known->source, level, out, error);
    hws_kept_counter found;
    hws_status status = hws_look_up(selection->context, selection->target, name, &found, error);
    if (status == HWS_OK && found.source->probes_once_a_query)
        hws_memo_fill(&selection->memo, found.source, selection->context, selection->target);
    if (status == HWS_OK)
        status = admit(selection, &found.counter, found.source, level, out, error);
    free(found.strings);
    return status;
}

static hws_status keep_part(hws_selection *selection, const hws_choice *choice, const char *part,
                            hws_error *error)
{
    const char *counter = choice->kept.counter.name;
    if (!HWS_GROW(selection->parts, selection->part_count))
        return hws_fail_memory(error);
    snprintf(selection->parts[selection->part_count++], HWS_NAME_SIZE, "%s%s", counter, part);
    selection->names_threads |= strncasecmp(part, "@tid", 4) == 0;
    selection->cpu_part_count += strncasecmp(part, "@cpu", 4) == 0 || strncasecmp(part, "@cluster", 8) == 0;
    return HWS_OK;
}

static hws_status fail_unknown(const hws_selection *selection, const char *qualified, const char *bare,
                               hws_error *error)
{
    const hws_definition *definition = hws_definitions_find(&selection->defined, qualified);
    if (definition == NULL && (definition = hws_definitions_find(&selection->defined, bare)) == NULL)
        return hws_fail_unknown(selection->context, selection->target, bare, error);
    hws_set_error(error, HWS_ERR_BAD_FORMULA, 0, "the formula of %s leads back to itself", definition->name);
    hws_set_remedy(error, "write one of the formulas in the circle from counters");
    return HWS_ERR_BAD_FORMULA;
}

/* A name is looked for in `domain` first, then as it stands. Its part only turns such parts on. */
static hws_status resolve(hws_selection *selection, const char *domain, const char *name, unsigned level,
                          hws_choice **out, hws_error *error)
{
    int length = (int)strcspn(name, "@");
    const char *part = name + length;

    char qualified[2 * HWS_NAME_SIZE];
    snprintf(qualified, sizeof qualified, "%s.%.*s", domain, length < HWS_NAME_SIZE ? length : HWS_NAME_SIZE,
             name);
    const char *bare = qualified + strlen(domain) + 1;
    hws_error inner = {0};
    hws_status status = HWS_ERR_UNKNOWN_COUNTER;
    if (length < HWS_NAME_SIZE && bare[strcspn(bare, "./")] != '.')
        status = resolve_exactly(selection, qualified, level, out, &inner);
    if (length < HWS_NAME_SIZE && status != HWS_OK && inner.status == HWS_OK)
        status = resolve_exactly(selection, bare, level, out, &inner);
    if (status != HWS_OK && inner.status == HWS_OK)
        return fail_unknown(selection, qualified, bare, error);
    if (status != HWS_OK && error != NULL)
        *error = inner;
    return status == HWS_OK && *part != '\0' ? keep_part(selection, *out, part, error) : status;
}

hws_status hws_select_input(hws_selection *selection, const char *name, hws_choice **out, hws_error *error)
{
    return resolve(selection, "user", name, 0, out, error);
}

typedef struct {
    hws_selection *selection;
    bool prefers;
    hws_status status;
    hws_error *error;
} gathering;

static void gather(void *arg, const hws_counter *counter, const hws_source *source)
{
    gathering *g = arg;
    hws_choice *choice;
    if (g->status == HWS_OK &&
        (g->status = admit(g->selection, counter, source, 0, &choice, g->error)) == HWS_OK) {
        choice->chosen = true;
        choice->preferred |= g->prefers;
    }
}

typedef struct {
    const uint32_t *ids;
    size_t count;
    char (*names)[HWS_NAME_SIZE];
} id_search;

static void match_ids(void *arg, const hws_counter *counter, const hws_source *source)
{
    const id_search *search = arg;
    for (size_t at = 0; at < search->count; at++) {
        char *best = search->names[at];
        if (hws_name_has_id(counter->name, search->ids[at]) &&
            (*best == '\0' || hws_bare_name_rank(counter->name) < hws_bare_name_rank(best)))
            snprintf(best, HWS_NAME_SIZE, "%s", counter->name);
    }
}

hws_status hws_select_ids(hws_selection *selection, const uint32_t *ids, size_t count, hws_error *error)
{
    if (count == 0)
        return HWS_OK;
    id_search search = {ids, count, calloc(count, HWS_NAME_SIZE)};
    if (search.names == NULL)
        return hws_fail_memory(error);
    hws_visit_served(selection->context, selection->target, NULL, match_ids, &search);
    hws_status status = HWS_OK;
    for (size_t at = 0; status == HWS_OK && at < count; at++) {
        hws_choice *choice = NULL;
        status = *search.names[at] != '\0'
                     ? hws_select_input(selection, search.names[at], &choice, error)
                     : hws_fail(error, HWS_ERR_UNKNOWN_COUNTER, "there is no counter with the id 0x%08x",
                                (unsigned)ids[at]);
        if (status == HWS_OK && choice != NULL)
            choice->chosen = choice->required = true;
    }
    free(search.names);
    return status;
}

typedef hws_status (*item_visitor)(hws_selection *selection, const char *item, hws_error *error);

static hws_status visit_items(hws_selection *selection, const char *list, item_visitor visit,
                              hws_error *error)
{
    char item[HWS_NAME_SIZE + HWS_MAX_FORMULA_LENGTH];
    hws_status status = HWS_OK;
    for (size_t count = 1; status == HWS_OK && hws_next_list_item(&list, item, sizeof item) > 0; count++) {
        if (count > HWS_MAX_COUNTERS)
            return hws_fail(error, HWS_ERR_LIMIT, "the list has more than %d counters", HWS_MAX_COUNTERS);
        /* perf's {a,b} is a list: the sources do their own grouping. */
        char *brace = strpbrk(item + 1, "{}");
        bool is_group = item[0] == '{' && brace != NULL && strcmp(brace, "}") == 0 && brace > item + 1;
        if (is_group)
            *brace = '\0';
        status = is_group ? visit_items(selection, item + 1, visit, error) : visit(selection, item, error);
    }
    return status;
}

static hws_status note_definition(hws_selection *selection, const char *item, hws_error *error)
{
    hws_definition *noted;
    return hws_defined_name_length(item) > 0 ? hws_definitions_add(&selection->defined, item, &noted, error)
                                             : HWS_OK;
}

static hws_status select_item(hws_selection *selection, const char *item, hws_error *error)
{
    const char *preset = hws_preset_named(item);
    if (preset != NULL) {
        gathering g = {.selection = selection, .prefers = strcmp(preset, "overview") != 0, .error = error};
        hws_visit_served(selection->context, selection->target, preset, gather, &g);
        return g.status;
    }
    hws_choice *choice = NULL;
    hws_definition *definition;
    hws_status status;
    if (hws_defined_name_length(item) == 0)
        status = hws_select_input(selection, item, &choice, error);
    else if ((status = hws_definitions_add(&selection->defined, item, &definition, error)) == HWS_OK)
        status = define(selection, definition, 0, &choice, error);
    if (status == HWS_OK && choice != NULL)
        choice->chosen = choice->required = true;
    return status;
}

/* All formulas are known before any is looked into, so that they may use each other in any order. */
hws_status hws_select_list(hws_selection *selection, const char *list, hws_error *error)
{
    hws_status status = visit_items(selection, list, note_definition, error);
    return status == HWS_OK ? visit_items(selection, list, select_item, error) : status;
}
