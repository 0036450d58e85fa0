#include "query/samples.h"

#include <stdlib.h>

#include "query/plot_json.h"
#include "query/trace.h"
#include "session/parts.h"

enum { DEFAULT_POINTS = 1000, MOST_POINTS = 100000, MOST_VALUES = 4000000, VALUES_AT_ONCE = 1 << 17 };

/* One track's points, and what a chart needs to reach the edges of its window. */
typedef struct {
    plot points;
    text times;
    step first;
    step after; /* The one that the window ends in. Of these two only the times last. */
    double *after_values;
} chart;

typedef struct {
    const chart *of;
    size_t at;
} chart_line;

static bool each_step_fits(reader *source, const track *drawn, time_range range, int most)
{
    int64_t steps = count_steps(source, drawn, range);
    if (steps == 0 ||
        steps - 2 > most) /* The last may end after the window, and a join is counted roughly. */
        return steps == 0;
    int points = 0;
    step before = {0};
    if (drawn->input_count > 1) {
        trace *joined = trace_open(source, drawn, range);
        for (const step *next; (next = trace_next(joined)) != NULL && next->end_ns <= range.to_ns;
             before = *next)
            points += 1 + is_gap(&before, next);
        trace_close(joined);
        return points <= most;
    }
    store_cursor *times = reader_rows(source, drawn->inputs->stream, (series_list){0}, range.from_ns);
    for (const int64_t *row; (row = store_cursor_next(times)) != NULL && row[HWS_ROW_END] <= range.to_ns;) {
        step next = step_of_row(0, row);
        points += 1 + is_gap(&before, &next);
        before = next;
    }
    store_cursor_close(times);
    return points <= most;
}

static void add_step(void *arg, const step *next)
{
    chart *self = arg;
    if (self->first.end_ns == 0)
        self->first = *next;
    if (next->end_ns <= self->points.range.to_ns) {
        plot_add(&self->points, next);
        return;
    }
    self->after = *next;
    for (size_t at = 0; at < self->points.drawn->series.count; at++)
        self->after_values[at] = track_step_value(self->points.drawn, at, next);
}

static bool draw(chart *self, reader *source, const track *drawn, time_range range, int points)
{
    int64_t bin_ns =
        each_step_fits(source, drawn, range, points) ? 0 : (range_length(range) - 1) / points + 1;
    if (!plot_open(&self->points, drawn, range, bin_ns) ||
        (self->after_values = calloc(drawn->series.count, sizeof *self->after_values)) == NULL)
        return false;
    /* Where there are many points, half as many will do if that saves reading a finer level. */
    store_detail detail = {bin_ns > 0 ? STORE_LEVELS - 1 : 0, points >= 500 ? 2 * bin_ns : bin_ns};
    trace_walk(source, drawn, range, detail, add_step, self);
    plot_end_point(&self->points);
    plot_write_times(&self->times, &self->points, 0, 1);
    return !self->points.failed && !self->times.failed;
}

static void add_edges(cJSON *entry, chart_line line)
{
    const chart *self = line.of;
    if (self->first.end_ns > 0)
        json_add_milliseconds(entry, "start", self->first.start_ns);
    else
        json_add_text(entry, "start", NULL);
    if (self->after.end_ns == 0 || is_gap(&self->points.last, &self->after)) {
        json_add_text(entry, "after", NULL);
        return;
    }
    cJSON *after = json_add_object(entry, "after");
    json_add_milliseconds(after, "t", self->after.end_ns);
    json_add_number(after, "value", self->after_values[line.at]);
}

static void write_line(reader *source, int32_t index, chart_line line, text *out)
{
    cJSON *entry = cJSON_CreateObject();
    reader_name_series(source, index, entry);
    add_edges(entry, line);
    json_print_unclosed(out, entry);
    cJSON_Delete(entry);
    text_add(out, ",\"t\":");
    text_append(out, line.of->times.bytes, line.of->times.length);
    for (plot_figure which = 0; which < PLOT_FIGURES; which++) {
        text_printf(out, ",\"%s\":", plot_figure_names[which]);
        plot_write_figures(out, &line.of->points, line.at, which);
    }
    text_add(out, "}");
}

static void write_some(reader *source, series_list series, time_range range, int points, text *out)
{
    track_list tracks = reader_tracks(source, series);
    chart *charts = reader_allocate(source, tracks.count, sizeof *charts);
    chart_line *lines = reader_allocate(source, series.count, sizeof *lines);
    bool drawn = charts != NULL && lines != NULL && source->failure.code == PROBLEM_NONE;
    for (size_t at = 0; drawn && at < tracks.count; at++) {
        drawn = draw(&charts[at], source, tracks.items[at], range, points) || refuse_memory(&source->failure);
        for (size_t line = 0; line < tracks.items[at]->series.count; line++)
            lines[tracks.items[at]->places[line]] = (chart_line){&charts[at], line};
    }
    for (size_t at = 0; drawn && at < series.count && lines[at].of != NULL; at++) {
        text_append(out, ",", at > 0);
        write_line(source, series.indexes[at], lines[at], out);
    }
    for (size_t at = 0; charts != NULL && at < tracks.count; at++) {
        plot_close(&charts[at].points);
        text_finish(&charts[at].times);
        free(charts[at].after_values);
    }
    free(charts);
    free(lines);
    tracks_free(&tracks);
}

/* Unless a number was asked for, many series get fewer points each. */
static bool choose_points(int *points, size_t series, problem *why)
{
    if (*points < 0 || *points > MOST_POINTS)
        return refuse(why, PROBLEM_INVALID, "`hwscope export` gives every sample",
                      "points must be from 1 to %d", MOST_POINTS);
    int most = MOST_VALUES / (series > 0 ? (int)series : 1);
    *points = *points > 0 ? *points : most < DEFAULT_POINTS ? most : DEFAULT_POINTS;
    return *points <= most ||
           refuse(why, PROBLEM_TOO_LARGE,
                  "ask for fewer series or points; `hwscope export` gives every sample",
                  "%zu series of %d points are more than %d values", series, *points, MOST_VALUES);
}

bool samples_write(reader *source, series_list series, time_range range, int points, text *out, problem *why)
{
    if (!choose_points(&points, series.count, why))
        return false;
    text_add(out, "{\"from\":");
    text_milliseconds(out, range.from_ns);
    text_add(out, ",\"to\":");
    text_milliseconds(out, range.to_ns);
    text_add(out, ",\"series\":[");
    size_t at_once = VALUES_AT_ONCE / (size_t)points;
    for (size_t first = 0; first < series.count && !out->failed; first += at_once) {
        size_t count = series.count - first < at_once ? series.count - first : at_once;
        text_append(out, ",", first > 0);
        write_some(source, (series_list){series.indexes + first, count}, range, points, out);
        if (!reader_succeeded(source, why))
            return false;
    }
    cJSON *messages = cJSON_CreateArray();
    reader_report_damage(source, messages);
    text_add(out, "],\"messages\":");
    json_print(out, messages);
    text_add(out, "}");
    cJSON_Delete(messages);
    return !out->failed || refuse(why, PROBLEM_FAILED, NULL, "the samples could not be written");
}

bool sessions_write_samples(store *sessions, const session_query *query, text *out, problem *why)
{
    time_range range;
    series_list series;
    reader *source = reader_open_query(sessions, query, &range, &series, why);
    bool written = source != NULL && samples_write(source, series, range, query->points, out, why);
    free(series.indexes);
    reader_close(source);
    return written;
}
