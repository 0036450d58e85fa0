/* Markers, spans, kernels, notes and conditions, all as events. */
#include <string.h>

#include "session/parts.h"
#include "session/records.h"

const char *event_kind_name(hws_event_kind kind)
{
    static const char *const names[] = {"marker", "span", "kernel", "note", "condition"};
    return names[kind];
}

hws_event marker_event(const store_marker *marker)
{
    hws_marker_kind kind = HWS_MARKER_KINDS - 1;
    while (kind != HWS_MARKER_PLAIN && strcmp(hws_marker_kind_name(kind), marker->kind) != 0)
        kind--;
    return (hws_event){.kind = HWS_EVENT_MARKER,
                       .start_ns = marker->at_ns,
                       .end_ns = marker->at_ns,
                       .name = marker->text,
                       .detail = "",
                       .source = marker->source,
                       .thread = marker->thread,
                       .marker_kind = kind,
                       .marker_id = marker->id};
}

cJSON *marker_json(const hws_event *marker)
{
    cJSON *object = cJSON_CreateObject();
    json_add_integer(object, "id", marker->marker_id);
    json_add_milliseconds(object, "t", marker->start_ns);
    json_add_text(object, "text", marker->name);
    json_add_text(object, "kind", hws_marker_kind_name(marker->marker_kind));
    return object;
}

cJSON *event_json(const hws_event *event, int64_t origin_ns)
{
    cJSON *entry = cJSON_CreateObject();
    json_add_text(entry, "kind", event_kind_name(event->kind));
    json_add_text(entry, "name", event->name);
    json_add_milliseconds(entry, "start", event->start_ns - origin_ns);
    json_add_milliseconds(entry, "end", event->end_ns - origin_ns);
    json_add_integer(entry, "thread", event->thread);
    json_add_integer(entry, "depth", event->depth);
    cJSON *detail =
        *event->detail == '{' ? json_parse(event->detail, strlen(event->detail), "", &(problem){0}) : NULL;
    json_add(entry, "detail", detail != NULL ? detail : cJSON_CreateNull());
    if (event->kind != HWS_EVENT_MARKER)
        return entry;
    if (event->marker_id != 0)
        json_add_integer(entry, "id", event->marker_id);
    else
        json_add(entry, "id", cJSON_CreateNull());
    json_add_text(entry, "marker_kind", hws_marker_kind_name(event->marker_kind));
    return entry;
}

typedef struct {
    hws_event_kind kind;
    event_visitor visit;
    void *arg;
    bool goes_on;
} event_relay;

static void relay(void *arg, const hws_event *event)
{
    event_relay *self = arg;
    self->goes_on = self->visit(self->arg, event);
}

static bool relay_marker(void *arg, const store_marker *marker)
{
    const event_relay *self = arg;
    hws_event event = marker_event(marker);
    return self->visit(self->arg, &event);
}

static bool relay_remark(void *arg, const store_remark *remark)
{
    const event_relay *self = arg;
    return self->visit(self->arg, &(hws_event){self->kind, remark->at_ns, remark->at_ns, remark->name,
                                               remark->detail, remark->source});
}

static bool relay_record(void *arg, const hws_record *record)
{
    hws_sink_record(&(hws_sink){.self = arg, .event = relay}, record);
    return ((event_relay *)arg)->goes_on;
}

void reader_events(reader *self, hws_event_kind kind, time_range range, event_visitor visit, void *arg)
{
    event_relay to = {kind, visit, arg};
    /* A marker can be stored before the samples of its time are. */
    int64_t to_ns = range.to_ns == reader_whole(self).to_ns ? INT64_MAX : range.to_ns;
    if (kind == HWS_EVENT_MARKER)
        store_view_markers(self->view, range.from_ns, to_ns, relay_marker, &to);
    else if (kind == HWS_EVENT_SPAN || kind == HWS_EVENT_KERNEL)
        reader_records(self, kind == HWS_EVENT_SPAN ? &hws_span_records : &hws_kernel_records, range,
                       relay_record, &to);
    else
        store_view_remarks(self->view, event_kind_name(kind), relay_remark, &to);
}
