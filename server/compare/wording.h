/* A comparison's document in words, the same on a terminal and in Markdown. */
#ifndef COMPARE_WORDING_H
#define COMPARE_WORDING_H

#include "support/json.h"
#include "support/quantity.h"

enum { COMPARISON_COLUMNS = 6 };

#define COMPARISON_HEADING "series|base|new|change|95% interval|verdict"

/* One of `series` under that heading. */
typedef struct comparison_row {
    const char *cells[COMPARISON_COLUMNS];
    quantity_words base, new;
    char change[32];
    char interval[64];
} comparison_row;

void word_row(const cJSON *series, comparison_row *out);

/* "before (5 runs) against after (5 runs), per second" */
void word_title(const cJSON *comparison, text *out);

/* Calls `line` for each warning, each list of series that were left out, and the method. */
void word_notes(const cJSON *comparison, void (*line)(void *arg, const char *words), void *arg);

#endif
