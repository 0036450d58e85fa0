/* Adding a stream: a series for each column, then each needed formula for each part that has its inputs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/sampling/ring.h"
#include "core/sampling/sampler.h"
#include "core/series/set.h"

typedef char series_name[HWS_NAME_SIZE];

static bool name_series(series_name name, const char *counter, const char *part)
{
    bool whole = part == NULL || *part == '\0';
    return snprintf(name, HWS_NAME_SIZE, "%s%s%s", counter, whole ? "" : "@", whole ? "" : part) <
           HWS_NAME_SIZE;
}

static hws_series describe(const hws_counter *counter, const char *name, hws_role role, int32_t stream)
{
    return (hws_series){.name = name,
                        .kind = counter->kind,
                        .role = role,
                        .unit = counter->unit,
                        .group = counter->group,
                        .description = counter->description,
                        .scale = 1,
                        .stream = stream,
                        .column = HWS_NONE,
                        .enabled = HWS_NONE,
                        .running = HWS_NONE,
                        .traits = counter->traits};
}

static hws_status add_column(hws_sampler *sampler, const hws_column *column, int32_t index, hws_error *error)
{
    static const hws_counter time = {.kind = HWS_COUNT, .unit = "ns"};
    series_name name;
    if (!name_series(name, column->counter, column->part))
        return hws_fail(error, HWS_ERR_INVALID, "the name of the series %s is too long", name);
    hws_series series;
    if (column->is_time) {
        series = describe(&time, name, HWS_ROLE_INTERNAL, sampler->ring_count);
    } else if (column->unlisted != NULL) {
        series = describe(column->unlisted, name, HWS_ROLE_CHOSEN, sampler->ring_count);
    } else {
        hws_choice *choice;
        hws_status status = hws_select_input(&sampler->selection, column->counter, &choice, error);
        if (status != HWS_OK)
            return status;
        series = describe(&choice->kept.counter, name, choice->chosen ? HWS_ROLE_CHOSEN : HWS_ROLE_INPUT,
                          sampler->ring_count);
    }
    series.column = index;
    series.scale = column->scale != 0 ? column->scale : 1;
    if (column->enabled != 0) {
        int32_t first = hws_series_set_count(sampler->series) - index;
        series.enabled = first + (int32_t)column->enabled - 1;
        series.running = first + (int32_t)column->running - 1;
    }
    return hws_series_set_add(sampler->series, &series, error);
}

static hws_status add_formula(hws_sampler *sampler, const hws_choice *choice, const char *part,
                              hws_error *error)
{
    series_name name;
    if (!name_series(name, choice->kept.counter.name, part) ||
        hws_series_set_find_exact(sampler->series, name) != HWS_NONE)
        return HWS_OK;
    const char *inputs[HWS_MAX_FORMULA_INPUTS];
    for (size_t at = 0; at < choice->input_count; at++) {
        const hws_choice_input *input = &choice->inputs[at];
        const char *inherited = input->choice->has_parts ? part : NULL;
        series_name input_name;
        name_series(input_name, input->choice->kept.counter.name,
                    *input->part != '\0' ? input->part + 1 : inherited);
        int32_t found = hws_series_set_find_exact(sampler->series, input_name);
        if (found == HWS_NONE)
            return HWS_OK;
        inputs[at] = hws_series_set_get(sampler->series, found)->name;
    }
    char *formula = hws_formula_rename(choice->formula, inputs);
    if (formula == NULL)
        return hws_fail_memory(error);
    hws_series series =
        describe(&choice->kept.counter, name, choice->chosen ? HWS_ROLE_CHOSEN : HWS_ROLE_INTERNAL,
                 choice->chosen ? sampler->ring_count : HWS_NONE);
    series.formula = formula;
    hws_status status = hws_series_set_add(sampler->series, &series, error);
    free(formula);
    return status;
}

static hws_status add_formulas(hws_sampler *sampler, const char *part, hws_error *error)
{
    hws_status status = HWS_OK;
    for (size_t at = 0; status == HWS_OK && at < sampler->selection.count; at++) {
        const hws_choice *choice = sampler->selection.choices[at];
        if (choice->needed && choice->formula != NULL && (part == NULL || choice->has_parts))
            status = add_formula(sampler, choice, part, error);
    }
    return status;
}

static hws_status add_series(hws_sampler *sampler, const hws_stream_plan *plan, hws_error *error)
{
    hws_status status = HWS_OK;
    for (uint32_t at = 0; status == HWS_OK && at < plan->width; at++)
        status = add_column(sampler, &plan->columns[at], (int32_t)at, error);
    if (status == HWS_OK)
        status = add_formulas(sampler, NULL, error);
    const char *done = "";
    for (uint32_t at = 0; status == HWS_OK && at < plan->width; at++) {
        const char *part = plan->columns[at].part;
        if (part != NULL && strcmp(part, done) != 0) {
            status = add_formulas(sampler, part, error);
            done = part;
        }
    }
    return status;
}

static hws_status add_ring(hws_sampler *sampler, hws_ring *ring, const hws_stream_plan *plan,
                           hws_error *error)
{
    if (sampler->ring_count == HWS_MAX_STREAMS)
        return hws_fail(error, HWS_ERR_LIMIT, "there are more than %d streams", HWS_MAX_STREAMS);
    if (!HWS_GROW(sampler->rings, sampler->ring_count))
        return hws_fail_memory(error);
    int32_t before = hws_series_set_count(sampler->series);
    hws_status status = add_series(sampler, plan, error);
    if (status != HWS_OK) {
        hws_series_set_truncate(sampler->series, before);
        return status;
    }
    sampler->rings[sampler->ring_count++] = ring;
    return HWS_OK;
}

hws_status hws_add_stream(hws_output *output, const hws_stream_plan *plan, hws_ring **out, hws_error *error)
{
    hws_sampler *sampler = output->sampler;
    if (plan->width == 0)
        return hws_fail(error, HWS_ERR_INVALID, "a stream needs a column");
    bool is_regular = plan->shortest_ns == 0;
    int64_t period_ns = !is_regular            ? plan->shortest_ns
                        : plan->period_ns != 0 ? plan->period_ns
                                               : sampler->options.interval_ns;
    hws_ring *ring = hws_ring_new(&(hws_stream){
        .source = output->source->name, .label = plan->label, .width = plan->width, .period_ns = period_ns});
    if (ring == NULL)
        return hws_fail_memory(error);
    ring->output = output;
    ring->stream.period_ns = is_regular ? period_ns : 0;
    ring->loses = plan->loses;
    ring->follows_interval = is_regular && period_ns == sampler->options.interval_ns;

    pthread_mutex_lock(&sampler->lock);
    hws_status status = add_ring(sampler, ring, plan, error);
    pthread_mutex_unlock(&sampler->lock);
    if (status == HWS_OK)
        *out = ring;
    else
        hws_ring_free(ring);
    return status;
}
