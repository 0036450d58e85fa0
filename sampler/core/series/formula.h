/* What the rest of the core needs to know of a formula. */
#ifndef HWS_CORE_SERIES_FORMULA_H
#define HWS_CORE_SERIES_FORMULA_H

#include <stdbool.h>

#include "hwscope/formula.h"

#define HWS_MAX_FORMULA_INPUTS 128

size_t hws_formula_step_count(const hws_formula *formula);
/* Whether it is one input divided by another. */
bool hws_formula_is_quotient(const hws_formula *formula);

#endif
