#include "core/catalog/selection.h"

#include <ctype.h>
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
    free(selection->cpu_parts);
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
        return hws_fail(error, HWS_ERR_BAD_FORMULA, "the formula of %s leads back to itself", counter->name);
    hws_status status = hws_formula_parse(counter->formula, &choice->formula, error);
    if (status != HWS_OK)
        return status;
    size_t count = hws_formula_input_count(choice->formula);
    if ((choice->inputs = calloc(count + 1, sizeof *choice->inputs)) == NULL)
        return hws_fail_memory(error);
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
    }
    return HWS_OK;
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

static hws_status resolve_exactly(hws_selection *selection, const char *name, unsigned level,
                                  hws_choice **out, hws_error *error)
{
    if ((*out = hws_selection_find(selection, name)) != NULL)
        return HWS_OK;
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
    if (!HWS_GROW(selection->cpu_parts, selection->cpu_part_count))
        return hws_fail_memory(error);
    snprintf(selection->cpu_parts[selection->cpu_part_count++], HWS_NAME_SIZE, "%s%s",
             choice->kept.counter.name, part);
    return HWS_OK;
}

/* A name is looked for in `domain` first, then as it stands. Its part only turns such parts on. */
static hws_status resolve(hws_selection *selection, const char *domain, const char *name, unsigned level,
                          hws_choice **out, hws_error *error)
{
    int length = (int)strcspn(name, "@");
    const char *part = name + length;
    bool names_cpus = strncasecmp(part, "@cpu", 4) == 0 || strncasecmp(part, "@cluster", 8) == 0;
    bool names_thread = strncasecmp(part, "@tid", 4) == 0;
    selection->names_threads |= names_thread;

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
        return hws_fail_unknown(selection->context, selection->target, bare, error);
    if (status != HWS_OK && error != NULL)
        *error = inner;
    /* CPU events have no other parts, so a mistyped one is refused like a CPU that is not there. */
    if (status == HWS_OK && *part != '\0' && !names_thread)
        names_cpus |= strncmp((*out)->kept.counter.name, "cpu.", 4) == 0;
    return status == HWS_OK && names_cpus ? keep_part(selection, *out, part, error) : status;
}

hws_status hws_select_input(hws_selection *selection, const char *name, hws_choice **out, hws_error *error)
{
    return resolve(selection, "user", name, 0, out, error);
}

typedef struct {
    hws_selection *selection;
    const uint32_t *ids; /* NULL takes every counter visited. */
    size_t id_count;
    bool prefers;
    hws_status status;
    hws_error *error;
} gathering;

static void gather(void *arg, const hws_counter *counter, const hws_source *source)
{
    gathering *g = arg;
    bool by_id = false;
    for (size_t at = 0; at < g->id_count; at++)
        by_id |= g->ids[at] == hws_counter_id(counter->name);
    if (g->status != HWS_OK || (g->ids != NULL && !by_id))
        return;
    hws_choice *choice;
    g->status = admit(g->selection, counter, source, 0, &choice, g->error);
    if (g->status == HWS_OK) {
        choice->chosen = true;
        choice->required |= by_id;
        choice->preferred |= g->prefers;
    }
}

hws_status hws_select_ids(hws_selection *selection, const uint32_t *ids, size_t count, hws_error *error)
{
    gathering g = {.selection = selection, .ids = ids, .id_count = count, .error = error};
    if (count > 0)
        hws_visit_served(selection->context, selection->target, NULL, gather, &g);
    for (size_t at = 0; g.status == HWS_OK && at < count; at++) {
        bool found = false;
        for (size_t choice = 0; choice < selection->count; choice++)
            found |= hws_counter_id(selection->choices[choice]->kept.counter.name) == ids[at];
        if (!found)
            return hws_fail(error, HWS_ERR_UNKNOWN_COUNTER, "there is no counter with the id 0x%08x",
                            (unsigned)ids[at]);
    }
    return g.status;
}

static hws_status define(hws_selection *selection, const char *item, hws_choice **out, hws_error *error)
{
    int length = (int)hws_defined_name_length(item);
    const char *formula = item + length + 1;
    while (length > 0 && isspace((unsigned char)item[length - 1]))
        length--;
    int skipped = strncasecmp(item, "user.", 5) == 0 ? 5 : 0;
    bool valid = length - skipped <= 64 && isalpha((unsigned char)item[skipped]);
    for (int at = skipped; valid && at < length; at++)
        valid = isalnum((unsigned char)item[at]) || hws_fold(item[at]) == '_';
    if (!valid) {
        hws_set_error(error, HWS_ERR_BAD_FORMULA, 0, "\"%.*s\" cannot name a formula",
                      length < 80 ? length : 80, item);
        hws_set_remedy(error, "begin with a letter, and use at most 64 letters, digits, \"_\" and \"-\"");
        return HWS_ERR_BAD_FORMULA;
    }
    char name[HWS_NAME_SIZE];
    snprintf(name, sizeof name, "user.%.*s", length - skipped, item + skipped);
    formula += strspn(formula, " \t");
    const hws_choice *earlier = hws_selection_find(selection, name);
    if (earlier != NULL && strcmp(earlier->kept.counter.formula, formula) != 0) {
        hws_set_error(error, HWS_ERR_BAD_FORMULA, 0, "%s is defined twice", name);
        hws_set_remedy(error, "give each formula its own name");
        return HWS_ERR_BAD_FORMULA;
    }
    hws_counter counter = {.name = name, .kind = HWS_DERIVED, .group = "Your formulas", .formula = formula};
    return admit(selection, &counter, NULL, 0, out, error);
}

static hws_status select_item(hws_selection *selection, char *item, hws_error *error)
{
    /* perf's {a,b} is a list: the sources do their own grouping. */
    char *brace = strpbrk(item + 1, "{}");
    if (item[0] == '{' && brace != NULL && strcmp(brace, "}") == 0 && brace > item + 1) {
        *brace = '\0';
        return hws_select_list(selection, item + 1, error);
    }
    const char *preset = hws_preset_named(item);
    if (preset != NULL) {
        gathering g = {.selection = selection, .prefers = strcmp(preset, "overview") != 0, .error = error};
        hws_visit_served(selection->context, selection->target, preset, gather, &g);
        return g.status;
    }
    hws_choice *choice = NULL;
    hws_status status = hws_defined_name_length(item) > 0 ? define(selection, item, &choice, error)
                                                          : hws_select_input(selection, item, &choice, error);
    if (status == HWS_OK && choice != NULL)
        choice->chosen = choice->required = true;
    return status;
}

hws_status hws_select_list(hws_selection *selection, const char *list, hws_error *error)
{
    char item[HWS_NAME_SIZE + HWS_MAX_FORMULA_LENGTH];
    hws_status status = HWS_OK;
    for (size_t count = 1; status == HWS_OK && hws_next_list_item(&list, item, sizeof item) > 0; count++)
        status = count <= HWS_MAX_COUNTERS
                     ? select_item(selection, item, error)
                     : hws_fail(error, HWS_ERR_LIMIT, "the list has more than %d counters", HWS_MAX_COUNTERS);
    return status;
}
