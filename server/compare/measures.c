/* A part's table of series against runs. */
#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "compare/comparison.h"
#include "support/array.h"

static int by_name(const void *left, const void *right)
{
    return strcmp(((const measure *)left)->name, ((const measure *)right)->name);
}

measure *find_measure(const part *where, const char *name)
{
    measure **found = tfind(&(measure){.name = (char *)name}, &where->by_name, by_name);
    return found != NULL ? *found : NULL;
}

static void free_measure(void *arg)
{
    measure *series = arg;
    free(series->name);
    free(series->unit);
    free(series->formula);
    free(series);
}

measure *take_measure(const comparison *self, part *where, const hws_series *series, const char *unit)
{
    measure *taken = find_measure(where, series->name);
    if (taken != NULL) {
        /* Arm's formulas differ from one GPU to the next and mean the same; a user's need not. */
        bool redefined =
            strncmp(series->name, "user.", 5) == 0 && strcmp(taken->formula, series->formula) != 0;
        taken->defined_unlike |= redefined || strcmp(taken->unit, unit) != 0;
        return taken;
    }
    size_t runs = self->first_run[SIDES];
    if (!ARRAY_GROW(where->measures, where->count) ||
        (taken = malloc(sizeof *taken + runs * sizeof *taken->values)) == NULL)
        return NULL;
    *taken = (measure){.name = strdup(series->name),
                       .unit = strdup(unit),
                       .formula = strdup(series->formula),
                       .kind = series->kind,
                       .is_detail = series->role != HWS_ROLE_CHOSEN || strchr(series->name, '@') != NULL,
                       .coverage = {1, 1}};
    for (size_t at = 0; at < runs; at++)
        taken->values[at] = NAN;
    if (taken->name == NULL || taken->unit == NULL || taken->formula == NULL ||
        tsearch(taken, &where->by_name, by_name) == NULL) {
        free_measure(taken);
        return NULL;
    }
    return where->measures[where->count++] = taken;
}

void free_part(part *where)
{
    tdestroy(where->by_name, free_measure);
    free(where->measures);
    free(where->scene);
}

static run_values gather(const comparison *self, const measure *series, side which, double *values)
{
    size_t count = 0;
    for (size_t at = self->first_run[which]; at < self->first_run[which + 1]; at++)
        if (!isnan(series->values[at]))
            values[count++] = series->values[at];
    return (run_values){values, count, series->step};
}

size_t measured_runs(const comparison *self, const measure *series, side which)
{
    double values[COMPARE_MAX_RUNS];
    return gather(self, series, which, values).count;
}

bool is_comparable(const comparison *self, const measure *series)
{
    return !series->defined_unlike && measured_runs(self, series, BASE) > 0 &&
           measured_runs(self, series, NEW) > 0;
}

change change_of(const comparison *self, const measure *series, size_t family)
{
    double values[SIDES][COMPARE_MAX_RUNS];
    return change_estimate(gather(self, series, BASE, values[BASE]), gather(self, series, NEW, values[NEW]),
                           family);
}
