/* The inside of a formula: steps for a stack machine. */
#ifndef HWS_CORE_SERIES_FORMULA_H
#define HWS_CORE_SERIES_FORMULA_H

#include <stdint.h>

#include "hwscope/formula.h"

#define HWS_MAX_FORMULA_INPUTS 128
/* Each level of brackets holds at most an earlier argument, a sum and a product. */
#define HWS_FORMULA_STACK_SIZE (3 * (HWS_MAX_FORMULA_DEPTH + 2))

/* Those before HWS_NEGATE push a value, and those after it take two. */
typedef enum hws_operation {
    HWS_NUMBER,
    HWS_INPUT,
    HWS_SECONDS,
    HWS_NEGATE,
    HWS_ADD,
    HWS_SUBTRACT,
    HWS_MULTIPLY,
    HWS_DIVIDE,
    HWS_MINIMUM,
    HWS_MAXIMUM
} hws_operation;

typedef struct hws_step {
    double number;
    hws_operation operation;
    uint16_t input;
    uint16_t text_start; /* Where an input stands in the text, braces included. */
    uint16_t text_end;
} hws_step;

struct hws_formula {
    char *text;
    hws_step *steps;
    size_t step_count;
    char **inputs;
    size_t input_count;
};

#endif
