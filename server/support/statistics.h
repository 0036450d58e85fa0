/* The statistics of repeated runs. A figure that too few values cannot give is NaN. */
#ifndef SUPPORT_STATISTICS_H
#define SUPPORT_STATISTICS_H

#include <stddef.h>

double statistics_mean(const double *values, size_t count);
/* About the mean, divided by count - 1: the estimate from a sample. */
double statistics_sample_deviation(const double *values, size_t count);
/* Divided by count, as Arm Compute Library prints it. */
double statistics_population_deviation(const double *values, size_t count);
void statistics_sort(double *values, size_t count);
/* The upper middle value, as Arm Compute Library prints it. Sorts `values`. */
double statistics_median(double *values, size_t count);

/* The chance that Student's t with `freedom` degrees of freedom lies further from zero than `t`. */
double student_two_sided_p(double t, double freedom);
/* Its inverse: 2.776 for p = 0.05 and 4 degrees of freedom. */
double student_critical_t(double p, double freedom);

/* Of all pairs of a run from each of two equal sides, `pairs` or fewer go one way with the two-sided chance
 * `p`. Where even none is too likely, `p` is 0. */
typedef struct rank_limit {
    size_t pairs;
    double p;
} rank_limit;

/* The critical value of the Mann-Whitney U whose chance is at most `p`: 2 for five runs a side and 0.05. */
rank_limit mann_whitney_limit(size_t runs, size_t other_runs, double p);
/* The same for the sign test: how few of that many pairs go one way. */
rank_limit sign_test_limit(size_t pairs, double p);

#endif
