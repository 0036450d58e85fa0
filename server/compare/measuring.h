/* Reduces each run to one value for each series and part. */
#ifndef COMPARE_MEASURING_H
#define COMPARE_MEASURING_H

#include "compare/comparison.h"

bool measure_runs(struct comparison *self, store *sessions, problem *why);

#endif
