/* Comparing two groups of sessions, and gating on the result. docs/compare.md describes the document. */
#ifndef COMPARE_COMPARE_H
#define COMPARE_COMPARE_H

#include "session/sessions.h"

#define COMPARE_MAX_RUNS 200
#define COMPARE_MAX_RULES 64

/* As the user typed it. All but the two sides may be NULL. */
typedef struct compare_query {
    const char *base; /* Ids joined by commas, or a name. */
    const char *new;
    const char *series; /* Names and NAME=FORMULA, separated by commas. */
    const char *per;    /* second, frame, total or span:NAME */
    const char *from;   /* A marker, or a time such as "2s". */
    const char *to;
    const char *scene;                    /* A marker: the stretch from it to the next one. */
    bool scenes;                          /* Also compare each scene by itself. */
    const char *rules[COMPARE_MAX_RULES]; /* Up to the first NULL. */
} compare_query;

/* {series: [{name, base, new, change_percent, low, high, verdict}], warnings, ...}, with `gate` if there are
 * rules. A gate that fails or could not measure is an answer, not a problem. */
cJSON *compare_sessions(store *sessions, const compare_query *query, problem *why);

/* A comparison as Markdown, for a pull request. */
void compare_write_markdown(const cJSON *comparison, text *out);

#endif
