#include "stat/figures.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "support/statistics.h"

/* An outlier has a modified z-score (Iglewicz and Hoaglin) above 3.5. It must also lie 5% from the median,
 * since nearly constant counts would give a high score to the least difference. */
#define OUTLIER_DEVIATIONS (3.5 / 0.6745)
#define OUTLIER_LEAST_SHARE 0.05
enum { OUTLIER_LEAST_RUNS = 5 };

static int by_name(const void *left, const void *right)
{
    return strcmp(((const figure *)left)->name, ((const figure *)right)->name);
}

bool figures_has(const figures *set, const char *name)
{
    return tfind(&(figure){.name = (char *)name}, &set->by_name, by_name) != NULL;
}

figure *figures_find(figures *set, const char *name, const char *unit)
{
    figure **node = tfind(&(figure){.name = (char *)name}, &set->by_name, by_name);
    if (node != NULL)
        return *node;
    figure **all = realloc(set->all, (set->count + 1) * sizeof *all);
    if (all == NULL)
        return NULL;
    set->all = all;
    figure *one = calloc(1, sizeof *one + strlen(name) + 1);
    if (one == NULL)
        return NULL;
    one->name = memcpy(one + 1, name, strlen(name) + 1);
    if (tsearch(one, &set->by_name, by_name) == NULL) {
        free(one);
        return NULL;
    }
    one->entry = json_add_object(set->list, NULL);
    json_add_text(one->entry, "name", name);
    json_add_text(one->entry, "unit", unit);
    one->values = json_add_array(one->entry, "values");
    return all[set->count++] = one;
}

cJSON *figure_values(figure *one, size_t run)
{
    for (; one->runs < run; one->runs++)
        json_add_number(one->values, NULL, NAN);
    one->runs++;
    return one->values;
}

/* Copies the value that equals `wanted`, so that an integer keeps all its digits. */
static void add_as_given(const figure *one, const char *key, double wanted)
{
    const cJSON *value = one->values != NULL ? one->values->child : NULL;
    while (value != NULL && json_number(value, NULL) != wanted)
        value = value->next;
    json_add(one->entry, key, value != NULL ? cJSON_Duplicate(value, false) : cJSON_CreateNull());
}

/* Overwrites `measured`. */
static void add_outliers(const figure *one, double *measured, size_t count, double median)
{
    for (size_t at = 0; at < count; at++)
        measured[at] = fabs(measured[at] - median);
    double limit =
        fmax(OUTLIER_DEVIATIONS * statistics_median(measured, count), OUTLIER_LEAST_SHARE * fabs(median));
    cJSON *outliers = json_add_array(one->entry, "outliers");
    int64_t index = 0;
    const cJSON *value;
    cJSON_ArrayForEach (value, one->values) {
        if (count >= OUTLIER_LEAST_RUNS && fabs(json_number(value, NULL) - median) > limit)
            json_add_integer(outliers, NULL, index);
        index++;
    }
}

static void add_statistics(const figure *one, double *measured)
{
    size_t count = 0;
    const cJSON *value;
    cJSON_ArrayForEach (value, one->values)
        count += measured != NULL && !isnan(measured[count] = json_number(value, NULL));
    json_add_number(one->entry, "mean", statistics_mean(measured, count));
    json_add_number(one->entry, "stddev", statistics_population_deviation(measured, count));
    double median = statistics_median(measured, count);
    add_as_given(one, "min", count > 0 ? measured[0] : NAN);
    add_as_given(one, "median", median);
    add_as_given(one, "max", count > 0 ? measured[count - 1] : NAN);
    add_outliers(one, measured, count, median);
}

void figures_finish(figures *set, size_t runs)
{
    double *measured = calloc(runs + 1, sizeof *measured);
    for (size_t at = 0; at < set->count; at++) {
        figure *one = set->all[at];
        if (one->runs == 0) {
            cJSON_Delete(cJSON_DetachItemViaPointer(set->list, one->entry));
        } else {
            figure_values(one, runs);
            add_statistics(one, measured);
        }
        tdelete(one, &set->by_name, by_name);
        free(one);
    }
    free(measured);
    free(set->all);
}
