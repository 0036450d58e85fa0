/* How one series differs between two groups of runs: Welch's t interval for the difference of the means. */
#ifndef COMPARE_CHANGE_H
#define COMPARE_CHANGE_H

#include <stddef.h>

/* The chance of any false alarm in a whole comparison. */
#define FALSE_ALARM_RATE 0.05

typedef struct run_values {
    const double *values; /* One for each run that measured the series. */
    size_t count;
    double step; /* What one more counted event adds to a value. 0 if it is not a count. */
} run_values;

typedef enum verdict {
    VERDICT_HIGHER,
    VERDICT_LOWER,
    VERDICT_NO_CLEAR_CHANGE,
    VERDICT_NOISE_UNKNOWN
} verdict;

typedef struct change {
    double base; /* The means. */
    double new;
    double margin; /* Half the width of the interval around new - base. NaN when noise is unknown. */
    /* In percent of the base: the change and the ends of its interval. Infinite for a move away from 0. */
    double percent;
    double low;
    double high;
    verdict verdict;
} change;

/* `family` is the number of series judged together: each gets that share of the rate (Bonferroni). */
change change_estimate(run_values base, run_values new, size_t family);

const char *verdict_name(verdict which);

#endif
