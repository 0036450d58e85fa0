/* Named figures that have a value in each run, and their statistics. */
#ifndef STAT_FIGURES_H
#define STAT_FIGURES_H

#include "support/json.h"

typedef struct figure {
    char *name;
    cJSON *entry; /* {name, unit, values, ...}, in the list. */
    cJSON *values;
    size_t runs; /* How many values it has. */
    /* For events: their number and their length in the present run. */
    int64_t count;
    int64_t total_ns;
} figure;

/* Start from {list}, a JSON array that outlasts it. */
typedef struct figures {
    cJSON *list;
    void *by_name;
    figure **all; /* In the list's order. */
    size_t count;
} figures;

bool figures_has(const figures *set, const char *name);
/* The figure so named. A new one is added to the list, with `runs` 0. NULL when memory runs out. */
figure *figures_find(figures *set, const char *name, const char *unit);
/* Gives the array to which to add the figure's value for `run`, after a null for each run that it missed. */
cJSON *figure_values(figure *one, size_t run);
/* Adds mean, stddev, min, median, max and outliers to each entry, from its values that are not null. Drops an
 * entry that got no value, and frees all but the list. */
void figures_finish(figures *set, size_t runs);

#endif
