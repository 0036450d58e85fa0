/* Adding up time by thread, process or function, to find the one that stands out. */
#ifndef EXPLAIN_SCORES_H
#define EXPLAIN_SCORES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct score {
    int64_t key;
    double ns; /* What is usual is taken off, so it can be negative. */
} score;

/* Start from {0}. */
typedef struct scores {
    score *items; /* By key. */
    size_t count;
    bool has_failed; /* Memory ran out, and nothing then stands out. */
} scores;

void scores_add(scores *self, int64_t key, double ns);
/* The highest, or one of 0 ns. Sets the sum of those above 0 unless that is NULL, and empties the scores. */
score scores_take_best(scores *self, double *gained_ns);

#endif
