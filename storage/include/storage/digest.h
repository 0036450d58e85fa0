/* Some records, counted and timed. Summaries, queries, reports and the live feed all add up records with
 * these. */
#ifndef STORAGE_DIGEST_H
#define STORAGE_DIGEST_H

#include <stdint.h>

enum { DIGEST_MOST_SUMS = 4 };

/* Start from {0}. */
typedef struct record_digest {
    int64_t count;
    int64_t start_ns; /* The first start and the last end. */
    int64_t end_ns;
    int64_t total_ns;
    int64_t shortest_ns;
    int64_t longest_ns;
    int64_t sums[DIGEST_MOST_SUMS]; /* Of the fields that its kind adds up. */
} record_digest;

static inline record_digest digest_of(int64_t start_ns, int64_t end_ns)
{
    int64_t length_ns = end_ns - start_ns;
    return (record_digest){1, start_ns, end_ns, length_ns, length_ns, length_ns, {0}};
}

static inline void digest_add_to(int64_t *sum, int64_t more)
{
    if (__builtin_add_overflow(*sum, more, sum))
        *sum = more > 0 ? INT64_MAX : -INT64_MAX;
}

/* `more` is not empty. */
static inline void digest_merge(record_digest *self, const record_digest *more)
{
    if (self->count == 0) {
        *self = *more;
        return;
    }
    digest_add_to(&self->count, more->count);
    digest_add_to(&self->total_ns, more->total_ns);
    self->start_ns = more->start_ns < self->start_ns ? more->start_ns : self->start_ns;
    self->end_ns = more->end_ns > self->end_ns ? more->end_ns : self->end_ns;
    self->shortest_ns = more->shortest_ns < self->shortest_ns ? more->shortest_ns : self->shortest_ns;
    self->longest_ns = more->longest_ns > self->longest_ns ? more->longest_ns : self->longest_ns;
    for (int at = 0; at < DIGEST_MOST_SUMS; at++)
        digest_add_to(&self->sums[at], more->sums[at]);
}

#endif
