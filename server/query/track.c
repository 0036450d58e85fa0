#include "query/track.h"

#include <stdlib.h>

#include "session/rows.h"
#include "support/array.h"

static bool has_summaries(series_layout layout, int32_t index)
{
    const hws_series *series = hws_series_set_get(layout.set, index);
    /* Only Arm's ratios are worked out as they always were. */
    bool is_stale = (series->traits & SUMMARY_STALE_PEAKS) != 0 &&
                    (series->traits & (HWS_IDLE_IS_ZERO | HWS_GROWS)) != HWS_IDLE_IS_ZERO;
    return index < layout.summarised && layout.summary_columns[index] != HWS_NONE &&
           series->role != HWS_ROLE_INTERNAL && !is_stale;
}

static bool place_leaves(track *self)
{
    if ((self->all_leaves = calloc(self->leaves.count + 1, sizeof *self->all_leaves)) == NULL)
        return false;
    int32_t last = 0;
    for (size_t at = 0; at < self->leaves.count; at++) {
        int32_t index = self->leaves.indexes[at];
        self->first = at == 0 || index < self->first ? index : self->first;
        last = index > last ? index : last;
    }
    self->sum_count = (size_t)(last - self->first) + 1;
    track_input *input = NULL;
    for (size_t at = 0; at < self->leaves.count; at++) {
        int32_t index = self->leaves.indexes[at];
        const hws_series *leaf = hws_series_set_get(self->layout.set, index);
        if (input == NULL || input->stream != leaf->stream) {
            if ((input = ARRAY_ADD(self->inputs, self->input_count)) == NULL)
                return false;
            *input = (track_input){leaf->stream, {&self->leaves.indexes[at], 0}, &self->all_leaves[at]};
        }
        int32_t summary_column = index < self->layout.summarised ? self->layout.summary_columns[index] : 0;
        input->leaves[input->series.count++] =
            (track_leaf){.sum_at = (uint32_t)(index - self->first),
                         .kind = leaf->kind,
                         .sample_at = HWS_ROW_HEAD + (uint32_t)leaf->column,
                         .summary_at = HWS_ROW_HEAD + (uint32_t)summary_column};
    }
    return true;
}

track *track_new(series_layout layout, series_list series)
{
    track *self = malloc(sizeof *self);
    if (self == NULL)
        return NULL;
    *self = (track){.layout = layout,
                    .series = {calloc(series.count + 1, sizeof *series.indexes), series.count},
                    .places = calloc(series.count + 1, sizeof *self->places),
                    .has_summaries = true};
    if (self->series.indexes == NULL || self->places == NULL ||
        !series_leaves(layout.set, series, &self->leaves) || !place_leaves(self)) {
        track_free(self);
        return NULL;
    }
    for (size_t at = 0; at < series.count; at++) {
        self->series.indexes[at] = series.indexes[at];
        self->has_summaries &= has_summaries(layout, series.indexes[at]);
    }
    return self;
}

void track_free(track *self)
{
    if (self == NULL)
        return;
    free(self->series.indexes);
    free(self->places);
    free(self->inputs);
    free(self->leaves.indexes);
    free(self->all_leaves);
    free(self);
}

typedef struct {
    uint64_t streams; /* Its stream, or for several a hash of them. */
    int variant;      /* Series of the same streams that are still read in different ways. */
    size_t place;
} track_key;

static track_key key_of(series_layout layout, int32_t index, size_t place)
{
    const hws_series *series = hws_series_set_get(layout.set, index);
    if (series->stream != HWS_NONE)
        return (track_key){(uint64_t)series->stream, has_summaries(layout, index), place};
    track_key key = {.variant = 2 + hws_series_has_total(series), .place = place};
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(layout.set, index, &count);
    for (size_t at = 0; at < count; at++) {
        int32_t stream = hws_series_set_get(layout.set, leaves[at])->stream;
        size_t earlier = 0;
        while (hws_series_set_get(layout.set, leaves[earlier])->stream != stream)
            earlier++;
        key.streams += earlier == at ? (uint64_t)pick_one_of(INT64_MAX, stream) : 0;
    }
    return key;
}

static int compare_tracks(const track_key *a, const track_key *b)
{
    return a->streams != b->streams ? (a->streams > b->streams) - (a->streams < b->streams)
                                    : a->variant - b->variant;
}

static int compare_keys(const void *left, const void *right)
{
    int order = compare_tracks(left, right);
    return order != 0 ? order
                      : (int)((const track_key *)left)->place - (int)((const track_key *)right)->place;
}

