/* Peaks and percentiles. Peaks are always exact. Percentiles are exact up to MOST_VALUES samples; beyond that
 * they are those of a stratified random sample, one from each summary row of the finest level that fits. */
#include <stdlib.h>

#include "query/summary/parts.h"

enum { MOST_VALUES = 100000, MOST_PICKS = 60000, VALUES_AT_ONCE = 1 << 18 };

/* Moves the values below `limit` to the front and counts them. It has no branch, since none could be
 * predicted. */
static size_t partition(double *values, size_t count, double limit)
{
    size_t below = 0;
    for (size_t at = 0; at < count; at++) {
        double value = values[at];
        values[at] = values[below];
        values[below] = value;
        below += value < limit;
    }
    return below;
}

void place_rank(double *values, size_t count, size_t rank)
{
    for (int64_t turn = 0; count > 1; turn++) {
        double pivot = values[pick_one_of((int64_t)count, turn)];
        size_t below = partition(values, count, pivot);
        if (below == 0) { /* Set all that equal the least aside at once. */
            below = partition(values, count, nextafter(pivot, INFINITY));
            if (rank < below)
                return;
        }
        if (rank < below) {
            count = below;
        } else {
            values += below;
            count -= below;
            rank -= below;
        }
    }
}

void find_percentiles(spread *out, double *values, size_t count)
{
    static const unsigned percents[] = {50, 95, 99};
    double *results[] = {&out->p50, &out->p95, &out->p99};
    for (size_t at = 0, first = 0; at < 3; at++) {
        size_t rank = count > 0 ? (size_t)(((uint64_t)count * percents[at] + 99) / 100) - 1 : 0;
        place_rank(values + first, count - first, rank - first);
        *results[at] = count > 0 ? values[rank] : NAN;
        first = rank;
    }
}

typedef struct {
    reader *source;
    time_range range;
    spread *out;
} spreads_request;

/* Some of a group's series, in one walk. */
typedef struct {
    trace *trace;
    size_t count;
    const size_t *places;
    spread *out;
    int level;
    size_t room; /* For each series' values. */
    double *values;
    size_t *kept;
    int64_t loose_samples; /* Those met in steps finer than the level. */
} pass;

static bool is_picked(pass *self, const trace_step *step)
{
    if (step->level == self->level)
        return true;
    int64_t stratum = samples_in_row(self->level);
    int64_t first = self->loose_samples;
    self->loose_samples += samples_in_row(step->level);
    int64_t picked = first / stratum * stratum + pick_one_of(stratum, first / stratum);
    return picked >= first && picked < self->loose_samples;
}

static void take_step(void *arg, const trace_step *step)
{
    pass *self = arg;
    bool picked = is_picked(self, step);
    for (size_t at = 0; at < self->count; at++) {
        peaks found = trace_peaks(self->trace, at);
        peaks_merge(&self->out[self->places[at]].peaks, found);
        double value = !picked ? NAN : step->level == 0 ? found.low : trace_pick(self->trace, at);
        if (isfinite(value) && self->kept[at] < self->room)
            self->values[at * self->room + self->kept[at]++] = value;
    }
}

static void run_pass(pass *self, time_range range, int64_t samples)
{
    for (size_t at = 0; at < self->count; at++) {
        self->kept[at] = 0;
        self->out[self->places[at]] = (spread){.peaks = NO_PEAKS, .samples = samples};
    }
    self->loose_samples = 0;
    trace_walk(self->trace, range, (store_detail){self->level, INT64_MAX}, take_step, self);
    for (size_t at = 0; at < self->count; at++) {
        spread *out = &self->out[self->places[at]];
        find_percentiles(out, self->values + at * self->room, self->kept[at]);
        if (self->level > 0) /* Hoeffding's inequality. */
            out->rank_error = fmin(1, sqrt(log(2 / 0.05) / (2 * (double)self->kept[at])));
    }
}

static void spread_group(void *arg, const trace_group *group)
{
    const spreads_request *request = arg;
    int64_t samples = count_samples(request->source, group->stream, request->range);
    pass self = {.out = request->out};
    while (self.level < STORE_LEVELS - 1 &&
           samples / samples_in_row(self.level) > (self.level == 0 ? MOST_VALUES : MOST_PICKS))
        self.level++;
    int64_t picks = samples / samples_in_row(self.level);
    self.room = 2 + (size_t)(picks < MOST_VALUES ? picks : MOST_VALUES);
    size_t at_once = VALUES_AT_ONCE / self.room;
    at_once = at_once < group->series.count ? at_once : group->series.count;
    self.values = reader_allocate(request->source, at_once * self.room, sizeof *self.values);
    self.kept = reader_allocate(request->source, at_once, sizeof *self.kept);

    for (size_t first = 0; self.values && self.kept && first < group->series.count; first += at_once) {
        self.count = group->series.count - first < at_once ? group->series.count - first : at_once;
        self.places = group->places + first;
        self.trace = trace_open(request->source, group->stream,
                                (series_list){group->series.indexes + first, self.count});
        if (self.trace != NULL)
            run_pass(&self, request->range, samples);
        trace_close(self.trace);
    }
    free(self.values);
    free(self.kept);
}

void summary_spreads(reader *source, series_list series, time_range range, spread *out)
{
    trace_each_group(source, series, spread_group, &(spreads_request){source, range, out});
}
