#include "explain/scores.h"

#include "support/array.h"

void scores_add(scores *self, int64_t key, double ns)
{
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (self->items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == self->count || self->items[low].key != key) {
        if ((self->has_failed |= !ARRAY_GROW(self->items, self->count)))
            return;
        memmove(self->items + low + 1, self->items + low, (self->count++ - low) * sizeof *self->items);
        self->items[low] = (score){key, 0};
    }
    self->items[low].ns += ns;
}

score scores_take_best(scores *self, double *gained_ns)
{
    score best = {0, 0};
    double gained = 0;
    for (size_t at = 0; !self->has_failed && at < self->count; at++) {
        best = self->items[at].ns > best.ns ? self->items[at] : best;
        gained += self->items[at].ns > 0 ? self->items[at].ns : 0;
    }
    if (gained_ns != NULL)
        *gained_ns = gained;
    free(self->items);
    *self = (scores){0};
    return best;
}
