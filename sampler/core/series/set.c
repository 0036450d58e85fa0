#include "core/series/set.h"

#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/catalog/names.h"
#include "core/fail.h"
#include "core/own_strings.h"
#include "hwscope/sampler.h"

/* Formulas that use each other could otherwise cost twice as much with each level. */
enum { MAX_COST = 4096, MAX_LEVELS = 16 };

hws_series_set *hws_series_set_new(void)
{
    hws_series_set *set = calloc(1, sizeof *set);
    for (size_t bucket = 0; set != NULL && bucket < HWS_SERIES_BUCKETS; bucket++)
        set->buckets[bucket] = HWS_NONE;
    return set;
}

static void free_entry(hws_series_entry *entry)
{
    hws_formula_free(entry->formula);
    free(entry->inputs);
    free(entry->leaves);
    free(entry->strings);
    free(entry);
}

void hws_series_set_truncate(hws_series_set *set, int32_t count)
{
    while (set->count > count) {
        hws_series_entry *entry = set->entries[--set->count];
        set->buckets[entry->id % HWS_SERIES_BUCKETS] = entry->next_in_bucket;
        free_entry(entry);
    }
}

void hws_series_set_free(hws_series_set *set)
{
    if (set == NULL)
        return;
    hws_series_set_truncate(set, 0);
    free(set->entries);
    free(set);
}

int32_t hws_series_set_count(const hws_series_set *set)
{
    return set->count;
}

const hws_series *hws_series_set_get(const hws_series_set *set, int32_t index)
{
    return &set->entries[index]->series;
}

const int32_t *hws_series_set_leaves(const hws_series_set *set, int32_t index, size_t *count)
{
    *count = set->entries[index]->leaf_count;
    return set->entries[index]->leaves;
}

bool hws_series_set_quotient(const hws_series_set *set, int32_t index, int32_t *dividend, int32_t *divisor)
{
    const hws_series_entry *entry = set->entries[index];
    const hws_formula *formula = entry->formula;
    if (formula == NULL || formula->step_count != 3 || formula->input_count != 2 ||
        formula->steps[2].operation != HWS_DIVIDE)
        return false;
    *dividend = entry->inputs[0];
    *divisor = entry->inputs[1];
    return true;
}

hws_status hws_series_set_check(const hws_series_set *set, int32_t index, hws_error *error)
{
    return hws_growth_check(set->entries[index]->growth, set->entries[index]->series.name, error);
}

static int32_t better_of(const hws_series_set *set, int32_t found, int32_t other)
{
    return found == HWS_NONE || hws_bare_name_rank(set->entries[other]->series.name) <
                                    hws_bare_name_rank(set->entries[found]->series.name)
               ? other
               : found;
}

int32_t hws_series_set_find_id(const hws_series_set *set, uint32_t id)
{
    int32_t index = set->buckets[id % HWS_SERIES_BUCKETS];
    while (index != HWS_NONE && set->entries[index]->id != id)
        index = set->entries[index]->next_in_bucket;
    if (index != HWS_NONE)
        return index;
    for (int32_t other = 0; other < set->count; other++)
        if (hws_name_has_id(set->entries[other]->series.name, id))
            index = better_of(set, index, other);
    return index;
}

int32_t hws_series_set_find_exact(const hws_series_set *set, const char *name)
{
    int32_t index = set->buckets[hws_counter_id(name) % HWS_SERIES_BUCKETS];
    while (index != HWS_NONE && !hws_names_equal(set->entries[index]->series.name, name))
        index = set->entries[index]->next_in_bucket;
    return index;
}

int32_t hws_series_set_find(const hws_series_set *set, const char *input)
{
    int32_t found = hws_series_set_find_exact(set, input);
    if (found != HWS_NONE)
        return found;
    for (int32_t index = 0; index < set->count; index++)
        if (hws_name_matches(set->entries[index]->series.name, input))
            found = better_of(set, found, index);
    /* A stored session may have a series under its alias. */
    char other[HWS_NAME_SIZE];
    if (found == HWS_NONE &&
        (hws_other_spelling(input, false, other) || hws_other_spelling(input, true, other)))
        found = hws_series_set_find_exact(set, other);
    return found;
}

static bool add_leaf(hws_series_entry *entry, int32_t leaf)
{
    for (size_t at = 0; at < entry->leaf_count; at++)
        if (entry->leaves[at] == leaf)
            return true;
    if (!HWS_GROW(entry->leaves, entry->leaf_count))
        return false;
    entry->leaves[entry->leaf_count++] = leaf;
    return true;
}

static bool is_time_of(const hws_series_set *set, int32_t time, const hws_series *count)
{
    return time >= 0 && time < set->count && set->entries[time]->series.kind == HWS_COUNT &&
           set->entries[time]->series.stream == count->stream;
}

static hws_status link_stored(const hws_series_set *set, hws_series_entry *entry, hws_error *error)
{
    const hws_series *series = &entry->series;
    bool multiplexed = series->enabled != HWS_NONE || series->running != HWS_NONE;
    bool has_times = is_time_of(set, series->enabled, series) && is_time_of(set, series->running, series);
    if ((series->kind != HWS_COUNT && series->kind != HWS_GAUGE) || series->stream < 0 ||
        series->column < 0 || (multiplexed && !has_times))
        return hws_fail(error, HWS_ERR_INVALID, "the series %s is not described properly", series->name);
    entry->cost = 1;
    entry->growth = hws_growth_of_stored(series->kind, series->traits);
    bool added = add_leaf(entry, set->count) &&
                 (!multiplexed || (add_leaf(entry, series->enabled) && add_leaf(entry, series->running)));
    return added ? HWS_OK : hws_fail_memory(error);
}

