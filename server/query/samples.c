/* A session's series as points to draw. A point is one sample, or when there are too many, all the samples
 * that end in one of `points` equal bins. */
#include <stdlib.h>

#include "query/trace.h"

enum { DEFAULT_POINTS = 1000, MOST_POINTS = 100000, MOST_VALUES = 4000000 };

typedef struct {
    reader *source;
    time_range range;
    int points;
    cJSON **entries;
} samples_request;

typedef struct {
    text value;
    text min;
    text max;
    peaks peaks;
    double after;
} plotted_series;

typedef struct {
    const samples_request *request;
    trace *trace;
    plotted_series *series;
    size_t count;
    text times;
    int64_t bin_ns; /* 0 when each sample is a point. */
    int64_t bin_end_ns;
    bool is_open; /* Steps have been taken that are not yet a point. */
    trace_step first;
    trace_step last;
    trace_step after; /* The sample that the window ends in. */
} plot;

/* Less than half a sample is only the time that a source takes between two readings. */
static bool is_gap(const trace_step *before, const trace_step *after)
{
    int64_t gap_ns = after->start_ns - before->end_ns;
    return before->end_ns > 0 && (gap_ns > (before->end_ns - before->start_ns) / 2 ||
                                  gap_ns > (after->end_ns - after->start_ns) / 2);
}

static bool each_sample_fits(const samples_request *request, int32_t stream)
{
    int64_t samples = count_samples(request->source, stream, request->range);
    if (samples == 0 || samples - 1 > request->points) /* The last may end after the window. */
        return samples == 0;
    int points = 0;
    store_cursor *cursor = reader_rows(request->source, stream, (series_list){0}, request->range.from_ns);
    trace_step before = {0};
    for (const int64_t *row; (row = store_cursor_next(cursor)) && row[HWS_ROW_END] <= request->range.to_ns;) {
        trace_step step = {0, row[HWS_ROW_START], row[HWS_ROW_END]};
        points += 1 + is_gap(&before, &step);
        before = step;
    }
    store_cursor_close(cursor);
    return points <= request->points;
}

static text *next_item(text *array)
{
    text_append(array, array->length == 0 ? "[" : ",", 1);
    return array;
}

/* With no steps taken, the point is all nulls. */
static void add_point(plot *self, int64_t at_ns)
{
    text_milliseconds(next_item(&self->times), at_ns);
    for (size_t at = 0; at < self->count; at++) {
        plotted_series *series = &self->series[at];
        text_number(next_item(&series->value), trace_value(self->trace, at));
        text_number(next_item(&series->min), series->peaks.low);
        text_number(next_item(&series->max), series->peaks.high);
        series->peaks = NO_PEAKS;
    }
    trace_reset(self->trace);
    self->is_open = false;
}

static void plot_step(void *arg, const trace_step *step)
{
    plot *self = arg;
    const time_range *range = &self->request->range;
    if (self->first.end_ns == 0)
        self->first = *step;
    if (step->end_ns > range->to_ns) {
        self->after = *step;
        for (size_t at = 0; at < self->count; at++)
            self->series[at].after = trace_pick(self->trace, at);
        return;
    }
    if (step->end_ns > self->bin_end_ns) {
        if (self->is_open)
            add_point(self, self->last.end_ns);
        /* A gap is drawn when it leaves a bin empty, so that it never adds to the number of points. */
        if (self->bin_ns == 0 ? is_gap(&self->last, step)
                              : self->last.end_ns > 0 && step->start_ns >= self->bin_end_ns + self->bin_ns)
            add_point(self, step->start_ns);
        if (self->bin_ns > 0)
            self->bin_end_ns =
                range->from_ns + ((step->end_ns - range->from_ns - 1) / self->bin_ns + 1) * self->bin_ns;
    }
    trace_take(self->trace);
    for (size_t at = 0; at < self->count; at++)
        peaks_merge(&self->series[at].peaks, trace_peaks(self->trace, at));
    self->is_open = true;
    self->last = *step;
}

