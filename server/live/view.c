#include "live/view.h"

#include <math.h>
#include <stdlib.h>

#include "live/grid.h"
#include "support/clock.h"

/* Streams faster than this are thinned. Slower ones, frames among them, keep a point for each row. */
#define THINNED_BELOW_NS (4 * NS_PER_MS)
#define THINNED_POINT_NS (20 * NS_PER_MS)
enum { MAX_TIMED_EVENTS = 500 };

typedef struct {
    live_points points;
    bool is_shown;
    double min, max; /* Of the open point. */
    int64_t next_cell;
} series_view;

typedef struct {
    int64_t from_ns; /* Where the open point starts. */
    int64_t to_ns;   /* Where it ends so far, or where the last one ended. 0 before the first. */
} stream_view;

struct live_view {
    const tally *counted;
    const int64_t *start_ns;
    bool is_watched;
    bool failed;
    series_view *series;
    hws_sum *sums; /* Of the open points. */
    int32_t series_count;
    stream_view *streams;
    int32_t stream_count;
    bool needs_grid;
    live_grid grid;
    cJSON *events;
    int timed_events;
};

live_view *live_view_new(const tally *counted, const int64_t *start_ns)
{
    live_view *view = malloc(sizeof *view);
    if (view != NULL)
        *view = (live_view){.counted = counted, .start_ns = start_ns, .is_watched = true};
    return view;
}

void live_view_free(live_view *view)
{
    if (view == NULL)
        return;
    for (int32_t index = 0; index < view->series_count; index++)
        live_points_take(&view->series[index].points, "", NULL);
    live_grid_free(&view->grid);
    cJSON_Delete(view->events);
    free(view->series);
    free(view->sums);
    free(view->streams);
    free(view);
}

void live_view_set_watched(live_view *view, bool watched)
{
    view->is_watched = watched;
}

static void on_stream(void *self, int32_t index, const hws_stream *stream)
{
    live_view *view = self;
    stream_view *streams = view->failed ? NULL : realloc(view->streams, (index + 1) * sizeof *streams);
    if ((view->failed = streams == NULL))
        return;
    view->streams = streams;
    streams[view->stream_count++] = (stream_view){0};
}

static void on_series(void *self, int32_t index, const hws_series *series)
{
    live_view *view = self;
    if (view->failed || (view->failed = view->counted->failed))
        return;
    series_view *all = realloc(view->series, (index + 1) * sizeof *all);
    view->series = all != NULL ? all : view->series;
    hws_sum *sums = realloc(view->sums, (index + 1) * sizeof *sums);
    view->sums = sums != NULL ? sums : view->sums;
    if ((view->failed = all == NULL || sums == NULL))
        return;
    all[index] = (series_view){.is_shown = series->role == HWS_ROLE_CHOSEN, .min = NAN, .max = NAN};
    sums[index] = (hws_sum){0};
    view->series_count++;
    view->needs_grid |= all[index].is_shown && series->stream == HWS_NONE;
}

/* With nothing added since the point before, this one is a gap. */
static void close_point(live_view *view, int32_t stream, int64_t end_ns)
{
    const tally_stream *of = &view->counted->streams[stream];
    for (size_t at = 0; at < of->member_count; at++) {
        series_view *series = &view->series[of->members[at]];
        if (series->is_shown)
            live_points_add(&series->points, end_ns - *view->start_ns,
                            hws_series_read(view->counted->set, of->members[at], view->sums).value,
                            series->min, series->max);
        series->min = series->max = NAN;
    }
    for (size_t at = 0; at < of->member_count; at++)
        view->sums[of->members[at]] = (hws_sum){0};
    view->streams[stream].from_ns = view->streams[stream].to_ns = end_ns;
}

static void close_open_point(live_view *view, int32_t stream)
{
    if (view->streams[stream].to_ns > view->streams[stream].from_ns)
        close_point(view, stream, view->streams[stream].to_ns);
}

static void add_row(live_view *view, int32_t stream, const int64_t *row)
{
    const tally_stream *of = &view->counted->streams[stream];
    stream_view *open = &view->streams[stream];
    if (open->to_ns == 0)
        open->from_ns = open->to_ns = row[HWS_ROW_START];
    if (row[HWS_ROW_START] - open->to_ns > of->period_ns / 2) {
        close_open_point(view, stream);
        close_point(view, stream, row[HWS_ROW_START]);
    }
    tally_add_row(view->counted, stream, row, row[HWS_ROW_END] - row[HWS_ROW_START], view->sums);
    for (size_t at = 0; at < of->member_count; at++) {
        series_view *series = &view->series[of->members[at]];
        double value =
            series->is_shown ? hws_series_row_value(view->counted->set, of->members[at], row) : NAN;
        if (isfinite(value)) {
            series->min = fmin(series->min, value);
            series->max = fmax(series->max, value);
        }
    }
    open->to_ns = row[HWS_ROW_END];
    if (of->period_ns >= THINNED_BELOW_NS || open->to_ns - open->from_ns >= THINNED_POINT_NS)
        close_open_point(view, stream);
    if (view->needs_grid)
        live_grid_add_row(&view->grid, view->counted, stream, row, *view->start_ns);
}

static void on_rows(void *self, int32_t stream, const int64_t *row, size_t count)
{
    live_view *view = self;
    for (; view->is_watched && !view->failed && count > 0; count--) {
        add_row(view, stream, row);
        row += HWS_ROW_HEAD + view->counted->streams[stream].width;
    }
}

static void on_event(void *self, const hws_event *event)
{
    live_view *view = self;
    bool is_timed = event->kind == HWS_EVENT_SPAN || event->kind == HWS_EVENT_KERNEL;
    if (!view->is_watched ||
        (is_timed ? view->timed_events++ >= MAX_TIMED_EVENTS : event->kind != HWS_EVENT_MARKER))
        return;
    if (view->events == NULL)
        view->events = cJSON_CreateArray();
    cJSON *entry = json_add_object(view->events, NULL);
    json_add_text(entry, "kind", !is_timed ? "marker" : event->kind == HWS_EVENT_SPAN ? "span" : "kernel");
    json_add_text(entry, "name", event->name);
    json_add_milliseconds(entry, "start", event->start_ns - *view->start_ns);
    json_add_milliseconds(entry, "end", event->end_ns - *view->start_ns);
    json_add_integer(entry, "thread", event->thread);
    json_add_integer(entry, "depth", event->depth);
    json_add(entry, "detail", cJSON_CreateNull());
}

hws_sink live_view_sink(live_view *view)
{
    return (hws_sink){view, on_stream, on_series, on_rows, on_event};
}

void live_view_take(live_view *view, int64_t now_ns, cJSON *batch)
{
    for (int32_t stream = 0; !view->failed && stream < view->stream_count; stream++)
        close_open_point(view, stream);
    cJSON *list = json_add_array(batch, "series");
    for (int32_t index = 0; index < view->series_count; index++) {
        const hws_series *series = hws_series_set_get(view->counted->set, index);
        series_view *shown = &view->series[index];
        if (shown->is_shown && series->stream == HWS_NONE)
            live_grid_read(&view->grid, view->counted, index, *view->start_ns, now_ns, &shown->next_cell,
                           &shown->points);
        live_points_take(&shown->points, series->name, list);
    }
    json_add(batch, "events", view->events != NULL ? view->events : cJSON_CreateArray());
    view->events = NULL;
    view->timed_events = 0;
}
