#include "support/quantity.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"

typedef struct {
    const char *spellings; /* Separated by spaces, in any case. The first is the one shown. */
    const char *base;      /* NULL for a bare prefix, which goes with any unit. */
    double factor;
    bool steps_up; /* A large value is shown in the next row's unit, a thousand times this one. */
} unit_row;

static const unit_row units[] = {
    {"ns nsec", "s", 1, true},
    {"us µs μs usec", "s", 1e3, true},
    {"ms msec", "s", 1e6, true},
    {"s sec secs second seconds", "s", 1e9},
    {"min mins minute minutes", "s", 6e10},
    {"h hr hour hours", "s", 3.6e12},
    {"bytes byte B", "bytes", 1, true},
    {"kB", "bytes", 1e3, true},
    {"MB", "bytes", 1e6, true},
    {"GB", "bytes", 1e9, true},
    {"TB", "bytes", 1e12, true},
    {"PB", "bytes", 1e15},
    {"KiB", "bytes", 0x1p10},
    {"MiB", "bytes", 0x1p20},
    {"GiB", "bytes", 0x1p30},
    {"TiB", "bytes", 0x1p40},
    {"Hz", "Hz", 1, true},
    {"kHz", "Hz", 1e3, true},
    {"MHz", "Hz", 1e6, true},
    {"GHz", "Hz", 1e9},
    {"W", "W", 1},
    {"mW", "W", 1e-3},
    {"J", "J", 1},
    {"mJ", "J", 1e-3},
    {"°C C", "°C", 1},
    {"% percent", "%", 1},
    {"", NULL, 1, true},
    {"k", NULL, 1e3, true},
    {"M", NULL, 1e6, true},
    {"G", NULL, 1e9, true},
    {"T", NULL, 1e12, true},
    {"P", NULL, 1e15},
};

static const unit_row *find_unit(const char *word, size_t length)
{
    for (const unit_row *row = units; row < units + sizeof units / sizeof *units; row++)
        for (const char *spelling = row->spellings;; spelling++) {
            size_t own = strcspn(spelling, " ");
            if (own == length && strncasecmp(spelling, word, length) == 0)
                return row;
            if (*(spelling += own) == '\0')
                break;
        }
    return NULL;
}

quantity_words quantity(double value, const char *unit)
{
    quantity_words words = {"-"};
    if (!isfinite(value))
        return words;
    size_t length = strcspn(unit, "/");
    const unit_row *first = find_unit(unit, length);
    bool joins_prefix = first != NULL && first->base != NULL && first->steps_up && first->factor == 1;
    if (!joins_prefix)
        first = find_unit("", 0);
    const unit_row *row = first;
    for (; fabs(value) >= (row == first ? 9999.5 : 999.95) && row->steps_up; row++)
        value /= 1000;
    const char *rest = joins_prefix ? unit + length : unit;
    bool apart = *rest != '\0' && *rest != '/' && *rest != '%';
    snprintf(words.text, sizeof words.text, "%.4g%s%.*s%s%s", value, *row->spellings != '\0' ? " " : "",
             (int)strcspn(row->spellings, " "), row->spellings, apart ? " " : "", rest);
    return words;
}

double unit_factor(const char *typed, const char *unit)
{
    size_t typed_length = strcspn(typed, "/");
    size_t length = strcspn(unit, "/");
    if (typed[typed_length] != '\0' && strcasecmp(typed + typed_length, unit + length) != 0)
        return NAN;
    const unit_row *from = find_unit(typed, typed_length);
    const unit_row *to = find_unit(unit, length);
    const char *base = to != NULL && to->base != NULL ? to->base : "";
    if (from != NULL && from->base != NULL)
        return to != NULL && strcmp(from->base, base) == 0 ? from->factor / to->factor : NAN;
    if (strcmp(base, "s") == 0 && strcmp(typed, "m") == 0)
        return NAN; /* Minutes, milli or mega? */
    if (from == NULL && typed_length >= length &&
        strncasecmp(typed + typed_length - length, unit, length) == 0)
        from = find_unit(typed, typed_length - length);
    return from != NULL && from->base == NULL ? from->factor : NAN;
}

enum { WORD_SIZE = 32 };

/* A decimal number, or NaN, and the one word that may follow it. */
static double split_quantity(const char *typed, char word[WORD_SIZE])
{
    typed += strspn(typed, SPACES);
    const char *digits = typed + (*typed == '+' || *typed == '-');
    char *end;
    double number = strtod(typed, &end);
    end += strspn(end, SPACES);
    size_t length = strcspn(end, SPACES);
    snprintf(word, WORD_SIZE, "%.*s", (int)(length < WORD_SIZE ? length : 0), end);
    bool is_decimal = isdigit((unsigned char)digits[*digits == '.']) && strncasecmp(digits, "0x", 2) != 0;
    bool ends = length < WORD_SIZE && end[length + strspn(end + length, SPACES)] == '\0';
    return is_decimal && ends && isfinite(number) ? number : NAN;
}

double typed_quantity(const char *typed, const char *unit)
{
    char word[WORD_SIZE];
    double number = split_quantity(typed, word);
    return number * unit_factor(word, unit);
}

double typed_duration_ns(const char *typed, const char *bare_unit)
{
    char word[WORD_SIZE];
    double number = split_quantity(typed, word);
    const char *unit = strcasecmp(word, "m") == 0           ? "min"
                       : *word != '\0' || bare_unit == NULL ? word
                                                            : bare_unit;
    if (*unit == '\0')
        return number == 0 ? 0 : NAN;
    const unit_row *row = find_unit(unit, strlen(unit));
    return row != NULL && row->base != NULL && strcmp(row->base, "s") == 0 ? number * row->factor : NAN;
}

const char *unit_base(const char *unit, double *per_base)
{
    const unit_row *row = find_unit(unit, strlen(unit));
    const char *base = row != NULL && row->base != NULL ? row->base : unit;
    *per_base = base != unit ? unit_factor(base, unit) : 1;
    return base;
}
