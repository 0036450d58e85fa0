/* Runs two commands in turn and judges them in pairs. docs/versus.md describes it. */
#ifndef VERSUS_VERSUS_H
#define VERSUS_VERSUS_H

#include "compare/compare.h"
#include "stat/repeat.h"

typedef struct contest {
    const char *lines[2]; /* The base's command and the new one's. */
    const machine *host;
    store *sessions;
    const char *name; /* The sessions are NAME-base and NAME-new. */
    run_habits habits;
    int64_t pairs;         /* 0 to go on until the answer is clear. */
    int64_t time_limit_ns; /* For that. */
    compare_query query;   /* Its rules. The rest is filled in. */
    text ids[2];           /* Start from {0}, and finish them after the comparison is freed. */
} contest;

/* Adds to `wanted` what the rules need. After an interrupt, gives the pairs that were finished and a problem.
 */
struct comparison *run_contest(contest *self, settings *wanted, problem *why);

#endif
