/* JSON: {session, from, to, series: [{name, ..., t: [], duration: [], value: []}], events, frames, messages}.
 */
#include "export/writers.h"
#include "session/records.h"
#include "support/series_json.h"

typedef enum { FIELD_END, FIELD_DURATION, FIELD_VALUE } field;

static void write_array(export_source *source, int32_t index, field which, text *out)
{
    static const char *const keys[] = {"t", "duration", "value"};
    text_printf(out, ",\"%s\":[", keys[which]);
    export_rows rows = export_series_rows(source, index);
    for (size_t count = 0; !out->failed && export_next_row(&rows); count++) {
        text_append(out, ",", count > 0);
        if (which != FIELD_VALUE) {
            text_milliseconds(out, which == FIELD_DURATION ? range_length(rows.inside) : rows.inside.to_ns);
            continue;
        }
        sample value = export_sample(&rows, 0);
        if (value.exact)
            text_integer(out, value.integer);
        else
            text_number(out, value.number);
    }
    export_close_rows(&rows);
    text_add(out, "]");
}

static void write_series(export_source *source, int32_t index, text *out)
{
    const hws_series *series = hws_series_set_get(source->set, index);
    cJSON *entry = cJSON_CreateObject();
    json_add_text(entry, "name", series->name);
    json_add_text(entry, "kind", series_kind_name(series));
    json_add_text(entry, "unit", series->unit);
    json_add_optional_text(entry, "formula", series->formula);
    json_add_flag(entry, "estimated", (series->traits & HWS_ESTIMATED) != 0);
    json_add_number(entry, "coverage", meter_read(source->totals, index).coverage);
    json_print_unclosed(out, entry);
    cJSON_Delete(entry);
    for (field which = FIELD_END; which <= FIELD_VALUE; which++)
        write_array(source, index, which, out);
    text_add(out, "}");
}

typedef struct {
    text *out;
    size_t count;
} event_list;

static bool write_event(void *arg, const hws_event *event)
{
    event_list *list = arg;
    text *out = list->out;
    text_add(out, list->count++ > 0 ? ",\n" : "\n");
    cJSON *entry = event_json(event, 0);
    cJSON_DeleteItemFromObjectCaseSensitive(entry, "detail");
    json_add_text(entry, "detail", event->detail);
    json_print(out, entry);
    cJSON_Delete(entry);
    return !out->failed;
}

static bool write_frame(void *arg, const hws_record *frame)
{
    event_list *list = arg;
    text *out = list->out;
    text_add(out, list->count++ > 0 ? ",\n{\"start\":" : "\n{\"start\":");
    text_milliseconds(out, frame->start_ns);
    text_add(out, ",\"end\":");
    text_milliseconds(out, frame->end_ns);
    int64_t jank = frame->values[HWS_FRAME_JANK].number;
    text_add(out, ",\"jank\":");
    text_number(out, jank != HWS_NOT_MEASURED ? (double)jank : NAN);
    text_add(out, "}");
    return !out->failed;
}

bool write_json(export_source *source, text *out, problem *why)
{
    cJSON *session = reader_describe(source->session, why);
    if (session == NULL)
        return false;
    text_add(out, "{\"session\":");
    json_print(out, session);
    cJSON_Delete(session);
    text_add(out, ",\n\"from\":");
    text_milliseconds(out, source->range.from_ns);
    text_add(out, ",\"to\":");
    text_milliseconds(out, source->range.to_ns);
    text_add(out, ",\n\"series\":[");
    for (size_t at = 0; at < source->series.count; at++) {
        text_add(out, at > 0 ? ",\n" : "\n");
        write_series(source, source->series.indexes[at], out);
    }
    text_add(out, "],\n\"events\":[");
    event_list events = {.out = out};
    for (hws_event_kind kind = 0; export_event_kinds[kind] != NULL; kind++)
        reader_events(source->session, kind, source->range, write_event, &events);
    text_add(out, "],\n\"frames\":[");
    reader_records(source->session, &hws_frame_records, source->range, write_frame,
                   &(event_list){.out = out});
    text_add(out, "],\n\"messages\":");
    cJSON *messages = cJSON_CreateArray();
    reader_report_damage(source->session, messages);
    json_print(out, messages);
    cJSON_Delete(messages);
    text_add(out, "}\n");
    return true;
}
