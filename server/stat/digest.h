/* The statistics of one figure's runs, as Arm Compute Library prints them. */
#ifndef STAT_DIGEST_H
#define STAT_DIGEST_H

#include "support/run_table.h"

enum { STAT_MAX_RUNS = 10000 };

/* Over the runs that measured it. With none, every value is NaN. */
typedef struct digest {
    double mean;
    double stddev;
    run_value min;
    run_value median;
    run_value max;
    double coverage;
    double outlier_distance; /* From the median. */
} digest;

digest digest_of(const run_series *series);
bool digest_is_outlier(const digest *figures, run_value one);

#endif
