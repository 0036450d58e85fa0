/* Named series with a value in each of several runs, as `stat` and `compare` gather them. */
#ifndef SUPPORT_RUN_TABLE_H
#define SUPPORT_RUN_TABLE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hwscope/series.h"

typedef struct run_value {
    double value; /* NaN if the run did not measure it. */
    bool exact;   /* `integer` is the value with all its digits. */
    int64_t integer;
    double coverage;
    /* How much less and more it could be, since samples that are cut by the range's ends are shared out. */
    double below;
    double above;
} run_value;

#define RUN_NOT_MEASURED ((run_value){.value = NAN, .coverage = NAN})

/* A count's total, a gauge's mean, or a formula over the sums. `sum` is the series' own. */
run_value run_value_of(const hws_series *series, hws_reading reading, hws_sum sum);
run_value run_value_exactly(int64_t integer);

/* Follows a count's or gauge's rows for time that it lacks between two values. Start from {0}. */
typedef struct hole_search {
    bool has_begun;
    int64_t until_ns;
} hole_search;

/* How long the hole is that ends where this row starts. 0 if there is none. */
int64_t hole_before(hole_search *search, const hws_series *series, const int64_t *row);

/* The first member of a table's rows. */
typedef struct run_series {
    char *name;
    char *unit;
    run_value *values;
    size_t runs; /* Up to the last one that was set. */
} run_series;

/* Not measured, for a run that was never set. */
run_value run_series_get(const run_series *series, size_t run);
/* False when memory runs out. */
bool run_series_set(run_series *series, size_t run, run_value value);
/* These are for the runs from `first` to before `end`. Copies the values of those that have one, and counts
 * them. */
size_t run_series_measured(const run_series *series, size_t first, size_t end, double *values);
/* Their least. NaN if none has a value. */
double run_series_coverage(const run_series *series, size_t first, size_t end);

/* Start from {0}. */
typedef struct run_table {
    void **rows; /* In the order in which they came. */
    size_t count;
    void *by_name;
} run_table;

void *run_table_find(const run_table *table, const char *name);
/* Adds a zeroed row of `size` bytes that begins with a run_series. NULL when memory runs out. */
void *run_table_add(run_table *table, const char *name, const char *unit, size_t size);
/* `free_rest` is NULL, or frees what a row holds beyond its run_series. */
void run_table_free(run_table *table, void (*free_rest)(void *row));

#endif
