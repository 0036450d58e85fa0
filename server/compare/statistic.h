/* A statistic of one run's samples or spans, as in "p99(frame.time)" or "max(span:infer)". */
#ifndef COMPARE_STATISTIC_H
#define COMPARE_STATISTIC_H

#include "compare/reduction.h"

typedef struct statistic {
    char function[8]; /* "min", "max", "mean" or "p99". */
    double percent;   /* Its rank: 0 for min, 100 for max, NaN for the mean. */
    bool is_of_spans;
    char of[HWS_NAME_SIZE]; /* A series or a span's name, as typed. */
} statistic;

/* False if it is not of that form. */
bool statistic_parse(const char *typed, statistic *out);

/* By nearest rank, as in the summary; NaN for `percent` is the mean. Reorders the values. */
double statistic_of_values(double percent, double *values, size_t count);
/* Over the samples that touch the cover, as they are drawn: a count's are rates. */
run_value statistic_of_series(const statistic *self, const reduction *reducing, int32_t series);
/* Over the whole lengths, in ns, of the spans that start in the cover. */
run_value statistic_of_spans(const statistic *self, const stretch_list *spans, const cover *over);

#endif
