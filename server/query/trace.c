#include "query/trace.h"

#include <stdlib.h>

typedef enum { FROM_SUMMARIES, FROM_SAMPLES, ACROSS_STREAMS } trace_method;

struct trace {
    reader *source;
    series_list series;
    series_list leaves;
    trace_method method;
    tap tap;
    meter *across; /* Measures each step, for formulas across streams. */
    hws_sum *sums;
    int64_t *pick; /* A sample put together from a summary row. */
    bool has_pick;
    const int64_t *row;
    int level;
    trace_visitor visit;
    void *arg;
};

static trace_method method_of(const reader *source, int32_t index)
{
    const hws_series *series = hws_series_set_get(source->set, index);
    if (series->stream == HWS_NONE)
        return ACROSS_STREAMS;
    bool has_peaks = series->role != HWS_ROLE_INTERNAL && reader_summary_column(source, index) != HWS_NONE;
    return has_peaks ? FROM_SUMMARIES : FROM_SAMPLES;
}

static int32_t slowest_stream(const reader *source, int32_t series)
{
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(source->set, series, &count);
    int32_t slowest = HWS_NONE;
    for (size_t at = 0; at < count; at++) {
        int32_t stream = hws_series_set_get(source->set, leaves[at])->stream;
        if (at == 0 || reader_stream(source, stream)->period_ns > reader_stream(source, slowest)->period_ns)
            slowest = stream;
    }
    return slowest;
}

typedef struct {
    int32_t stream;
    trace_method method;
    size_t place;
} group_key;

static int compare_groups(const group_key *a, const group_key *b)
{
    return a->stream != b->stream ? a->stream - b->stream : (int)a->method - (int)b->method;
}

static int compare_keys(const void *left, const void *right)
{
    int order = compare_groups(left, right);
    return order != 0 ? order
                      : (int)((const group_key *)left)->place - (int)((const group_key *)right)->place;
}

void trace_each_group(reader *source, series_list series, void (*visit)(void *arg, const trace_group *group),
                      void *arg)
{
    group_key *keys = reader_allocate(source, series.count, sizeof *keys);
    int32_t *indexes = reader_allocate(source, series.count, sizeof *indexes);
    size_t *places = reader_allocate(source, series.count, sizeof *places);
    if (keys != NULL && indexes != NULL && places != NULL) {
        for (size_t at = 0; at < series.count; at++)
            keys[at] = (group_key){slowest_stream(source, series.indexes[at]),
                                   method_of(source, series.indexes[at]), at};
        qsort(keys, series.count, sizeof *keys, compare_keys);
        for (size_t first = 0, end = 0; first < series.count; first = end) {
            for (; end < series.count && compare_groups(&keys[first], &keys[end]) == 0; end++) {
                places[end] = keys[end].place;
                indexes[end] = series.indexes[places[end]];
            }
            visit(arg, &(trace_group){keys[first].stream, {indexes + first, end - first}, places + first});
        }
    }
    free(keys);
    free(indexes);
    free(places);
}

static void count_row(void *count, int level, const int64_t *row)
{
    *(int64_t *)count += samples_in_row(level);
}

int64_t count_samples(reader *source, int32_t stream, time_range range)
{
    int64_t count = 0;
    tap times = {0};
    if (stream != HWS_NONE)
        tap_open(&times, source, stream, (series_list){0}, (series_list){0});
    store_walk(times.walker, range.from_ns, range.to_ns, STORE_COARSEST, count_row, &count);
    tap_close(&times);
    return count;
}

trace *trace_open(reader *source, int32_t stream, series_list series)
{
    trace *self = reader_allocate(source, 0, sizeof *self);
    if (self == NULL)
        return NULL;
    *self =
        (trace){.source = source,
                .series = series,
                .leaves = reader_leaves(source, series),
                .method = method_of(source, series.indexes[0]),
                .sums = reader_allocate(source, (size_t)hws_series_set_count(source->set), sizeof(hws_sum))};
    size_t width = stream != HWS_NONE ? reader_stream(source, stream)->width : 0;
    self->pick = reader_allocate(source, HWS_ROW_HEAD + width, sizeof *self->pick);
    if (self->sums == NULL || self->pick == NULL) {
        trace_close(self);
        return NULL;
    }
    const series_list none = {0};
    if (self->method == ACROSS_STREAMS)
        self->across = meter_open(source, series);
    if (stream != HWS_NONE)
        tap_open(&self->tap, source, stream, self->method == ACROSS_STREAMS ? none : self->leaves,
                 self->method == FROM_SUMMARIES ? series : none);
    return self;
}

void trace_close(trace *self)
{
    if (self == NULL)
        return;
    tap_close(&self->tap);
    meter_close(self->across);
    free(self->leaves.indexes);
    free(self->sums);
    free(self->pick);
    free(self);
}

static void step_to(void *arg, int level, const int64_t *row)
{
    trace *self = arg;
    self->row = row;
    self->level = level;
    self->has_pick = false;
    if (self->method == ACROSS_STREAMS) {
        meter_reset(self->across);
        meter_add(self->across, (time_range){row[HWS_ROW_START], row[HWS_ROW_END]});
    }
    self->visit(self->arg, &(trace_step){level, row[HWS_ROW_START], row[HWS_ROW_END]});
}

void trace_walk(trace *self, time_range range, store_detail detail, trace_visitor visit, void *arg)
{
    self->visit = visit;
    self->arg = arg;
    store_walk(self->tap.walker, range.from_ns, range.to_ns,
               self->method == FROM_SUMMARIES ? detail : (store_detail){0}, step_to, self);
}

static double sample_value(const trace *self, size_t at, const int64_t *row)
{
    return self->method == ACROSS_STREAMS
               ? meter_read(self->across, self->series.indexes[at]).value
               : hws_series_row_value(self->source->set, self->series.indexes[at], row);
}

peaks trace_peaks(const trace *self, size_t at)
{
    if (self->level == 0)
        return peaks_of(sample_value(self, at, self->row));
    return summary_peaks(self->row + HWS_ROW_HEAD + self->source->summary_columns[self->series.indexes[at]]);
}

double trace_pick(trace *self, size_t at)
{
    if (self->level == 0)
        return sample_value(self, at, self->row);
    if (!self->has_pick) {
        self->pick[HWS_ROW_END] = self->row[HWS_ROW_HEAD + SUMMARY_PICK_LENGTH];
        for (const tap_leaf *leaf = self->tap.leaves; leaf < self->tap.leaves + self->tap.count; leaf++)
            self->pick[leaf->sample_at] = self->row[leaf->summary_at + SUMMARY_PICK];
        self->has_pick = true;
    }
    return sample_value(self, at, self->pick);
}

void trace_take(trace *self)
{
    tap_add(&self->tap, self->level, self->row, self->row[HWS_ROW_END] - self->row[HWS_ROW_START],
            self->sums);
    for (size_t at = 0; self->method == ACROSS_STREAMS && at < self->leaves.count; at++)
        sum_merge(&self->sums[self->leaves.indexes[at]], meter_sum(self->across, self->leaves.indexes[at]));
}

double trace_value(const trace *self, size_t at)
{
    return hws_series_read(self->source->set, self->series.indexes[at], self->sums).value;
}

void trace_reset(trace *self)
{
    for (size_t at = 0; at < self->leaves.count; at++)
        self->sums[self->leaves.indexes[at]] = (hws_sum){0};
}
