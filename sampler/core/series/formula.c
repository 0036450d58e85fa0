/* A recursive-descent parser that writes steps for a stack machine. */
#include "core/series/formula.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/catalog/names.h"
#include "core/fail.h"
#include "hwscope/catalog.h"

typedef struct {
    hws_formula *formula;
    const char *at;
    unsigned depth;
    hws_status status;
    hws_error *error;
} parser;

static bool refuse(parser *p, const char *what)
{
    if (*p->at == '\0')
        p->status = hws_fail(p->error, HWS_ERR_BAD_FORMULA, "%s at the end of the formula \"%.120s\"", what,
                             p->formula->text);
    else
        p->status = hws_fail(p->error, HWS_ERR_BAD_FORMULA, "%s at character %d of the formula \"%.120s\"",
                             what, (int)(p->at - p->formula->text) + 1, p->formula->text);
    hws_set_remedy(
        p->error,
        "use numbers, counter names, + - * /, brackets, min() and max(); put odd names in {braces}");
    return false;
}

static bool run_out_of_memory(parser *p)
{
    p->status = hws_fail_memory(p->error);
    return false;
}

static bool emit(parser *p, hws_step next)
{
    if (!HWS_GROW(p->formula->steps, p->formula->step_count))
        return run_out_of_memory(p);
    p->formula->steps[p->formula->step_count++] = next;
    return true;
}

static char peek(parser *p)
{
    while (isspace((unsigned char)*p->at))
        p->at++;
    return *p->at;
}

static bool take(parser *p, char wanted)
{
    if (peek(p) != wanted)
        return false;
    p->at++;
    return true;
}