/* A formula of numbers and `seconds` takes its times from the first column of the stream it was given. */
static bool anchor_constant(const hws_series_set *set, hws_series_entry *entry)
{
    entry->is_constant = true;
    for (int32_t index = 0; index < set->count; index++) {
        const hws_series *other = &set->entries[index]->series;
        if (other->kind != HWS_DERIVED && other->stream == entry->series.stream)
            return add_leaf(entry, index);
    }
    entry->series.stream = HWS_NONE;
    return true;
}

static hws_status link_input(const hws_series_set *set, hws_series_entry *entry, size_t at, hws_error *error)
{
    const char *name = hws_formula_input(entry->formula, at);
    entry->inputs[at] = hws_series_set_find(set, name);
    if (entry->inputs[at] == HWS_NONE)
        return hws_fail(error, HWS_ERR_UNKNOWN_COUNTER, "the formula of %s uses %s, which was not measured",
                        entry->series.name, name);
    const hws_series_entry *input = set->entries[entry->inputs[at]];
    entry->cost += input->cost;
    entry->depth = input->depth + 1 > entry->depth ? input->depth + 1 : entry->depth;
    if (entry->cost > MAX_COST || entry->depth > MAX_LEVELS)
        return hws_fail(error, HWS_ERR_LIMIT,
                        "the formula of %s has more than %d steps or %d levels of formulas",
                        entry->series.name, MAX_COST, MAX_LEVELS);
    for (size_t leaf = 0; !input->is_constant && leaf < input->leaf_count; leaf++)
        if (!add_leaf(entry, input->leaves[leaf]))
            return hws_fail_memory(error);
    return HWS_OK;
}

/* A formula is an estimate if any input is, and its peak matters if those of all its inputs do. */
static void work_out_traits(const hws_series_set *set, hws_series_entry *entry)
{
    hws_growth inputs[HWS_MAX_FORMULA_INPUTS];
    uint32_t of_any = 0;
    uint32_t of_all = entry->leaf_count > 0 ? HWS_PEAK_MATTERS : 0;
    for (size_t at = 0; at < entry->formula->input_count; at++) {
        const hws_series_entry *input = set->entries[entry->inputs[at]];
        inputs[at] = input->growth;
        of_any |= input->series.traits & HWS_ESTIMATED;
        of_all &= input->is_constant ? of_all : input->series.traits;
    }
    entry->growth = hws_growth_of_formula(entry->formula, inputs);
    entry->series.traits &= ~(uint32_t)(HWS_GROWS | HWS_NO_RATE);
    entry->series.traits |=
        of_any | (entry->growth.power == 0 ? of_all : 0) | hws_growth_traits(entry->growth);
}

static hws_status link_formula(const hws_series_set *set, hws_series_entry *entry, hws_error *error)
{
    hws_series *series = &entry->series;
    series->column = series->enabled = series->running = HWS_NONE;
    hws_status status = hws_formula_parse(series->formula, &entry->formula, error);
    if (status != HWS_OK)
        return status;
    size_t count = hws_formula_input_count(entry->formula);
    entry->inputs = calloc(count + 1, sizeof *entry->inputs);
    if (entry->inputs == NULL)
        return hws_fail_memory(error);
    entry->cost = entry->formula->step_count;
    for (size_t at = 0; at < count; at++)
        if ((status = link_input(set, entry, at, error)) != HWS_OK)
            return status;
    work_out_traits(set, entry);

    if (entry->leaf_count == 0)
        return anchor_constant(set, entry) ? HWS_OK : hws_fail_memory(error);
    series->stream = set->entries[entry->leaves[0]]->series.stream;
    for (size_t leaf = 1; leaf < entry->leaf_count; leaf++)
        if (set->entries[entry->leaves[leaf]]->series.stream != series->stream)
            series->stream = HWS_NONE;
    return HWS_OK;
}

hws_status hws_series_set_add(hws_series_set *set, const hws_series *series, hws_error *error)
{
    if (set->count == HWS_MAX_SERIES)
        return hws_fail(error, HWS_ERR_LIMIT, "there are more than %d series", HWS_MAX_SERIES);
    if (hws_series_set_find_exact(set, series->name) != HWS_NONE)
        return hws_fail(error, HWS_ERR_INVALID, "there are two series called %s", series->name);
    hws_series_entry *entry = HWS_GROW(set->entries, set->count) ? calloc(1, sizeof *entry) : NULL;
    if (entry == NULL)
        return hws_fail_memory(error);
    hws_series *copy = &entry->series;
    *copy = *series;
    entry->strings =
        HWS_OWN_STRINGS(&copy->name, &copy->unit, &copy->group, &copy->description, &copy->formula);
    hws_status status;
    if (entry->strings == NULL)
        status = hws_fail_memory(error);
    else
        status = copy->kind == HWS_DERIVED ? link_formula(set, entry, error) : link_stored(set, entry, error);
    if (status != HWS_OK) {
        free_entry(entry);
        return status;
    }
    entry->id = hws_counter_id(copy->name);
    entry->next_in_bucket = set->buckets[entry->id % HWS_SERIES_BUCKETS];
    set->buckets[entry->id % HWS_SERIES_BUCKETS] = set->count;
    set->entries[set->count++] = entry;
    return HWS_OK;
}
