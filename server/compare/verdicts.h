/* Gives each series its one verdict, which the table shows and the gate rests on. */
#ifndef COMPARE_VERDICTS_H
#define COMPARE_VERDICTS_H

#include "compare/comparison.h"

/* Also sets each part's rows. */
void judge_series(struct comparison *self);

/* The value of a series that is a statistic over the side's runs. */
double statistic_over_runs(const struct comparison *self, const compared_series *series, side_id which);
/* The mean over the side's runs of how much less (-1) or more (1) cut samples could make the value. */
double cut_margin(const struct comparison *self, const compared_series *series, side_id which, int direction);

#endif
