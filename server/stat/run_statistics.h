/* The statistics of one figure's runs, as Arm Compute Library prints them. */
#ifndef STAT_RUN_STATISTICS_H
#define STAT_RUN_STATISTICS_H

#include "support/run_table.h"

enum { STAT_MAX_RUNS = 10000 };

/* Over the runs that measured it. With none, every value is NaN. */
typedef struct run_statistics {
    double mean;
    double stddev;
    run_value min;
    run_value median;
    run_value max;
    double coverage;
    double outlier_distance; /* From the median. */
} run_statistics;

run_statistics run_statistics_of(const run_series *series);
bool run_is_outlier(const run_statistics *figures, run_value one);

#endif
