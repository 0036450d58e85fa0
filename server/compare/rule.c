#include "compare/rule.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/quantity.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static const char examples[] = "write a change as 'cpu.page-faults>+5%' or a budget as 'frame.fps<58', in "
                               "quotes, since the shell takes < and > for itself";

/* Copies a rule with ASCII in place of the signs that editors and chat programs put in. */
static void copy_plain(const char *typed, char *plain)
{
    static const char *const signs[][2] = {{"≥", ">="}, {"≤", "<="}, {"−", "-"},      {"–", "-"},
                                           {"µ", "u"},  {"μ", "u"},  {"\u00a0", " "}, {"\u202f", " "},
                                           {"'", ""},   {"\"", ""},  {"‘", ""},       {"’", ""},
                                           {"“", ""},   {"”", ""},   {"\ufeff", ""}};
    while (*typed != '\0') {
        size_t at = 0;
        while (at < COUNT_OF(signs) && strncmp(typed, signs[at][0], strlen(signs[at][0])) != 0)
            at++;
        if (at < COUNT_OF(signs)) {
            plain = stpcpy(plain, signs[at][1]);
            typed += strlen(signs[at][0]);
        } else {
            *plain++ = *typed++;
        }
    }
    *plain = '\0';
}

static void remove_characters(char *words, const char *unwanted)
{
    char *kept = words;
    for (; *words != '\0'; words++)
        if (strchr(unwanted, *words) == NULL)
            *kept++ = *words;
    *kept = '\0';
}

/* "2,5" is a decimal comma and "1,000,000" has separators. False for "1,000", which could be either. */
static bool settle_commas(char *number)
{
    char *comma = strchr(number, ',');
    if (comma == NULL)
        return true;
    bool alone = strpbrk(number, ",.") == comma && strpbrk(comma + 1, ",.") == NULL;
    if (alone && (strspn(comma + 1, "0123456789") != 3 || strtod(number, NULL) == 0)) {
        *comma = '.';
        return true;
    }
    for (; comma != NULL; comma = strchr(comma + 1, ','))
        if (alone || strspn(comma + 1, "0123456789") != 3 || memchr(number, '.', (size_t)(comma - number)))
            return false;
    remove_characters(number, ",");
    return true;
}

static bool parse_amount(char *amount, rule *out, problem *why)
{
    remove_characters(amount, " \t\r\n_");
    if (strpbrk(amount, "<>") != NULL)
        return refuse(why, PROBLEM_INVALID, "give each rule its own --fail-if",
                      "the rule \"%s\" has more than one < or >", out->typed);
    if (!settle_commas(amount))
        return refuse(why, PROBLEM_INVALID, "write it as 1000 or 1.5",
                      "in the rule \"%s\", the comma could mean thousands or decimals", out->typed);
    out->has_sign = *amount == '+' || *amount == '-';
    const char *digits = amount + out->has_sign;
    char *unit;
    out->number = strtod(amount, &unit);
    if (!isdigit((unsigned char)digits[*digits == '.']) || strncasecmp(digits, "0x", 2) == 0 ||
        !isfinite(out->number) || strlen(unit) >= sizeof out->unit || strpbrk(unit, "0123456789.,+-"))
        return refuse(why, PROBLEM_INVALID, examples, "the rule \"%s\" does not end in a number", out->typed);
    snprintf(out->unit, sizeof out->unit, "%s", strcasecmp(unit, "percent") == 0 ? "%" : unit);
    return true;
}

bool rule_parse(const char *typed, rule *out, problem *why)
{
    *out = (rule){.typed = typed};
    if (strlen(typed) > RULE_MAX_LENGTH)
        return refuse(why, PROBLEM_INVALID, "shorten it", "a rule has more than %d characters",
                      RULE_MAX_LENGTH);
    char plain[RULE_MAX_LENGTH + 1];
    copy_plain(typed, plain);
    char *sign = strpbrk(plain, "<>");
    if (sign == NULL)
        return refuse(why, PROBLEM_INVALID, examples, "the rule \"%s\" has no < or >", typed);
    out->direction = *sign == '>' ? 1 : -1;
    out->or_equal = sign[1] == '=';

    char *first = plain + strspn(plain, " \t\r\n");
    char *end = sign;
    for (; end > first && (isspace((unsigned char)end[-1]) || end[-1] == '='); end--)
        out->or_equal |= end[-1] == '=';
    if (end == first)
        return refuse(why, PROBLEM_INVALID, examples, "the rule \"%s\" names no series", typed);
    memcpy(out->series, first, (size_t)(end - first));
    char *amount = sign + 1 + (sign[1] == '=');
    out->may_lack_plus = *amount == ' ' && sign[-1] != ' ';
    return parse_amount(amount, out, why);
}

bool rule_limit_in(const rule *parsed, const char *unit, rule_limit *out, problem *why)
{
    bool is_percent_change = strcmp(parsed->unit, "%") == 0 && (parsed->has_sign || strcmp(unit, "%") != 0);
    if (parsed->may_lack_plus && !parsed->has_sign && !(is_percent_change && parsed->direction > 0))
        return refuse(why, PROBLEM_INVALID, "write a + as %2B, or leave out the space",
                      "in the rule \"%s\", the space could be a + that the URL has turned into one",
                      parsed->typed);
    if (is_percent_change) {
        *out =
            (rule_limit){LIMIT_PERCENT_CHANGE, parsed->number * (parsed->has_sign ? 1 : parsed->direction)};
        return true;
    }
    *out = (rule_limit){parsed->has_sign ? LIMIT_DIFFERENCE : LIMIT_BUDGET,
                        parsed->number * unit_factor(parsed->unit, unit)};
    if (!isfinite(out->value))
        return refuse(why, PROBLEM_INVALID, "use that unit or none, or choose another --per",
                      "the rule \"%s\" is in \"%s\", but the series is compared in \"%s\"", parsed->typed,
                      parsed->unit, unit);
    return true;
}

/* Rounding in the last digits must not decide whether 105 is more than 5% above 100. */
bool rule_is_passed_by(const rule *parsed, double value, double limit)
{
    double beyond = (value - limit) * parsed->direction;
    return fabs(beyond) <= 1e-12 * fabs(limit) ? parsed->or_equal : beyond > 0;
}
