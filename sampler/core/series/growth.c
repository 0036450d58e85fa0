#include "core/series/growth.h"

#include <stdlib.h>

#include "core/fail.h"

/* Formulas of formulas could otherwise raise a power until it overflows. */
enum { GREATEST_POWER = 1 << 16 };

hws_growth hws_growth_of_stored(hws_kind kind, uint32_t traits)
{
    return (hws_growth){.power = kind == HWS_COUNT, .is_uneven = (traits & HWS_NO_RATE) != 0};
}

static hws_growth combine(hws_operation how, hws_growth left, hws_growth right)
{
    hws_growth result = {.is_number = left.is_number && right.is_number,
                         .is_uneven = left.is_uneven || right.is_uneven,
                         .is_mixed = left.is_mixed || right.is_mixed};
    if (how == HWS_MULTIPLY || how == HWS_DIVIDE) {
        result.power = left.power + (how == HWS_MULTIPLY ? right.power : -right.power);
        result.power = abs(result.power) < GREATEST_POWER ? result.power : GREATEST_POWER;
    } else if (left.is_number || right.is_number) {
        result.power = left.power + right.power;
        result.is_uneven |= result.power != 0 && !left.is_zero && !right.is_zero;
    } else {
        result.power = left.power;
        result.is_mixed |= left.power != right.power;
    }
    return result;
}

hws_growth hws_growth_of_formula(const hws_formula *formula, const hws_growth *inputs)
{
    hws_growth below[HWS_FORMULA_STACK_SIZE];
    size_t height = 0;
    hws_growth top = {0};
    for (const hws_step *next = formula->steps; next < formula->steps + formula->step_count; next++) {
        if (next->operation < HWS_NEGATE) {
            below[height++] = top;
            top = next->operation == HWS_INPUT ? inputs[next->input]
                  : next->operation == HWS_NUMBER
                      ? (hws_growth){.is_number = true, .is_zero = next->number == 0}
                      : (hws_growth){.power = 1};
        } else if (next->operation > HWS_NEGATE && height > 0) {
            top = combine(next->operation, below[--height], top);
        }
    }
    /* A guard such as the 1 in "misses / (loads + 1)" leaves a ratio a ratio. */
    top.is_uneven &= top.power != 0;
    return top;
}

uint32_t hws_growth_traits(hws_growth growth)
{
    if (growth.power == 1)
        return growth.is_uneven ? HWS_GROWS | HWS_NO_RATE : HWS_GROWS;
    return growth.power != 0 ? HWS_NO_RATE : 0;
}

hws_status hws_growth_check(hws_growth growth, const char *name, hws_error *error)
{
    if (!growth.is_mixed)
        return HWS_OK;
    hws_set_error(error, HWS_ERR_BAD_FORMULA, 0,
                  "the formula of %s adds a count to a rate or a level, so it would change with the interval",
                  name);
    hws_set_remedy(error, "divide the count by `seconds`, or multiply the rate by it");
    return HWS_ERR_BAD_FORMULA;
}
