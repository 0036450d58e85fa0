/* How one figure differs between two groups of runs. docs/compare.md gives the method and its reasons. */
#ifndef COMPARE_CHANGE_H
#define COMPARE_CHANGE_H

#include <stdbool.h>
#include <stddef.h>

/* The chance of any false alarm among the series that are judged together. */
#define FALSE_ALARM_RATE 0.05

enum { CHANGE_MAX_RUNS = 200 };

typedef struct run_values {
    const double *values; /* One for each run that measured the series. */
    size_t count;         /* From 1 to CHANGE_MAX_RUNS. */
    double step;          /* What one more counted event adds to a value. 0 if it is not a count. */
} run_values;

typedef enum verdict {
    VERDICT_HIGHER,
    VERDICT_LOWER,
    VERDICT_NO_CLEAR_CHANGE,
    VERDICT_NOISE_UNKNOWN,
    VERDICT_CANNOT_TELL /* The values themselves are in doubt. change_estimate() never gives it. */
} verdict;

typedef struct change_side {
    double value; /* The mean of the runs that are not outliers, or the median of all. */
    double variance;
    /* A run outside these is an outlier, and was left out. */
    double least;
    double most;
} change_side;

typedef struct change {
    change_side base;
    change_side new;
    bool by_rank; /* The values are medians. */
    /* Of pairs: whether the ratio of each was judged, and the values are geometric means; and the range of
     * the ratios' logarithms, or of the differences, outside which a pair is an outlier. */
    bool by_ratio;
    double least_pair;
    double most_pair;
    /* The interval around new - base. NaN when noise is unknown. */
    double low;
    double high;
    verdict verdict;
} change;

/* `family` is the number of series judged together: each gets that share of the rate (Bonferroni). */
change change_estimate(run_values base, run_values new, size_t family);

/* The same for runs that were made in pairs, so that what drifts cancels. Both sides have as many. */
change change_estimate_paired(run_values base, run_values new, size_t family);
bool change_leaves_out_pair(const change *found, double base, double new);

/* The plain means and variances of all runs, with no interval. */
change change_of_means(run_values base, run_values new);

static inline double change_difference(const change *found)
{
    return found->new.value - found->base.value;
}

static inline bool change_is_clear(const change *found)
{
    return found->verdict == VERDICT_HIGHER || found->verdict == VERDICT_LOWER;
}

/* A difference in percent of the base. Infinite for a move away from 0. */
double change_percent(const change *found, double difference);

/* How many runs a side, from `least` up, would show a change of `size` four times in five at the same noise.
 * 0 if CHANGE_MAX_RUNS would not. */
size_t change_runs_needed(const change *found, double size, size_t family, size_t least);

const char *verdict_name(verdict which);

#endif
