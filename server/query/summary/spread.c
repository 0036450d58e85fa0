/* Peaks and percentiles. Peaks are always exact. Percentiles are exact up to MOST_VALUES samples; beyond that
 * they are those of a stratified random sample, one from each summary row of the finest level that fits. */
#include "query/summary/spread.h"

#include <stdlib.h>

#include "query/trace.h"
#include "session/parts.h"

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

/* Some of a track's series, in one walk. */
typedef struct {
    const track *part;
    const size_t *places;
    spread *out;
    int level;
    size_t room; /* For each series' values. */
    double *values;
    size_t *kept;
    int64_t *pick; /* A sample put together from a summary row. */
    int64_t samples;
    int64_t loose_samples; /* Those met in steps finer than the level. */
} pass;

static bool is_picked(pass *self, const step *next)
{
    if (next->level == self->level)
        return true;
    int64_t stratum = samples_in_row(self->level);
    int64_t first = self->loose_samples;
    self->loose_samples += samples_in_row(next->level);
    int64_t picked = first / stratum * stratum + pick_one_of(stratum, first / stratum);
    return picked >= first && picked < self->loose_samples;
}

static step pick_from(const pass *self, const int64_t *summary)
{
    const track_input *input = self->part->inputs;
    self->pick[HWS_ROW_END] = summary[HWS_ROW_HEAD + SUMMARY_PICK_LENGTH];
    for (const track_leaf *leaf = input->leaves; leaf < input->leaves + input->series.count; leaf++)
        self->pick[leaf->sample_at] = summary[leaf->summary_at + SUMMARY_PICK];
    return step_of_row(0, self->pick);
}

static void take_step(void *arg, const step *next)
{
    pass *self = arg;
    self->samples += samples_in_row(next->level);
    bool picked = is_picked(self, next);
    step pick = picked && next->level > 0 ? pick_from(self, next->row) : *next;
    for (size_t at = 0; at < self->part->series.count; at++) {
        peaks found = track_peaks(self->part, at, next);
        peaks_merge(&self->out[self->places[at]].peaks, found);
        double value = !picked ? NAN : next->level == 0 ? found.low : track_peaks(self->part, at, &pick).low;
        if (isfinite(value) && self->kept[at] < self->room)
            self->values[at * self->room + self->kept[at]++] = value;
    }
}

static void run_pass(pass *self, reader *source, time_range range)
{
    for (size_t at = 0; at < self->part->series.count; at++) {
        self->kept[at] = 0;
        self->out[self->places[at]] = (spread){.peaks = NO_PEAKS};
    }
    self->samples = self->loose_samples = 0;
    trace_walk(source, self->part, range, (store_detail){self->level, INT64_MAX}, take_step, self);
    for (size_t at = 0; at < self->part->series.count; at++) {
        spread *out = &self->out[self->places[at]];
        out->samples = self->samples;
        find_percentiles(out, self->values + at * self->room, self->kept[at]);
        if (self->level > 0) /* Hoeffding's inequality. */
            out->rank_error = fmin(1, sqrt(log(2 / 0.05) / (2 * (double)self->kept[at])));
    }
}

static void spread_track(reader *source, const track *all, time_range range, spread *out)
{
    int64_t samples = count_steps(source, all, range);
    pass self = {.out = out};
    while (self.level < STORE_LEVELS - 1 &&
           samples / samples_in_row(self.level) > (self.level == 0 ? MOST_VALUES : MOST_PICKS))
        self.level++;
    int64_t picks = samples / samples_in_row(self.level);
    self.room = 2 + (size_t)(picks < MOST_VALUES ? picks : MOST_VALUES);
    size_t at_once = VALUES_AT_ONCE / self.room;
    at_once = at_once < all->series.count ? at_once : all->series.count;
    size_t width = all->input_count > 0 ? reader_stream(source, all->inputs->stream)->width : 0;
    self.values = reader_allocate(source, at_once * self.room, sizeof *self.values);
    self.kept = reader_allocate(source, at_once, sizeof *self.kept);
    self.pick = reader_allocate(source, HWS_ROW_HEAD + width, sizeof *self.pick);

    for (size_t first = 0; self.values && self.kept && self.pick && first < all->series.count;
         first += at_once) {
        size_t count = all->series.count - first < at_once ? all->series.count - first : at_once;
        track_list part = reader_tracks(source, (series_list){all->series.indexes + first, count});
        self.places = all->places + first;
        if ((self.part = part.count > 0 ? part.items[0] : NULL) != NULL)
            run_pass(&self, source, range);
        tracks_free(&part);
    }
    free(self.values);
    free(self.kept);
    free(self.pick);
}

void summary_spreads(reader *source, series_list series, time_range range, spread *out)
{
    track_list tracks = reader_tracks(source, series);
    for (size_t at = 0; at < tracks.count; at++)
        spread_track(source, tracks.items[at], range, out);
    tracks_free(&tracks);
}