static bool is_letter(char c)
{
    return hws_fold(c) >= 'a' && hws_fold(c) <= 'z';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Not strtod(): that follows the locale of the program that embeds the library. */
static bool parse_number(parser *p)
{
    double digits = 0;
    long exponent = 0;
    for (; is_digit(*p->at); p->at++)
        digits = digits * 10 + (*p->at - '0');
    if (*p->at == '.')
        for (p->at++; is_digit(*p->at); p->at++, exponent--)
            digits = digits * 10 + (*p->at - '0');
    if (hws_fold(*p->at) == 'e' && is_digit(p->at[1 + (p->at[1] == '-' || p->at[1] == '+')])) {
        char *end;
        long written = strtol(p->at + 1, &end, 10);
        if (written < -300 || written > 300)
            return refuse(p, "a number is out of range");
        exponent += written;
        p->at = end;
    }
    double power = 1;
    for (long left = labs(exponent); left > 0; left--)
        power *= 10;
    double number = exponent < 0 ? digits / power : digits * power;
    return isfinite(number) ? emit(p, (hws_step){.operation = HWS_NUMBER, .number = number})
                            : refuse(p, "a number is out of range");
}

static bool emit_input(parser *p, const char *name, const char *start)
{
    hws_formula *formula = p->formula;
    size_t index = 0;
    while (index < formula->input_count && !hws_names_equal(formula->inputs[index], name))
        index++;
    if (index == formula->input_count) {
        if (index == HWS_MAX_FORMULA_INPUTS)
            return refuse(p, "there are more than 128 different names");
        if (!HWS_GROW(formula->inputs, index) || (formula->inputs[index] = strdup(name)) == NULL)
            return run_out_of_memory(p);
        formula->input_count++;
    }
    return emit(p, (hws_step){.operation = HWS_INPUT,
                              .input = (uint16_t)index,
                              .text_start = (uint16_t)(start - formula->text),
                              .text_end = (uint16_t)(p->at - formula->text)});
}

static size_t bare_name_length(const char *text)
{
    if (!is_letter(text[0]) && text[0] != '_')
        return 0;
    size_t length = 1;
    for (char c; (c = text[length]) != '\0'; length++)
        if (!is_letter(c) && !is_digit(c) && strchr("_.@:", c) == NULL &&
            !(c == '-' && is_letter(text[length + 1])))
            break;
    return length;
}

static bool parse_sum(parser *p);

static bool parse_arguments(parser *p, hws_operation choice)
{
    if (!parse_sum(p))
        return false;
    if (peek(p) != ',')
        return refuse(p, "a second argument is missing");
    while (take(p, ','))
        if (!parse_sum(p) || !emit(p, (hws_step){.operation = choice}))
            return false;
    return take(p, ')') || refuse(p, "\")\" is missing");
}

static bool parse_name(parser *p)
{
    const char *start = p->at;
    bool braced = take(p, '{');
    peek(p);
    size_t length = braced ? strcspn(p->at, "}") : bare_name_length(p->at);
    if (length == 0)
        return refuse(p, "a number or a name is missing");
    if (length >= HWS_NAME_SIZE)
        return refuse(p, "a name is too long");
    char name[HWS_NAME_SIZE];
    memcpy(name, p->at, length);
    p->at += length;
    while (length > 1 && isspace((unsigned char)name[length - 1]))
        length--;
    name[length] = '\0';
    if (braced)
        return take(p, '}') ? emit_input(p, name, start) : refuse(p, "\"}\" is missing");
    if (hws_names_equal(name, "seconds"))
        return emit(p, (hws_step){.operation = HWS_SECONDS});
    bool is_minimum = hws_names_equal(name, "min");
    if (is_minimum || hws_names_equal(name, "max"))
        return take(p, '(') ? parse_arguments(p, is_minimum ? HWS_MINIMUM : HWS_MAXIMUM)
                            : refuse(p, "\"(\" is missing");
    return emit_input(p, name, start);
}

static bool parse_factor(parser *p)
{
    if (p->depth > HWS_MAX_FORMULA_DEPTH)
        return refuse(p, "brackets are nested more than 32 deep");
    p->depth++;
    bool parsed;
    if (take(p, '-'))
        parsed = parse_factor(p) && emit(p, (hws_step){.operation = HWS_NEGATE});
    else if (take(p, '('))
        parsed = parse_sum(p) && (take(p, ')') || refuse(p, "\")\" is missing"));
    else if (is_digit(p->at[0]) || (p->at[0] == '.' && is_digit(p->at[1])))
        parsed = parse_number(p);
    else
        parsed = parse_name(p);
    p->depth--;
    return parsed;
}

static bool parse_product(parser *p)
{
    bool parsed = parse_factor(p);
    while (parsed && (peek(p) == '*' || peek(p) == '/')) {
        hws_operation next = *p->at++ == '*' ? HWS_MULTIPLY : HWS_DIVIDE;
        parsed = parse_factor(p) && emit(p, (hws_step){.operation = next});
    }
    return parsed;
}

static bool parse_sum(parser *p)
{
    bool parsed = parse_product(p);
    while (parsed && (peek(p) == '+' || peek(p) == '-')) {
        hws_operation next = *p->at++ == '+' ? HWS_ADD : HWS_SUBTRACT;
        parsed = parse_product(p) && emit(p, (hws_step){.operation = next});
    }
    return parsed;
}

hws_status hws_formula_parse(const char *text, hws_formula **out, hws_error *error)
{
    if (strnlen(text, HWS_MAX_FORMULA_LENGTH + 1) > HWS_MAX_FORMULA_LENGTH) {
        hws_set_error(error, HWS_ERR_BAD_FORMULA, 0, "a formula is longer than %d characters",
                      HWS_MAX_FORMULA_LENGTH);
        hws_set_remedy(error, "split it into named formulas that use each other");
        return HWS_ERR_BAD_FORMULA;
    }
    hws_formula *formula = calloc(1, sizeof *formula);
    if (formula == NULL || (formula->text = strdup(text)) == NULL) {
        free(formula);
        return hws_fail_memory(error);
    }
    parser p = {.formula = formula, .at = formula->text, .error = error};
    if (parse_sum(&p) && peek(&p) != '\0')
        refuse(&p, "an operator is missing");
    if (p.status != HWS_OK) {
        hws_formula_free(formula);
        return p.status;
    }
    *out = formula;
    return HWS_OK;
}

void hws_formula_free(hws_formula *formula)
{
    if (formula == NULL)
        return;
    for (size_t index = 0; index < formula->input_count; index++)
        free(formula->inputs[index]);
    free(formula->inputs);
    free(formula->steps);
    free(formula->text);
    free(formula);
}

size_t hws_formula_input_count(const hws_formula *formula)
{
    return formula->input_count;
}

const char *hws_formula_input(const hws_formula *formula, size_t index)
{
    return formula->inputs[index];
}

char *hws_formula_rename(const hws_formula *formula, const char *const *names)
{
    const hws_step *end = formula->steps + formula->step_count;
    size_t size = strlen(formula->text) + 1;
    for (const hws_step *next = formula->steps; next < end; next++)
        if (next->operation == HWS_INPUT)
            size += strlen(names[next->input]) + 2;
    char *text = malloc(size);
    if (text == NULL)
        return NULL;

    char *out = text;
    size_t copied = 0;
    for (const hws_step *next = formula->steps; next < end; next++) {
        if (next->operation != HWS_INPUT)
            continue;
        const char *name = names[next->input];
        /* Bare, the name would swallow the minus of "{a}-b". */
        bool braced = bare_name_length(name) != strlen(name) || formula->text[next->text_end] == '-';
        out = stpncpy(out, formula->text + copied, next->text_start - copied);
        out = stpcpy(stpcpy(stpcpy(out, braced ? "{" : ""), name), braced ? "}" : "");
        copied = next->text_end;
    }
    stpcpy(out, formula->text + copied);
    return text;
}
