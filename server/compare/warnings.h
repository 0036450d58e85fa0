/* What else differs between the sides, or within one, and could explain a change. */
#ifndef COMPARE_WARNINGS_H
#define COMPARE_WARNINGS_H

#include "compare/comparison.h"

void warn_of_differences(struct comparison *self);
/* Whether the series is worth measuring for a warning, even if it is not shown. */
bool is_clock(const char *series);

#endif
