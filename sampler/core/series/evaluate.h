/* Running a formula's steps. */
#ifndef HWS_CORE_SERIES_EVALUATE_H
#define HWS_CORE_SERIES_EVALUATE_H

#include "core/series/formula.h"

/* hws_formula_evaluate() for a series with these traits, which decide what 0/0 is. */
double hws_formula_evaluate_as(const hws_formula *formula, uint32_t traits, const double *inputs,
                               double seconds);

#endif
