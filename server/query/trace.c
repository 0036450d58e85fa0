#include "query/trace.h"

#include <stdlib.h>

#include "query/join.h"
#include "session/parts.h"
#include "session/rows.h"

series_layout reader_layout(const reader *source)
{
    return (series_layout){source->set, source->summary_columns, source->stored_count};
}

track_list reader_tracks(reader *source, series_list series)
{
    track_list tracks = {0};
    if (!tracks_add(&tracks, reader_layout(source), series))
        (void)refuse_memory(&source->failure);
    return tracks;
}

static void count_row(void *count, int level, const int64_t *row)
{
    *(int64_t *)count += samples_in_row(level);
}

int64_t count_steps(reader *source, const track *followed, time_range range)
{
    int64_t fewest = 0;
    for (size_t at = 0; at < followed->input_count; at++) {
        int64_t count = 0;
        store_walker *times =
            reader_walker(source, followed->inputs[at].stream, (series_list){0}, (series_list){0});
        store_walk(times, range.from_ns, range.to_ns, STORE_COARSEST, count_row, &count);
        store_walker_close(times);
        fewest = at == 0 || count < fewest ? count : fewest;
    }
    /* A gap in one stream can split another's row. */
    return followed->input_count > 1 && fewest > 0 ? fewest + 1 : fewest;
}

struct trace {
    reader *source;
    const track *followed;
    time_range range;
    join *joined;
    bool has_ended;
    step current;
    store_cursor *cursors[];
};

static const int64_t *read_row(void *self, size_t input)
{
    return store_cursor_next(((trace *)self)->cursors[input]);
}

/* They begin with the longest row that the range begins in. */
static time_range limits_of_whole_steps(trace *self)
{
    const track *followed = self->followed;
    time_range longest = {self->range.from_ns, self->range.from_ns};
    for (size_t at = 0; at < followed->input_count; at++) {
        const int64_t *row = read_row(self, at);
        if (row != NULL && row[HWS_ROW_START] <= self->range.from_ns &&
            row[HWS_ROW_END] - row[HWS_ROW_START] > range_length(longest))
            longest = (time_range){row[HWS_ROW_START], row[HWS_ROW_END]};
    }
    for (size_t at = 0; at < followed->input_count; at++) {
        /* The join also looks at the row before its first. */
        store_cursor_seek(self->cursors[at], longest.from_ns);
        const int64_t *first = read_row(self, at);
        if (first != NULL)
            store_cursor_seek(self->cursors[at], first[HWS_ROW_START] > 0 ? first[HWS_ROW_START] - 1 : 0);
    }
    return (time_range){longest.from_ns, INT64_MAX};
}

/* A total is cut where the range is. A ratio is of whole steps, since part of a frame has no cost per frame.
 */
void trace_restart(trace *self, time_range range)
{
    if (self == NULL)
        return;
    const track *followed = self->followed;
    self->range = range;
    self->has_ended = followed->input_count == 0 || range_length(range) <= 0;
    for (size_t at = 0; at < followed->input_count; at++)
        store_cursor_seek(self->cursors[at], range.from_ns);
    if (followed->input_count < 2)
        return;
    bool is_cut = hws_series_has_total(hws_series_set_get(followed->layout.set, followed->series.indexes[0]));
    join_free(self->joined);
    if ((self->joined = join_new(followed, is_cut ? range : limits_of_whole_steps(self), read_row, self)) ==
        NULL)
        self->has_ended = !refuse_memory(&self->source->failure);
}

trace *trace_open(reader *source, const track *followed, time_range range)
{
    trace *self = reader_allocate(source, 0, sizeof *self + followed->input_count * sizeof(store_cursor *));
    if (self == NULL)
        return NULL;
    *self = (trace){.source = source, .followed = followed};
    for (size_t at = 0; at < followed->input_count; at++)
        self->cursors[at] =
            reader_rows(source, followed->inputs[at].stream, followed->inputs[at].series, range.from_ns);
    trace_restart(self, range);
    return self;
}

const step *trace_next(trace *self)
{
    if (self == NULL || self->has_ended)
        return NULL;
    const step *next = NULL;
    const int64_t *row;
    if (self->joined != NULL) {
        self->has_ended = (next = join_next(self->joined)) == NULL;
        next = next != NULL ? next : join_unfinished(self->joined);
    } else if ((row = read_row(self, 0)) != NULL) {
        self->current = step_of_row(0, row);
        next = &self->current;
    }
    self->has_ended |= next == NULL || next->end_ns >= self->range.to_ns;
    return next != NULL && next->start_ns < self->range.to_ns ? next : NULL;
}

void trace_close(trace *self)
{
    if (self == NULL)
        return;
    for (size_t at = 0; at < self->followed->input_count; at++)
        store_cursor_close(self->cursors[at]);
    join_free(self->joined);
    free(self);
}

typedef struct {
    step_visitor visit;
    void *arg;
} row_relay;

static void relay_row(void *arg, int level, const int64_t *row)
{
    const row_relay *relay = arg;
    step next = step_of_row(level, row);
    relay->visit(relay->arg, &next);
}

void trace_walk(reader *source, const track *followed, time_range range, store_detail detail,
                step_visitor visit, void *arg)
{
    if (followed->has_summaries && followed->input_count == 1 && detail.top_level > 0) {
        store_walker *walker =
            reader_walker(source, followed->inputs->stream, followed->leaves, followed->series);
        store_walk(walker, range.from_ns, range.to_ns, detail, relay_row, &(row_relay){visit, arg});
        store_walker_close(walker);
        return;
    }
    trace *steps = trace_open(source, followed, range);
    for (const step *next; (next = trace_next(steps)) != NULL;)
        visit(arg, next);
    trace_close(steps);
}
