#include "query/arrivals.h"

#include <stdlib.h>

#include "query/join.h"
#include "support/array.h"

/* Past this many waiting rows the older half goes, and with it the steps that it would have been in. */
enum { MOST_WAITING = 1 << 16 };

/* Holds of each row only its times and the track's leaves. */
typedef struct {
    int64_t *rows;
    size_t count;
    size_t taken;
    size_t width;
    int64_t *lent; /* The row that the join has, which the queue's moves leave in place. */
} queue;

struct arrivals {
    const track *joined;
    track *queued; /* The same, for rows as the queues hold them. */
    join *steps;
    queue queues[];
};

static const int64_t *take_row(void *arg, size_t input)
{
    queue *from = &((arrivals *)arg)->queues[input];
    if (from->taken == from->count)
        return NULL;
    return memcpy(from->lent, from->rows + from->taken++ * from->width, from->width * sizeof *from->lent);
}

arrivals *arrivals_new(const track *joined)
{
    arrivals *self = calloc(1, sizeof *self + joined->input_count * sizeof(queue));
    if (self == NULL)
        return NULL;
    self->joined = joined;
    bool made = (self->queued = track_new(joined->layout, joined->series)) != NULL &&
                (self->steps = join_new(self->queued, ALL_TIME, take_row, self)) != NULL;
    for (size_t at = 0; made && at < joined->input_count; at++) {
        const track_input *input = &self->queued->inputs[at];
        for (uint32_t leaf = 0; leaf < input->series.count; leaf++)
            input->leaves[leaf].sample_at = HWS_ROW_HEAD + leaf;
        self->queues[at].width = HWS_ROW_HEAD + input->series.count;
        made = (self->queues[at].lent = calloc(self->queues[at].width, sizeof(int64_t))) != NULL;
    }
    if (made)
        return self;
    arrivals_free(self);
    return NULL;
}

void arrivals_free(arrivals *self)
{
    if (self == NULL)
        return;
    for (size_t at = 0; at < self->joined->input_count; at++) {
        free(self->queues[at].rows);
        free(self->queues[at].lent);
    }
    join_free(self->steps);
    track_free(self->queued);
    free(self);
}

static bool enqueue(queue *into, const track_input *input, const int64_t *row)
{
    if (into->count - into->taken == MOST_WAITING)
        into->taken += MOST_WAITING / 2;
    if (into->taken > 0 && 2 * into->taken >= into->count) {
        into->count -= into->taken;
        memmove(into->rows, into->rows + into->taken * into->width, into->count * into->width * sizeof *row);
        into->taken = 0;
    }
    if (!array_grow(&into->rows, into->count, into->width * sizeof *row))
        return false;
    int64_t *kept = memcpy(into->rows + into->count++ * into->width, row, HWS_ROW_HEAD * sizeof *row);
    for (size_t leaf = 0; leaf < input->series.count; leaf++)
        kept[HWS_ROW_HEAD + leaf] = row[input->leaves[leaf].sample_at];
    return true;
}

bool arrivals_add(arrivals *self, int32_t stream, const int64_t *row)
{
    for (size_t at = 0; at < self->joined->input_count; at++)
        if (self->joined->inputs[at].stream == stream)
            return enqueue(&self->queues[at], &self->joined->inputs[at], row);
    return true;
}

const step *arrivals_next(arrivals *self)
{
    return join_next(self->steps);
}

const step *arrivals_unfinished(const arrivals *self)
{
    return join_unfinished(self->steps);
}
