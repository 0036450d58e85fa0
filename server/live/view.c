#include "live/view.h"

#include <stdlib.h>

#include "query/arrivals.h"
#include "query/plot_json.h"
#include "support/array.h"
#include "support/clock.h"

/* Streams faster than this are thinned. Slower ones, and frames, keep a point for each row. */
#define THINNED_BELOW_NS (4 * NS_PER_MS)
#define THINNED_POINT_NS (20 * NS_PER_MS)
#define TIME_GRAIN_NS 1000

typedef struct {
    plot points;
    arrivals *joined; /* For a track across streams. */
} live_chart;

struct live_view {
    const tally *counted;
    const int64_t *start_ns;
    bool is_watched;
    bool failed;
    int32_t tracked_series; /* Those before this one have their tracks. */
    track_list tracks;
    live_chart *charts; /* One for each track. */
    size_t chart_count;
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
    for (size_t at = 0; at < view->chart_count; at++) {
        plot_close(&view->charts[at].points);
        arrivals_free(view->charts[at].joined);
    }
    free(view->charts);
    tracks_free(&view->tracks);
    free(view);
}

void live_view_set_watched(live_view *view, bool watched)
{
    view->is_watched = watched;
}

static bool add_chart(live_view *view, const track *drawn)
{
    bool is_thinned = true;
    for (size_t at = 0; at < drawn->input_count; at++) {
        int64_t period_ns = view->counted->streams[drawn->inputs[at].stream].period_ns;
        is_thinned &= period_ns > 0 && period_ns < THINNED_BELOW_NS;
    }
    live_chart *chart = ARRAY_ADD(view->charts, view->chart_count);
    return chart != NULL &&
           plot_open(&chart->points, drawn, (time_range){*view->start_ns, INT64_MAX},
                     is_thinned ? THINNED_POINT_NS : 0) &&
           (drawn->input_count < 2 || (chart->joined = arrivals_new(drawn)) != NULL);
}

static bool chart_new_series(live_view *view)
{
    const tally *counted = view->counted;
    series_list chosen = {
        calloc((size_t)(counted->series_count - view->tracked_series), sizeof *chosen.indexes), 0};
    for (; chosen.indexes != NULL && view->tracked_series < counted->series_count; view->tracked_series++)
        if (hws_series_set_get(counted->set, view->tracked_series)->role == HWS_ROLE_CHOSEN)
            chosen.indexes[chosen.count++] = view->tracked_series;
    bool added = chosen.indexes != NULL && tracks_add(&view->tracks, (series_layout){counted->set}, chosen);
    while (added && view->chart_count < view->tracks.count)
        added = add_chart(view, view->tracks.items[view->chart_count]);
    free(chosen.indexes);
    return added;
}

static bool add_row(live_chart *chart, int32_t stream, const int64_t *row)
{
    if (chart->joined == NULL) {
        step next = step_of_row(0, row);
        plot_add(&chart->points, &next);
        return true;
    }
    bool added = arrivals_add(chart->joined, stream, row);
    for (const step *next; (next = arrivals_next(chart->joined)) != NULL;)
        plot_add(&chart->points, next);
    return added;
}

static void on_rows(void *self, int32_t stream, const int64_t *rows, size_t count)
{
    live_view *view = self;
    if (!view->is_watched || view->failed || view->counted->failed)
        return;
    view->failed = view->tracked_series < view->counted->series_count && !chart_new_series(view);
    size_t stride = HWS_ROW_HEAD + view->counted->streams[stream].width;
    for (live_chart *chart = view->charts; chart < view->charts + view->chart_count; chart++)
        for (size_t at = 0; !view->failed && at < count && track_reads(chart->points.drawn, stream); at++)
            view->failed = !add_row(chart, stream, rows + at * stride);
}

hws_sink live_view_sink(live_view *view)
{
    return (hws_sink){.self = view, .rows = on_rows};
}

static void take_points(const live_view *view, plot *points, cJSON *list)
{
    plot_end_point(points);
    for (size_t at = 0; points->count > 0 && at < points->drawn->series.count; at++) {
        cJSON *entry = json_add_object(list, NULL);
        json_add_text(entry, "name",
                      hws_series_set_get(view->counted->set, points->drawn->series.indexes[at])->name);
        text array = {0};
        plot_write_times(&array, points, *view->start_ns, TIME_GRAIN_NS);
        json_add_raw(entry, "t", &array);
        for (plot_figure which = 0; which < PLOT_FIGURES; which++) {
            plot_write_figures(&array, points, at, which);
            json_add_raw(entry, plot_figure_names[which], &array);
        }
    }
    points->count = 0;
}

void live_view_take_series(live_view *view, cJSON *batch)
{
    cJSON *list = json_add_array(batch, "series");
    for (size_t at = 0; at < view->chart_count; at++)
        take_points(view, &view->charts[at].points, list);
}
