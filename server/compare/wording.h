/* A comparison in words, the same on a terminal and in Markdown. */
#ifndef COMPARE_WORDING_H
#define COMPARE_WORDING_H

#include "compare/comparison.h"
#include "support/quantity.h"

enum { COMPARISON_COLUMNS = 6 };

#define COMPARISON_HEADING "series|base|new|change|95% interval|verdict"

/* A series under that heading. */
typedef struct comparison_row {
    const char *cells[COMPARISON_COLUMNS];
    quantity_words base, new;
    char change[32];
    char interval[64];
    char verdict[64];
} comparison_row;

void word_row(const struct comparison *self, const compared_series *series, comparison_row *out);

#define FUNCTIONS_HEADING "function|base|new|change|95% interval|verdict"

/* How many of the functions' rows are worth printing: those that changed clearly, or the most moved if noise
 * is unknown. */
size_t notable_functions(const struct comparison *self);

/* "Base before (5 runs), new after (5 runs); counts per second" */
void word_title(const struct comparison *self, text *out);

const char *basis_name(count_basis per);

typedef struct method_words {
    char text[256]; /* Empty if noise is unknown. */
} method_words;

method_words word_method(const struct comparison *self);

/* Calls `line` for each warning, each reason for "cannot tell", each list of series that were left out, and
 * the method. */
void word_notes(const struct comparison *self, void (*line)(void *arg, const char *words), void *arg);

#endif
