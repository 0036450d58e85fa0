#include "core/series/evaluate.h"

#include <math.h>

#include "hwscope/catalog.h"

static double combine(hws_operation how, double left, double right, uint32_t traits)
{
    switch (how) {
    case HWS_ADD:
        return left + right;
    case HWS_SUBTRACT:
        return left - right;
    case HWS_MULTIPLY:
        return left * right;
    case HWS_DIVIDE:
        return left == 0 && right == 0 && (traits & HWS_IDLE_IS_ZERO) != 0 ? 0 : left / right;
    case HWS_MINIMUM:
        return left < right || isnan(left) ? left : right;
    default:
        return left > right || isnan(left) ? left : right;
    }
}

double hws_formula_evaluate_as(const hws_formula *formula, uint32_t traits, const double *inputs,
                               double seconds)
{
    double below[HWS_FORMULA_STACK_SIZE];
    size_t height = 0;
    double top = 0;
    for (const hws_step *next = formula->steps; next < formula->steps + formula->step_count; next++) {
        if (next->operation == HWS_NEGATE) {
            top = -top;
        } else if (next->operation < HWS_NEGATE) {
            below[height++] = top;
            top = next->operation == HWS_INPUT    ? inputs[next->input]
                  : next->operation == HWS_NUMBER ? next->number
                                                  : seconds;
        } else if (height > 0) {
            top = combine(next->operation, below[--height], top, traits);
        }
    }
    return top;
}

double hws_formula_evaluate(const hws_formula *formula, const double *inputs, double seconds)
{
    return hws_formula_evaluate_as(formula, 0, inputs, seconds);
}
