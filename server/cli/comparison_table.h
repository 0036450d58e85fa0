/* A comparison on a terminal. */
#ifndef CLI_COMPARISON_TABLE_H
#define CLI_COMPARISON_TABLE_H

#include "compare/comparison.h"

void print_comparison(const struct comparison *self);

#endif
