#include "query/join.h"

#include <stdlib.h>

typedef struct {
    const int64_t *row; /* The latest that was read. */
    bool is_added;      /* The open step has its share of that row. */
} join_input;

struct join {
    const track *joined;
    join_reader read;
    void *arg;
    time_range left; /* What no step has covered yet. */
    bool is_open;
    step open;
    hws_sum *sums;
    join_input inputs[];
};

join *join_new(const track *joined, time_range limits, join_reader read, void *arg)
{
    join *self = calloc(1, sizeof *self + joined->input_count * sizeof(join_input));
    hws_sum *sums = self != NULL ? track_new_sums(joined) : NULL;
    if (sums == NULL) {
        free(self);
        return NULL;
    }
    *self = (join){.joined = joined, .read = read, .arg = arg, .left = limits, .sums = sums};
    return self;
}

void join_free(join *self)
{
    if (self != NULL)
        free(self->sums);
    free(self);
}

static bool read_on(join *self, size_t at)
{
    self->inputs[at] = (join_input){self->read(self->arg, at)};
    return self->inputs[at].row != NULL;
}

/* Moves on to the first moment that every stream has a row for. */
static bool find_start(join *self)
{
    size_t count = self->joined->input_count;
    for (size_t at = 0, agreed = 0; agreed < count; at = (at + 1) % count, agreed++) {
        while (self->inputs[at].row == NULL || self->inputs[at].row[HWS_ROW_END] <= self->left.from_ns)
            if (!read_on(self, at))
                return false;
        if (self->inputs[at].row[HWS_ROW_START] > self->left.from_ns) {
            self->left.from_ns = self->inputs[at].row[HWS_ROW_START];
            agreed = 0;
        }
    }
    return count > 0 && self->left.from_ns < self->left.to_ns;
}

static void open_step(join *self)
{
    int64_t end_ns = 0;
    for (join_input *input = self->inputs; input < self->inputs + self->joined->input_count; input++) {
        end_ns = input->row[HWS_ROW_END] > end_ns ? input->row[HWS_ROW_END] : end_ns;
        input->is_added = false;
    }
    self->open = (step){.start_ns = self->left.from_ns,
                        .end_ns = end_ns < self->left.to_ns ? end_ns : self->left.to_ns,
                        .sums = self->sums};
    self->left.from_ns = self->open.end_ns;
    track_clear_sums(self->joined, self->sums);
    self->is_open = true;
}

/* Whether the input's rows reach the open step's end. */
static bool fill_step(join *self, size_t at)
{
    join_input *input = &self->inputs[at];
    while (input->row != NULL || read_on(self, at)) {
        time_range inside = step_within(&self->open, (time_range){input->row[HWS_ROW_START], input->row[HWS_ROW_END]});
        if (!input->is_added)
            track_add_row(&self->joined->inputs[at], 0, input->row, range_length(inside), self->sums);
        input->is_added = true;
        if (input->row[HWS_ROW_END] >= self->open.end_ns)
            return true;
        input->row = NULL;
    }
    return false;
}

const step *join_next(join *self)
{
    if (!self->is_open) {
        if (!find_start(self))
            return NULL;
        open_step(self);
    }
    self->is_open = false;
    for (size_t at = 0; at < self->joined->input_count; at++)
        self->is_open |= !fill_step(self, at);
    return self->is_open ? NULL : &self->open;
}

const step *join_unfinished(const join *self)
{
    return self->is_open ? &self->open : NULL;
}
