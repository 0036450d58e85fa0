#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "hwscope/formula.h"
#include "support/suite.h"

static double evaluate(const char *text, const double *inputs)
{
    hws_formula *formula = NULL;
    hws_error error = {0};
    ck_assert_msg(hws_formula_parse(text, &formula, &error) == HWS_OK, "%s: %s", text, error.cause);
    double result = hws_formula_evaluate(formula, inputs, 4);
    hws_formula_free(formula);
    return result;
}

START_TEST(operators_have_the_usual_precedence)
{
    ck_assert_double_eq(evaluate("1 + 2 * 3 - 8 / 4", NULL), 5);
    ck_assert_double_eq(evaluate("(1 + 2) * -3", NULL), -9);
    ck_assert_double_eq(evaluate("10 - 3 - 2", NULL), 5);
    ck_assert_double_eq(evaluate("max(1, min(7, 5), 2) / seconds", NULL), 1.25);
}
END_TEST

START_TEST(a_dash_between_letters_is_part_of_a_name)
{
    hws_formula *formula = NULL;
    ck_assert_int_eq(hws_formula_parse("cache-misses - {pmu/event=1/} + cache-misses", &formula, NULL),
                     HWS_OK);
    ck_assert_uint_eq(hws_formula_input_count(formula), 2);
    ck_assert_str_eq(hws_formula_input(formula, 0), "cache-misses");
    ck_assert_str_eq(hws_formula_input(formula, 1), "pmu/event=1/");
    ck_assert_double_eq(hws_formula_evaluate(formula, (double[]){5, 3}, 1), 7);
    hws_formula_free(formula);
}
END_TEST

START_TEST(division_by_zero_and_missing_inputs_follow_the_rules)
{
    ck_assert_double_nan(evaluate("a / b", (double[]){0, 0}));
    ck_assert_double_infinite(evaluate("a / b", (double[]){1, 0}));
    ck_assert_double_nan(evaluate("a / b", (double[]){0, NAN}));
    ck_assert_double_nan(evaluate("max(a, b)", (double[]){1, NAN}));
    ck_assert_double_nan(evaluate("min(a, b)", (double[]){NAN, 1}));
}
END_TEST

START_TEST(malformed_and_oversized_formulas_are_refused_with_a_cause)
{
    char deep[2 * HWS_MAX_FORMULA_DEPTH + 8] = "";
    memset(deep, '(', HWS_MAX_FORMULA_DEPTH + 1);
    deep[HWS_MAX_FORMULA_DEPTH + 1] = '1';
    memset(deep + HWS_MAX_FORMULA_DEPTH + 2, ')', HWS_MAX_FORMULA_DEPTH + 1);
    const char *texts[] = {"", "1 +", "(a", "a b", "sqrt(2)", "{a", "max()", deep};
    for (size_t at = 0; at < sizeof texts / sizeof *texts; at++) {
        hws_formula *formula = NULL;
        hws_error error = {0};
        ck_assert_msg(hws_formula_parse(texts[at], &formula, &error) != HWS_OK, "accepted %s", texts[at]);
        ck_assert_str_ne(error.cause, "");
    }
}
END_TEST

TESTS(operators_have_the_usual_precedence, a_dash_between_letters_is_part_of_a_name,
      division_by_zero_and_missing_inputs_follow_the_rules,
      malformed_and_oversized_formulas_are_refused_with_a_cause)
