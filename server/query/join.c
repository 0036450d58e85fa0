#include "query/join.h"

#include <stdlib.h>

#include "support/clock.h"

/* A longer row says too little of the one after it, and could hold much that no step gets. */
#define LONGEST_FINE_NS (6 * NS_PER_MS)

typedef struct {
    const int64_t *row; /* The latest that was read. */
    bool is_added;      /* The open step has its share of that row. */
    bool is_fine;       /* That row is much shorter than the step which first cut it. */
    time_range before;  /* The row before it, whose counts are in `counts_before`. */
} join_input;

struct join {
    const track *joined;
    join_reader read;
    void *arg;
    time_range left; /* What no step has covered yet. */
    bool is_open;
    step open;
    hws_sum *sums;
    int64_t *counts_before; /* Laid out as the sums are. NULL for a track of totals. */
    join_input inputs[];
};

join *join_new(const track *joined, time_range limits, join_reader read, void *arg)
{
    join *self = calloc(1, sizeof *self + joined->input_count * sizeof(join_input));
    if (self == NULL)
        return NULL;
    bool is_of_totals =
        hws_series_has_total(hws_series_set_get(joined->layout.set, joined->series.indexes[0]));
    *self = (join){.joined = joined,
                   .read = read,
                   .arg = arg,
                   .left = limits,
                   .sums = track_new_sums(joined),
                   .counts_before = is_of_totals ? NULL : calloc(joined->sum_count, sizeof(int64_t))};
    if (self->sums != NULL && (is_of_totals || self->counts_before != NULL))
        return self;
    join_free(self);
    return NULL;
}

void join_free(join *self)
{
    if (self == NULL)
        return;
    free(self->sums);
    free(self->counts_before);
    free(self);
}

static bool read_on(join *self, size_t at)
{
    join_input *input = &self->inputs[at];
    const track_input *of = &self->joined->inputs[at];
    if (input->row != NULL && self->counts_before != NULL) {
        input->before = (time_range){input->row[HWS_ROW_START], input->row[HWS_ROW_END]};
        for (const track_leaf *leaf = of->leaves; leaf < of->leaves + of->series.count; leaf++)
            self->counts_before[leaf->sum_at] = input->row[leaf->sample_at];
    }
    *input = (join_input){self->read(self->arg, at), .before = input->before};
    return input->row != NULL;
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

/* How much of a row's count came in its first `ns`, if it went on at the rate of the row before until all was
 * there, and the rest came last. */
static double counted_within(double count, double rate_before, int64_t ns, int64_t row_ns)
{
    return ns >= row_ns ? count : fmin(count, rate_before * (double)ns);
}

/* Work tends to begin where a frame does. Shared out by time, a burst just after that edge would be charged
 * in part to the frame before; so where the edge cuts a short row, the row before it decides the shares. */
static void reshare_counts(join *self, size_t at, time_range inside)
{
    const join_input *input = &self->inputs[at];
    const track_input *of = &self->joined->inputs[at];
    int64_t start_ns = input->row[HWS_ROW_START];
    int64_t row_ns = input->row[HWS_ROW_END] - start_ns;
    for (const track_leaf *leaf = of->leaves; leaf < of->leaves + of->series.count; leaf++) {
        int64_t count = input->row[leaf->sample_at];
        int64_t before = self->counts_before[leaf->sum_at];
        if (leaf->kind != HWS_COUNT || count < 0 || before < 0 || count == before)
            continue;
        double rate = (double)before / (double)range_length(input->before);
        self->sums[leaf->sum_at].weighted +=
            counted_within((double)count, rate, inside.to_ns - start_ns, row_ns) -
            counted_within((double)count, rate, inside.from_ns - start_ns, row_ns) -
            (double)count * (double)range_length(inside) / (double)row_ns;
    }
}

static void add_row(join *self, size_t at)
{
    join_input *input = &self->inputs[at];
    time_range whole = {input->row[HWS_ROW_START], input->row[HWS_ROW_END]};
    time_range inside = step_within(&self->open, whole);
    track_add_row(&self->joined->inputs[at], 0, input->row, range_length(inside), self->sums);
    input->is_added = true;
    if (range_length(inside) <= 0 || range_length(inside) == range_length(whole) ||
        input->before.to_ns == 0 || input->before.to_ns != whole.from_ns)
        return;
    input->is_fine |= range_length(whole) <= LONGEST_FINE_NS &&
                      range_length(whole) <= (self->open.end_ns - self->open.start_ns) / 2;
    if (input->is_fine)
        reshare_counts(self, at, inside);
}

/* Whether the input's rows reach the open step's end. */
static bool fill_step(join *self, size_t at)
{
    join_input *input = &self->inputs[at];
    for (bool has_row = input->row != NULL || read_on(self, at); has_row; has_row = read_on(self, at)) {
        if (!input->is_added)
            add_row(self, at);
        if (input->row[HWS_ROW_END] >= self->open.end_ns)
            return true;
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
