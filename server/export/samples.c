#include "export/samples.h"

#include <math.h>
#include <stdlib.h>

const char *const export_event_kinds[] = {
    [HWS_EVENT_MARKER] = "marker", [HWS_EVENT_SPAN] = "span", [HWS_EVENT_KERNEL] = "kernel", NULL};

static bool open_meters(export_source *source, problem *why)
{
    series_list mixed = {calloc(source->series.count + 1, sizeof *mixed.indexes), 0};
    if (mixed.indexes == NULL)
        return refuse_memory(why);
    for (size_t at = 0; at < source->series.count; at++)
        if (hws_series_set_get(source->set, source->series.indexes[at])->stream == HWS_NONE)
            mixed.indexes[mixed.count++] = source->series.indexes[at];
    source->mixed = meter_open(source->session, mixed);
    free(mixed.indexes);
    source->totals = meter_open(source->session, source->series);
    meter_add(source->totals, source->range);
    return reader_succeeded(source->session, why);
}

static void note_damage(const reader *session, problem *note)
{
    cJSON *messages = cJSON_CreateArray();
    reader_report_damage(session, messages);
    problem_set(note, PROBLEM_NONE, NULL, "%s", json_text(cJSON_GetArrayItem(messages, 0), "message", ""));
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
                open_meters(&source, why) && write(&source, out, why) &&
                reader_succeeded(source.session, why);
    if (done)
        note_damage(source.session, why);
    meter_close(source.totals);
    meter_close(source.mixed);
    free(source.series.indexes);
    reader_close(source.session);
    return done && (!out->failed || refuse(why, PROBLEM_FAILED, NULL, "the export could not be written"));
}

/* A formula over several streams is given at the times of the slowest, where all its inputs mean something.
 */
int32_t export_stream_of(const export_source *source, int32_t index)
{
    int32_t slowest = hws_series_set_get(source->set, index)->stream;
    if (slowest != HWS_NONE)
        return slowest;
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(source->set, index, &count);
    for (size_t at = 0; at < count; at++) {
        int32_t stream = hws_series_set_get(source->set, leaves[at])->stream;
        if (slowest == HWS_NONE || reader_stream(source->session, stream)->period_ns >
                                       reader_stream(source->session, slowest)->period_ns)
            slowest = stream;
    }
    return slowest;
}

store_cursor *export_rows(export_source *source, int32_t stream, series_list series)
{
    return stream == HWS_NONE ? NULL : reader_rows(source->session, stream, series, source->range.from_ns);
}

store_cursor *export_series_rows(export_source *source, int32_t index)
{
    return export_rows(source, export_stream_of(source, index), (series_list){&index, 1});
}

const int64_t *export_next_row(const export_source *source, store_cursor *rows)
{
    const int64_t *row = store_cursor_next(rows);
    return row != NULL && row[HWS_ROW_END] <= source->range.to_ns ? row : NULL;
}

double export_row_coverage(const export_source *source, const hws_series *series, const int64_t *row)
{
    if (series->enabled == HWS_NONE)
        return 1;
    int64_t enabled = row[HWS_ROW_HEAD + hws_series_set_get(source->set, series->enabled)->column];
    int64_t running = row[HWS_ROW_HEAD + hws_series_set_get(source->set, series->running)->column];
    if (enabled == HWS_NOT_MEASURED || running == HWS_NOT_MEASURED)
        return NAN;
    return running >= enabled ? 1 : (double)running / (double)enabled;
}

sample export_sample(export_source *source, int32_t index, const hws_series *series, const int64_t *row)
{
    if (series->stream == HWS_NONE) {
        meter_reset(source->mixed);
        meter_add(source->mixed, (time_range){row[HWS_ROW_START], row[HWS_ROW_END]});
        return (sample){.number = meter_read(source->mixed, index).value};
    }
    if (series->kind == HWS_DERIVED)
        return (sample){.number = hws_series_row_value(source->set, index, row)};
    int64_t stored = row[HWS_ROW_HEAD + series->column];
    if (stored == HWS_NOT_MEASURED)
        return (sample){.number = NAN};
    double coverage = export_row_coverage(source, series, row);
    if (coverage == 1 && series->scale == 1)
        return (sample){true, stored, (double)stored};
    return (sample){.number = (double)stored * series->scale / coverage};
}

char *format_sample(char *at, sample value)
{
    if (value.exact)
        return format_integer(at, value.integer);
    return isfinite(value.number) ? format_number(at, value.number) : at;
}
