/* Which sessions each side means. */
#ifndef COMPARE_SIDES_H
#define COMPARE_SIDES_H

#include "compare/comparison.h"

bool choose_runs(struct comparison *self, store *sessions, problem *why);

#endif
