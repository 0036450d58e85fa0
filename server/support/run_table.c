#include "support/run_table.h"

#include <search.h>
#include <string.h>

#include "support/array.h"

run_value run_value_of(const hws_series *series, hws_reading reading, hws_sum sum)
{
    double value = hws_series_has_total(series) ? reading.total : reading.value;
    if (!isfinite(value))
        return RUN_NOT_MEASURED;
    return (run_value){
        .value = value, .exact = reading.exact, .integer = sum.total, .coverage = reading.coverage};
}

run_value run_value_exactly(int64_t integer)
{
    return (run_value){.value = (double)integer, .exact = true, .integer = integer, .coverage = 1};
}

int64_t hole_before(hole_search *search, const hws_series *series, const int64_t *row)
{
    if (row[HWS_ROW_HEAD + series->column] == HWS_NOT_MEASURED)
        return 0;
    int64_t hole_ns = search->has_begun ? row[HWS_ROW_START] - search->until_ns : 0;
    *search = (hole_search){true, row[HWS_ROW_END]};
    return hole_ns;
}

run_value run_series_get(const run_series *series, size_t run)
{
    return run < series->runs ? series->values[run] : RUN_NOT_MEASURED;
}

bool run_series_set(run_series *series, size_t run, run_value value)
{
    while (series->runs <= run) {
        if (!ARRAY_GROW(series->values, series->runs))
            return false;
        series->values[series->runs++] = RUN_NOT_MEASURED;
    }
    series->values[run] = value;
    return true;
}

size_t run_series_measured(const run_series *series, size_t first, size_t end, double *values)
{
    size_t count = 0;
    for (size_t run = first; run < end && run < series->runs; run++)
        if (!isnan(series->values[run].value))
            values[count++] = series->values[run].value;
    return count;
}

double run_series_coverage(const run_series *series, size_t first, size_t end)
{
    double least = NAN;
    for (size_t run = first; run < end; run++)
        least = fmin(least, run_series_get(series, run).coverage);
    return least;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const run_series *)left)->name, ((const run_series *)right)->name);
}

void *run_table_find(const run_table *table, const char *name)
{
    void **found = tfind(&(run_series){.name = (char *)name}, &table->by_name, by_name);
    return found != NULL ? *found : NULL;
}

static void free_row(void *row)
{
    run_series *series = row;
    free(series->name);
    free(series->unit);
    free(series->values);
    free(series);
}

void *run_table_add(run_table *table, const char *name, const char *unit, size_t size)
{
    run_series *added = ARRAY_GROW(table->rows, table->count) ? calloc(1, size) : NULL;
    if (added == NULL)
        return NULL;
    *added = (run_series){.name = strdup(name), .unit = strdup(unit)};
    if (added->name == NULL || added->unit == NULL || tsearch(added, &table->by_name, by_name) == NULL) {
        free_row(added);
        return NULL;
    }
    return table->rows[table->count++] = added;
}

void run_table_free(run_table *table, void (*free_rest)(void *row))
{
    for (size_t at = 0; free_rest != NULL && at < table->count; at++)
        free_rest(table->rows[at]);
    tdestroy(table->by_name, free_row);
    free(table->rows);
    *table = (run_table){0};
}
