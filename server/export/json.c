/* JSON: {session, series: [{name, ..., t: [], duration: [], value: []}], events, messages}. */
#include "export/writers.h"

typedef enum { FIELD_END, FIELD_DURATION, FIELD_VALUE } field;

static void write_array(export_source *source, int32_t index, field which, text *out)
{
    static const char *const keys[] = {"t", "duration", "value"};
    const hws_series *series = hws_series_set_get(source->set, index);
    text_printf(out, ",\"%s\":[", keys[which]);
    store_cursor *rows = export_series_rows(source, index);
    const int64_t *row;
    for (size_t count = 0; !out->failed && (row = export_next_row(source, rows)) != NULL; count++) {
        text_append(out, ",", count > 0);
        if (which != FIELD_VALUE) {
            text_milliseconds(out, row[HWS_ROW_END] - (which == FIELD_DURATION ? row[HWS_ROW_START] : 0));
            continue;
        }
        sample value = export_sample(source, index, series, row);
        if (value.exact)
            text_integer(out, value.integer);
        else
            text_number(out, value.number);
    }
    store_cursor_close(rows);
    text_add(out, "]");
}

static void write_member(text *out, const char *key, const char *value)
{
    text_printf(out, ",\"%s\":", key);
    json_print_text(out, value);
}

static void write_series(export_source *source, int32_t index, text *out)
{
    const hws_series *series = hws_series_set_get(source->set, index);
    text_add(out, "{\"name\":");
    json_print_text(out, series->name);
    write_member(out, "kind", kind_name(series->kind));
    write_member(out, "unit", series->unit);
    text_add(out, ",\"coverage\":");
    text_number(out, meter_read(source->totals, index).coverage);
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
    text_printf(out, "%s\n{\"kind\":\"%s\"", list->count++ > 0 ? "," : "", export_event_kinds[event->kind]);
    write_member(out, "name", event->name);
    text_add(out, ",\"start\":");
    text_milliseconds(out, event->start_ns);
    text_add(out, ",\"end\":");
    text_milliseconds(out, event->end_ns);
    text_printf(out, ",\"thread\":%d,\"depth\":%d", event->thread, event->depth);
    write_member(out, "detail", event->detail);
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
    text_add(out, ",\n\"series\":[");
    for (size_t at = 0; at < source->series.count; at++) {
        text_add(out, at > 0 ? ",\n" : "\n");
        write_series(source, source->series.indexes[at], out);
    }
    text_add(out, "],\n\"events\":[");
    event_list events = {.out = out};
    for (hws_event_kind kind = 0; export_event_kinds[kind] != NULL; kind++)
        reader_events(source->session, kind, source->range, write_event, &events);
    text_add(out, "],\n\"messages\":");
    cJSON *messages = cJSON_CreateArray();
    reader_report_damage(source->session, messages);
    json_print(out, messages);
    cJSON_Delete(messages);
    text_add(out, "}\n");
    return true;
}