bool tracks_add(track_list *list, series_layout layout, series_list series)
{
    track_key *keys = calloc(series.count + 1, sizeof *keys);
    int32_t *sorted = calloc(series.count + 1, sizeof *sorted);
    bool added = keys != NULL && sorted != NULL;
    for (size_t at = 0; added && at < series.count; at++)
        keys[at] = key_of(layout, series.indexes[at], at);
    if (added)
        qsort(keys, series.count, sizeof *keys, compare_keys);
    for (size_t first = 0, end = 0; added && first < series.count; first = end) {
        for (; end < series.count && compare_tracks(&keys[first], &keys[end]) == 0; end++)
            sorted[end] = series.indexes[keys[end].place];
        track *next = ARRAY_GROW(list->items, list->count)
                          ? track_new(layout, (series_list){sorted + first, end - first})
                          : NULL;
        for (size_t at = first; next != NULL && at < end; at++)
            next->places[at - first] = keys[at].place;
        if ((added = next != NULL))
            list->items[list->count++] = next;
    }
    free(keys);
    free(sorted);
    return added;
}

void tracks_free(track_list *list)
{
    for (size_t at = 0; at < list->count; at++)
        track_free(list->items[at]);
    free(list->items);
    *list = (track_list){0};
}

bool track_reads(const track *self, int32_t stream)
{
    for (size_t at = 0; at < self->input_count; at++)
        if (self->inputs[at].stream == stream)
            return true;
    return false;
}

hws_sum *track_new_sums(const track *self)
{
    return calloc(self->sum_count, sizeof(hws_sum));
}

void track_clear_sums(const track *self, hws_sum *sums)
{
    for (const track_leaf *leaf = self->all_leaves; leaf < self->all_leaves + self->leaves.count; leaf++)
        sums[leaf->sum_at] = (hws_sum){0};
}

void track_merge_sums(const track *self, hws_sum *into, const hws_sum *more)
{
    for (const track_leaf *leaf = self->all_leaves; leaf < self->all_leaves + self->leaves.count; leaf++)
        sum_merge(&into[leaf->sum_at], more[leaf->sum_at]);
}

void track_add_row(const track_input *input, int level, const int64_t *row, int64_t inside_ns, hws_sum *sums)
{
    int64_t row_ns = row[HWS_ROW_END] - row[HWS_ROW_START];
    for (const track_leaf *leaf = input->leaves; leaf < input->leaves + input->series.count; leaf++)
        if (level == 0)
            hws_sum_add(&sums[leaf->sum_at], leaf->kind, row[leaf->sample_at], row_ns, inside_ns);
        else
            sum_merge(&sums[leaf->sum_at], summary_sum(row + leaf->summary_at, leaf->kind, row_ns));
}

static void add_share(const track *self, const hws_sum *whole, double share, hws_sum *sums)
{
    for (const track_leaf *leaf = self->all_leaves; leaf < self->all_leaves + self->leaves.count; leaf++) {
        hws_sum of = whole[leaf->sum_at];
        sum_merge(&sums[leaf->sum_at], (hws_sum){.weighted = ((double)of.total + of.weighted) * share,
                                                 .measured_ns = llround((double)of.measured_ns * share)});
    }
}

void track_add_step(const track *self, const step *next, int64_t inside_ns, hws_sum *sums)
{
    if (next->row != NULL)
        track_add_row(self->inputs, next->level, next->row, inside_ns, sums);
    else if (inside_ns >= next->end_ns - next->start_ns)
        track_merge_sums(self, sums, next->sums);
    else if (inside_ns > 0)
        add_share(self, next->sums, (double)inside_ns / (double)(next->end_ns - next->start_ns), sums);
}

hws_reading track_read(const track *self, size_t at, const hws_sum *sums)
{
    return hws_series_read_from(self->layout.set, self->series.indexes[at], sums, self->first);
}

hws_reading track_read_step(const track *self, size_t at, const step *of)
{
    return of->row != NULL ? hws_series_read_row(self->layout.set, self->series.indexes[at], of->row)
                           : track_read(self, at, of->sums);
}

double track_step_value(const track *self, size_t at, const step *of)
{
    return of->row != NULL ? hws_series_row_value(self->layout.set, self->series.indexes[at], of->row)
                           : track_read(self, at, of->sums).value;
}

peaks track_peaks(const track *self, size_t at, const step *of)
{
    if (of->level == 0)
        return peaks_of(track_step_value(self, at, of));
    return summary_peaks(of->row + HWS_ROW_HEAD + self->layout.summary_columns[self->series.indexes[at]]);
}
