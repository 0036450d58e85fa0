#include "export/samples.h"

#include <math.h>
#include <stdlib.h>

#include "session/loss.h"

enum { MOST_INTERVALS = 10000000 };

const char *const export_event_kinds[] = {
    [HWS_EVENT_MARKER] = "marker", [HWS_EVENT_SPAN] = "span", [HWS_EVENT_KERNEL] = "kernel", NULL};

static bool open_totals(export_source *source, problem *why)
{
    source->totals = meter_open(source->session, source->series);
    meter_add(source->totals, source->range);
    return reader_succeeded(source->session, why);
}

static bool check_interval(const export_source *source, problem *why)
{
    int64_t interval_ns = source->query->interval_ns;
    return interval_ns == 0 ||
           (interval_ns > 0 && interval_ns < INT64_MAX / 2 &&
            range_length(source->range) / interval_ns <= MOST_INTERVALS) ||
           refuse(why, PROBLEM_INVALID, "give a longer interval, or none for the samples as they are",
                  "the interval must be above 0, and give at most %d rows", MOST_INTERVALS);
}

static void note_what_is_missing(const reader *session, problem *note)
{
    cJSON *messages = cJSON_CreateArray();
    reader_report_damage(session, messages);
    const char *damage = json_text(cJSON_GetArrayItem(messages, 0), "message", "");
    hws_loss loss = reader_loss(session);
    if (loss_is_any(&loss))
        problem_set(note, PROBLEM_NONE, NULL, "%s while recording%s%s", loss_words(&loss).text,
                    *damage != '\0' ? "; " : "", damage);
    else
        problem_set(note, PROBLEM_NONE, NULL, "%s", damage);
    cJSON_Delete(messages);
}

bool export_run(store *sessions, const session_query *query, export_writer write, text *out, problem *why)
{
    export_source source = {
        .sessions = sessions, .query = query, .session = reader_open(sessions, query->id, why)};
    if (source.session == NULL)
        return false;
    source.set = reader_series(source.session);
    bool done = reader_select(source.session, query->series, &source.series, why) &&
                reader_range(source.session, query->from_ms, query->to_ms, &source.range, why) &&
                check_interval(&source, why) && open_totals(&source, why) && write(&source, out, why) &&
                reader_succeeded(source.session, why);
    if (done)
        note_what_is_missing(source.session, why);
    meter_close(source.totals);
    free(source.series.indexes);
    reader_close(source.session);
    return done && (!out->failed || refuse(why, PROBLEM_FAILED, NULL, "the export could not be written"));
}

export_rows export_track_rows(export_source *source, const track *followed)
{
    export_rows rows = {followed, source->range, .interval_ns = source->query->interval_ns,
                        .inside.to_ns = source->range.from_ns};
    if (rows.interval_ns > 0)
        rows.intervals = meter_open(source->session, followed->series);
    else
        rows.steps = trace_open(source->session, followed, source->range);
    return rows;
}

export_rows export_series_rows(export_source *source, int32_t index)
{
    track_list own = reader_tracks(source->session, (series_list){&index, 1});
    export_rows rows = own.count > 0 ? export_track_rows(source, own.items[0]) : (export_rows){0};
    rows.own = own;
    return rows;
}

bool export_next_row(export_rows *rows)
{
    if (rows->intervals != NULL) {
        rows->inside = range_within((time_range){rows->inside.to_ns, rows->inside.to_ns + rows->interval_ns},
                                    rows->range);
        meter_reset(rows->intervals);
        meter_add(rows->intervals, rows->inside);
        return rows->has_row = range_length(rows->inside) > 0;
    }
    if ((rows->current = trace_next(rows->steps)) != NULL)
        rows->inside = step_within(rows->current, rows->range);
    return rows->has_row = rows->current != NULL;
}

void export_close_rows(export_rows *rows)
{
    trace_close(rows->steps);
    meter_close(rows->intervals);
    tracks_free(&rows->own);
}

double export_shown_value(const export_rows *rows, size_t at)
{
    return rows->intervals != NULL ? meter_read(rows->intervals, rows->followed->series.indexes[at]).value
                                   : track_step_value(rows->followed, at, rows->current);
}

sample export_sample(const export_rows *rows, size_t at)
{
    int32_t index = rows->followed->series.indexes[at];
    const hws_series *series = hws_series_set_get(rows->followed->layout.set, index);
    if (rows->intervals != NULL) {
        hws_reading reading = meter_read(rows->intervals, index);
        return (sample){reading.exact, meter_sum(rows->intervals, index).total,
                        hws_series_has_total(series) ? reading.total : reading.value, reading.coverage};
    }
    const step *of = rows->current;
    bool is_cut = range_length(rows->inside) < of->end_ns - of->start_ns && hws_series_has_total(series);
    bool is_as_stored = series->kind != HWS_DERIVED && series->scale == 1 && !is_cut;
    int64_t stored = is_as_stored ? of->row[HWS_ROW_HEAD + series->column] : HWS_NOT_MEASURED;
    if (stored != HWS_NOT_MEASURED && series->enabled == HWS_NONE)
        return (sample){true, stored, (double)stored, 1};
    if (!hws_series_has_total(series))
        return (sample){.number = track_step_value(rows->followed, at, of)};
    hws_reading reading = track_read_step(rows->followed, at, of);
    double number = reading.total;
    if (is_cut)
        number = number * (double)range_length(rows->inside) / (double)(of->end_ns - of->start_ns);
    return (sample){reading.exact && !is_cut, stored, number, reading.coverage};
}

char *format_sample(char *at, sample value)
{
    if (value.exact)
        return format_integer(at, value.integer);
    return isfinite(value.number) ? format_number(at, value.number) : at;
}