/* Where there are many points, half as many will do if that saves reading a finer level. */
static store_detail detail_for(const plot *self)
{
    if (self->bin_ns == 0)
        return (store_detail){0};
    return (store_detail){STORE_LEVELS - 1, self->request->points >= 500 ? 2 * self->bin_ns : self->bin_ns};
}

static void add_array(reader *source, cJSON *entry, const char *key, text *items)
{
    text_add(items, items->length == 0 ? "[]" : "]");
    if (items->failed)
        (void)refuse_memory(&source->failure);
    json_add_raw(entry, key, items);
}

/* A chart needs these to reach the edges of its window. */
static void add_edges(const plot *self, size_t at, cJSON *entry)
{
    if (self->first.end_ns > 0)
        json_add_milliseconds(entry, "start", self->first.start_ns);
    else
        json_add_text(entry, "start", NULL);
    if (self->after.end_ns == 0 || is_gap(&self->last, &self->after)) {
        json_add_text(entry, "after", NULL);
        return;
    }
    cJSON *after = json_add_object(entry, "after");
    json_add_milliseconds(after, "t", self->after.end_ns);
    json_add_number(after, "value", self->series[at].after);
}

static void plot_group(void *arg, const trace_group *group)
{
    const samples_request *request = arg;
    reader *source = request->source;
    plot self = {.request = request,
                 .trace = trace_open(source, group->stream, group->series),
                 .series = reader_allocate(source, group->series.count, sizeof(plotted_series))};
    if (self.trace != NULL && self.series != NULL) {
        for (; self.count < group->series.count; self.count++)
            self.series[self.count].peaks = NO_PEAKS;
        if (!each_sample_fits(request, group->stream))
            self.bin_ns = (request->range.to_ns - request->range.from_ns - 1) / request->points + 1;
        trace_walk(self.trace, request->range, detail_for(&self), plot_step, &self);
        if (self.is_open)
            add_point(&self, self.last.end_ns);
    }
    for (size_t at = 0; at < self.count; at++) {
        cJSON *entry = request->entries[group->places[at]];
        text times = {.failed = self.times.failed};
        text_append(&times, self.times.bytes, self.times.length);
        add_array(source, entry, "t", &times);
        add_array(source, entry, "value", &self.series[at].value);
        add_array(source, entry, "min", &self.series[at].min);
        add_array(source, entry, "max", &self.series[at].max);
        add_edges(&self, at, entry);
    }
    text_finish(&self.times);
    free(self.series);
    trace_close(self.trace);
}

/* Unless a number was asked for, many series get fewer points each. */
static bool choose_points(samples_request *request, int asked, size_t series, problem *why)
{
    if (asked < 0 || asked > MOST_POINTS)
        return refuse(why, PROBLEM_INVALID, "`hwscope export` gives every sample",
                      "points must be from 1 to %d", MOST_POINTS);
    int most = MOST_VALUES / (series > 0 ? (int)series : 1);
    request->points = asked > 0 ? asked : most < DEFAULT_POINTS ? most : DEFAULT_POINTS;
    return request->points <= most ||
           refuse(why, PROBLEM_TOO_LARGE,
                  "ask for fewer series or points; `hwscope export` gives every sample",
                  "%zu series of %d points are more than %d values", series, asked, MOST_VALUES);
}

cJSON *sessions_samples(store *sessions, const session_query *query, problem *why)
{
    samples_request request = {0};
    series_list series;
    reader *source = request.source = reader_open_query(sessions, query, &request.range, &series, why);
    if (source == NULL)
        return NULL;
    cJSON *document = cJSON_CreateObject();
    json_add_milliseconds(document, "from", request.range.from_ns);
    json_add_milliseconds(document, "to", request.range.to_ns);
    cJSON *list = json_add_array(document, "series");
    if (choose_points(&request, query->points, series.count, &source->failure) &&
        (request.entries = reader_allocate(source, series.count, sizeof(cJSON *))) != NULL) {
        for (size_t at = 0; at < series.count; at++)
            reader_name_series(source, series.indexes[at], request.entries[at] = json_add_object(list, NULL));
        trace_each_group(source, series, plot_group, &request);
    }
    reader_report_damage(source, json_add_array(document, "messages"));
    free(request.entries);
    free(series.indexes);
    return reader_conclude(source, document, why);
}
