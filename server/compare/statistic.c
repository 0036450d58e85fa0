#include "compare/statistic.h"

#include <ctype.h>
#include <strings.h>

#include "query/summary/frames.h"
#include "query/trace.h"
#include "support/array.h"
#include "support/statistics.h"

static double percent_of(const char *function)
{
    char *end;
    double percent = strtod(function + 1, &end);
    if (function[0] == 'p' && percent > 0 && percent < 100 && *end == '\0')
        return percent;
    return strcmp(function, "min") == 0 ? 0 : strcmp(function, "max") == 0 ? 100 : NAN;
}

bool statistic_parse(const char *typed, statistic *out)
{
    *out = (statistic){0};
    int inside = 0;
    const char *end = strrchr(typed, ')');
    if (sscanf(typed, " %7[A-Za-z0-9.] ( %n", out->function, &inside) != 1 || inside == 0 || end == NULL ||
        end[1 + strspn(end + 1, " \t\r\n")] != '\0')
        return false;
    for (char *at = out->function; *at != '\0'; at++)
        *at = (char)tolower((unsigned char)*at);
    const char *name = typed + inside;
    out->is_of_spans = strncasecmp(name, "span:", 5) == 0;
    name += out->is_of_spans ? 5 + strspn(name + 5, " ") : 0;
    while (end > name && isspace((unsigned char)end[-1]))
        end--;
    snprintf(out->of, sizeof out->of, "%.*s", (int)(end - name), name);
    out->percent = percent_of(out->function);
    return end > name && (!isnan(out->percent) || strcmp(out->function, "mean") == 0);
}

typedef struct {
    double *values;
    size_t count;
    bool out_of_memory;
} value_list;

static void add_value(value_list *list, double value)
{
    if (!isfinite(value))
        return;
    if (ARRAY_GROW(list->values, list->count))
        list->values[list->count++] = value;
    else
        list->out_of_memory = true;
}

double statistic_of_values(double percent, double *values, size_t count)
{
    if (count == 0 || isnan(percent))
        return statistics_mean(values, count);
    size_t rank = (size_t)fmax(1, ceil((double)count * percent / 100 - 1e-9)) - 1;
    place_rank(values, count, rank);
    return values[rank];
}

/* Frees the list. */
static double take_statistic(const statistic *self, value_list *list)
{
    double value = list->out_of_memory ? NAN : statistic_of_values(self->percent, list->values, list->count);
    free(list->values);
    return value;
}

run_value statistic_of_spans(const statistic *self, const stretch_list *spans, const cover *over)
{
    value_list lengths = {0};
    const time_range *next = over->items;
    for (size_t at = 0; at < spans->count && next < over->items + over->count;) {
        time_range span = spans->items[at].range;
        if (span.from_ns >= next->to_ns) {
            next++;
            continue;
        }
        if (span.from_ns >= next->from_ns)
            add_value(&lengths, (double)range_length(span));
        at++;
    }
    return (run_value){.value = take_statistic(self, &lengths), .coverage = 1};
}

/* A source that only counts frames has samples that are means of many. */
static bool knows_single_frames(const reduction *reducing)
{
    bool knows = false;
    for (size_t at = 0; !knows && at < reducing->over->count; at++) {
        frame_statistics *frames = frame_statistics_of(reducing->session, reducing->over->items[at]);
        knows = frames != NULL && !isnan(frames->times.p50);
        free(frames);
    }
    return knows;
}

/* `whole` gets those of the samples that the cover does not cut. */
static void gather_samples(const reduction *reducing, int32_t series, value_list *all, value_list *whole)
{
    track_list tracks = reader_tracks(reducing->session, (series_list){&series, 1});
    int64_t until_ns = INT64_MIN;
    for (size_t at = 0; tracks.count > 0 && at < reducing->over->count; at++) {
        time_range window = reducing->over->items[at];
        trace *steps = trace_open(reducing->session, tracks.items[0], window);
        for (const step *next; (next = trace_next(steps)) != NULL; until_ns = next->end_ns) {
            double value = next->start_ns >= until_ns ? track_step_value(tracks.items[0], 0, next) : NAN;
            add_value(all, value);
            if (reducing->is_cut && next->start_ns >= window.from_ns && next->end_ns <= window.to_ns)
                add_value(whole, value);
        }
        trace_close(steps);
    }
    tracks_free(&tracks);
}

run_value statistic_of_series(const statistic *self, const reduction *reducing, int32_t series)
{
    if (isnan(self->percent)) {
        reduction per_second = *reducing;
        per_second.per = PER_SECOND;
        return reduce(&per_second, series);
    }
    bool is_frame_time = series == hws_series_set_find(reader_series(reducing->session), "frame.time");
    if (is_frame_time && !knows_single_frames(reducing))
        return RUN_NOT_MEASURED;
    value_list all = {0};
    value_list whole = {0};
    gather_samples(reducing, series, &all, &whole);
    run_value result = {.value = take_statistic(self, &all),
                        .coverage = meter_read(reducing->sums, series).coverage};
    double of_whole = take_statistic(self, &whole);
    /* A frame is one thing, wherever a marker falls in it. Another sample may owe its value to the outside.
     */
    if (reducing->is_cut && !is_frame_time) {
        result.below = isnan(of_whole) ? INFINITY : fmax(0, result.value - of_whole);
        result.above = isnan(of_whole) ? INFINITY : fmax(0, of_whole - result.value);
    }
    return result;
}
