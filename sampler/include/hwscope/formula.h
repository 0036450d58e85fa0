/* Formulas: + - * / with the usual precedence, brackets, min(), max(), decimal numbers, counter names, and
 * `seconds`, the window's length. A "-" between letters is part of a name; odd names go in {braces}.
 * 0/0 is NaN and any other x/0 is infinite. NaN stands for "not measured" and spreads to the result. */
#ifndef HWSCOPE_FORMULA_H
#define HWSCOPE_FORMULA_H

#include <stddef.h>

#include "hwscope/error.h"

#define HWS_MAX_FORMULA_LENGTH 4096
#define HWS_MAX_FORMULA_DEPTH 32

typedef struct hws_formula hws_formula;

HWS_API hws_status hws_formula_parse(const char *text, hws_formula **out, hws_error *error);
HWS_API void hws_formula_free(hws_formula *formula);

/* The distinct names that it uses, as written, in order of first use. */
HWS_API size_t hws_formula_input_count(const hws_formula *formula);
HWS_API const char *hws_formula_input(const hws_formula *formula, size_t index);

HWS_API double hws_formula_evaluate(const hws_formula *formula, const double *inputs, double seconds);

/* The formula's text with each input called by its entry in `names`. Free it with free(). */
HWS_API char *hws_formula_rename(const hws_formula *formula, const char *const *names);

#endif
