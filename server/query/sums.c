#include <stdlib.h>

#include "query/tap.h"

struct meter {
    const hws_series_set *set;
    series_list leaves;
    hws_sum *sums;
    tap *taps;
    size_t tap_count;
};

meter *meter_open(reader *source, series_list series)
{
    meter *self = reader_allocate(source, 0, sizeof *self);
    if (self == NULL)
        return NULL;
    self->set = source->set;
    self->leaves = reader_leaves(source, series);
    self->sums = reader_allocate(source, (size_t)hws_series_set_count(self->set), sizeof *self->sums);
    if (self->sums == NULL) {
        meter_close(self);
        return NULL;
    }
    int32_t *leaves = self->leaves.indexes;
    for (size_t first = 0, end = 0; first < self->leaves.count; first = end) {
        int32_t stream = hws_series_set_get(self->set, leaves[first])->stream;
        while (end < self->leaves.count && hws_series_set_get(self->set, leaves[end])->stream == stream)
            end++;
        if (reader_grow(source, &self->taps, self->tap_count, sizeof(tap)) != NULL)
            tap_open(&self->taps[self->tap_count++], source, stream,
                     (series_list){leaves + first, end - first}, (series_list){0});
    }
    return self;
}

void meter_close(meter *self)
{
    if (self == NULL)
        return;
    for (size_t at = 0; at < self->tap_count; at++)
        tap_close(&self->taps[at]);
    free(self->taps);
    free(self->sums);
    free(self->leaves.indexes);
    free(self);
}

void meter_reset(meter *self)
{
    for (size_t at = 0; self != NULL && at < self->leaves.count; at++)
        self->sums[self->leaves.indexes[at]] = (hws_sum){0};
}

typedef struct {
    const tap *tap;
    time_range window;
    hws_sum *sums;
} adder;

static void add_row(void *arg, int level, const int64_t *row)
{
    const adder *to = arg;
    int64_t from_ns = row[HWS_ROW_START] > to->window.from_ns ? row[HWS_ROW_START] : to->window.from_ns;
    int64_t to_ns = row[HWS_ROW_END] < to->window.to_ns ? row[HWS_ROW_END] : to->window.to_ns;
    tap_add(to->tap, level, row, to_ns - from_ns, to->sums);
}

void meter_add(meter *self, time_range window)
{
    for (size_t at = 0; self != NULL && at < self->tap_count; at++)
        store_walk(self->taps[at].walker, window.from_ns, window.to_ns, STORE_COARSEST, add_row,
                   &(adder){&self->taps[at], window, self->sums});
}

hws_reading meter_read(const meter *self, int32_t series)
{
    return self != NULL ? hws_series_read(self->set, series, self->sums)
                        : (hws_reading){.value = NAN, .total = NAN, .coverage = NAN};
}

hws_sum meter_sum(const meter *self, int32_t series)
{
    return self != NULL ? self->sums[series] : (hws_sum){0};
}
