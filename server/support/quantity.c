#include "support/quantity.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The units that join their prefix, each step a thousand times the one before. */
static const char *const ladders[][6] = {
    {"ns", "us", "ms", "s"}, {"bytes", "kB", "MB", "GB", "TB", "PB"}, {"Hz", "kHz", "MHz", "GHz"}};

static const char *const *ladder_of(const char *unit, size_t length)
{
    for (size_t at = 0; at < sizeof ladders / sizeof *ladders; at++)
        if (strlen(ladders[at][0]) == length && strncmp(ladders[at][0], unit, length) == 0)
            return ladders[at];
    return NULL;
}

quantity_words quantity(double value, const char *unit)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    quantity_words words = {"-"};
    if (!isfinite(value))
        return words;
    size_t length = strcspn(unit, "/");
    const char *const *ladder = ladder_of(unit, length);
    const char *const *steps = ladder != NULL ? ladder : prefixes;
    size_t step = 0;
    for (; fabs(value) >= (step == 0 ? 9999.5 : 999.95) && step < 5 && steps[step + 1] != NULL; step++)
        value /= 1000;
    const char *rest = ladder != NULL ? unit + length : unit;
    bool apart = *rest != '\0' && *rest != '/' && *rest != '%';
    snprintf(words.text, sizeof words.text, "%.4g%s%s%s%s", value, *steps[step] != '\0' ? " " : "",
             steps[step], apart ? " " : "", rest);
    return words;
}

typedef struct {
    const char *word;
    const char *measures; /* NULL for a bare prefix, which goes with any unit. */
    double factor;
} unit_word;

static const unit_word unit_words[] = {
    {"ns", "time", 1},       {"us", "time", 1e3},     {"ms", "time", 1e6},      {"s", "time", 1e9},
    {"sec", "time", 1e9},    {"min", "time", 6e10},   {"bytes", "size", 1},     {"b", "size", 1},
    {"kb", "size", 1e3},     {"mb", "size", 1e6},     {"gb", "size", 1e9},      {"kib", "size", 0x1p10},
    {"mib", "size", 0x1p20}, {"gib", "size", 0x1p30}, {"hz", "clock", 1},       {"khz", "clock", 1e3},
    {"mhz", "clock", 1e6},   {"ghz", "clock", 1e9},   {"w", "power", 1},        {"mw", "power", 1e-3},
    {"j", "energy", 1},      {"mj", "energy", 1e-3},  {"°c", "temperature", 1}, {"c", "temperature", 1},
    {"k", NULL, 1e3},        {"m", NULL, 1e6},        {"g", NULL, 1e9},         {"", NULL, 1},
};

static const unit_word *find_unit(const char *word, size_t length)
{
    for (size_t at = 0; at < sizeof unit_words / sizeof *unit_words; at++)
        if (strlen(unit_words[at].word) == length && strncasecmp(unit_words[at].word, word, length) == 0)
            return &unit_words[at];
    return NULL;
}

double unit_factor(const char *typed, const char *unit)
{
    size_t typed_length = strcspn(typed, "/");
    size_t length = strcspn(unit, "/");
    if (typed[typed_length] != '\0' && strcasecmp(typed + typed_length, unit + length) != 0)
        return NAN;
    const unit_word *from = find_unit(typed, typed_length);
    const unit_word *to = find_unit(unit, length);
    const char *measures = to != NULL && to->measures != NULL ? to->measures : "";
    if (from != NULL && from->measures != NULL)
        return to != NULL && strcmp(from->measures, measures) == 0 ? from->factor / to->factor : NAN;
    if (strcmp(measures, "time") == 0 && strcmp(typed, "m") == 0)
        return NAN; /* Minutes, milli or mega? */
    if (from == NULL && typed_length >= length &&
        strncasecmp(typed + typed_length - length, unit, length) == 0)
        from = find_unit(typed, typed_length - length);
    return from != NULL && from->measures == NULL ? from->factor : NAN;
}
