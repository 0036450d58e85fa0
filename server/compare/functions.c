#include "compare/functions.h"

#include <stdlib.h>
#include <string.h>

#include "query/profile/profile.h"

/* Of a side's sampled time. */
#define LEAST_SHOWN_SHARE 0.01
#define MOST_LOST_SHARE 0.01

/* By name alone, since two builds of a program often have different file names. */
static bool add_function(struct comparison *self, size_t run, const profile_function *one, const char *unit,
                         double scale)
{
    compared_series *row = run_table_find(&self->functions.series, one->name);
    if (row == NULL) {
        row = run_table_add(&self->functions.series, one->name, unit, sizeof *row);
        if (row == NULL || (row->module = strdup(one->module)) == NULL)
            return false;
    }
    double so_far = run_series_get(&row->runs, run).value;
    double value = (isnan(so_far) ? 0 : so_far) + (double)one->total * scale;
    return run_series_set(&row->runs, run, (run_value){.value = value, .coverage = 1});
}

bool measure_functions(struct comparison *self, size_t run, const reduction *reducing)
{
    compared_run *own = &self->runs[run];
    const cover *over = reducing->over;
    profile *found = profile_of(reducing->session, &(profile_query){over->items, over->count, PROFILE_CPU});
    bool complete = true;
    if (found != NULL && found->samples > 0) {
        double scale = reduce_total(reducing, 1);
        char unit[HWS_NAME_SIZE + 16];
        snprintf(unit, sizeof unit, "%s%s", found->event != NULL ? found->event : "ns",
                 basis_divisor(self->per));
        own->stacks = (run_stacks){.total = (double)found->total * scale,
                                   .step = (double)found->total * scale / (double)found->samples,
                                   .are_events = found->event != NULL,
                                   .lost_many = (double)found->lost > MOST_LOST_SHARE * (double)found->total};
        if (self->function_unit[0] == '\0')
            snprintf(self->function_unit, sizeof self->function_unit, "%s", unit);
        self->unlike_stacks |= strcmp(self->function_unit, unit) != 0;
        for (size_t at = 0; complete && at < found->function_count; at++)
            complete = add_function(self, run, &found->functions[at], unit, scale);
    }
    profile_free(found);
    return complete;
}

/* A function that a run with stacks never sampled took no time in it. */
static bool settle_function(const struct comparison *self, compared_series *row)
{
    double shares[SIDES] = {0};
    for (size_t run = 0; run < self->first_run[SIDES]; run++) {
        const run_stacks *stacks = &self->runs[run].stacks;
        side_id side = side_of(self, run);
        if (stacks->total == 0)
            continue;
        if (isnan(run_series_get(&row->runs, run).value) &&
            !run_series_set(&row->runs, run, run_value_exactly(0)))
            return false;
        shares[side] += row->runs.values[run].value / stacks->total / (double)run_count(self, side);
        row->step = fmax(row->step, stacks->step);
        row->spoiled[side] |= stacks->lost_many;
    }
    row->is_function = true;
    row->defined_unlike = self->unlike_stacks;
    row->shown = fmax(shares[BASE], shares[NEW]) >= LEAST_SHOWN_SHARE;
    return true;
}

bool settle_functions(struct comparison *self)
{
    for (size_t run = 0; run < self->first_run[SIDES]; run++)
        self->functions.runs_with_it[side_of(self, run)] += self->runs[run].stacks.total > 0;
    for (size_t at = 0; at < self->functions.series.count; at++)
        if (!settle_function(self, self->functions.series.rows[at]))
            return false;
    return true;
}
