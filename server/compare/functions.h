/* The functions of runs that have stacks, as series: each one's total time in each run. */
#ifndef COMPARE_FUNCTIONS_H
#define COMPARE_FUNCTIONS_H

#include "compare/reduction.h"

/* False when memory runs out. */
bool measure_functions(struct comparison *self, size_t run, const reduction *reducing);
/* After the last run. Shows those that weigh enough to be worth a share of the false-alarm rate. */
bool settle_functions(struct comparison *self);

#endif
