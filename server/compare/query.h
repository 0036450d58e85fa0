/* What to compare. */
#ifndef COMPARE_QUERY_H
#define COMPARE_QUERY_H

#include <stdbool.h>

#define COMPARE_MAX_RUNS 200
#define COMPARE_MAX_RULES 64

/* As the user typed it. All but the two sides may be NULL. */
typedef struct compare_query {
    const char *base; /* A name; or ids, names and ranges of them, joined by commas. */
    const char *new;
    const char *series; /* Names and NAME=FORMULA, separated by commas. */
    const char *per;    /* second, frame, total or span:NAME */
    const char *from;   /* A marker, or a time such as "2s". */
    const char *to;
    const char *scene;                    /* A marker: the stretch from it to the next one. */
    bool scenes;                          /* Also compare each scene by itself. */
    const char *rules[COMPARE_MAX_RULES]; /* Up to the first NULL. */
    bool space_may_be_plus;               /* The rules came in a URL, where a "+" reads as a space. */
    bool paired;                          /* The sides' runs were made in pairs, in their order. */

    /* For `versus`. */
    const char *labels[2]; /* What to call the sides. */
    const char *leading;   /* A series that is judged by itself when there are no rules. */
    unsigned looks;        /* How often the answer is looked at as runs are added. */
    bool ignores_exit_codes;
} compare_query;

#endif
