/* A session as JSON. */
#include <stdlib.h>
#include <string.h>

#include "session/parts.h"
#include "support/series_json.h"

enum { MOST_NOTES = 200, MOST_MARKERS = 10000 };

static cJSON *parse_stored(const char *json)
{
    problem ignored;
    return json_parse(json, strlen(json), "", &ignored);
}

static void add_tags(cJSON *row, const char *stored)
{
    cJSON *tags = json_add_array(row, "tags");
    cJSON *parsed = strcmp(stored, "[]") != 0 ? parse_stored(stored) : NULL;
    const cJSON *tag;
    cJSON_ArrayForEach (tag, parsed)
        if (cJSON_IsString(tag))
            json_add_text(tags, NULL, tag->valuestring);
    cJSON_Delete(parsed);
}

cJSON *session_row_json(const store_session *session)
{
    cJSON *row = cJSON_CreateObject();
    json_add_integer(row, "id", session->id);
    json_add_text(row, "name", session->name);
    json_add_text(row, "state", store_state_name(session->state));
    json_add_text(row, "started_at", session->started_at);
    json_add_milliseconds(row, "duration_ms", session->progress.duration_ns);
    json_add_integer(row, "samples", session->progress.samples);
    hws_loss lost = loss_of_stored(&session->progress);
    json_add_loss(row, &lost);
    json_add_flag(row, "simulated", session->simulated);
    json_add_milliseconds(row, "interval_ms", session->interval_ns);
    json_add_text(row, "notes", session->notes);
    add_tags(row, session->tags);
    return row;
}

static void add_object_of(cJSON *parent, const char *key, const char *stored)
{
    cJSON *parsed = parse_stored(stored);
    if (cJSON_IsObject(parsed)) {
        json_add(parent, key, parsed);
    } else {
        cJSON_Delete(parsed);
        json_add_object(parent, key);
    }
}

static void add_message(cJSON *messages, const char *message, const char *hint)
{
    cJSON *entry = json_add_object(messages, NULL);
    json_add_text(entry, "message", message);
    json_add_optional_text(entry, "hint", hint);
}

static bool add_note(void *messages, const hws_event *note)
{
    const cJSON *earlier;
    cJSON_ArrayForEach (earlier, (cJSON *)messages)
        if (strcmp(json_text(earlier, "message", ""), note->name) == 0)
            return true;
    add_message(messages, note->name, note->detail);
    return cJSON_GetArraySize(messages) < MOST_NOTES;
}

static bool add_condition(void *conditions, const hws_event *condition)
{
    cJSON_DeleteItemFromObjectCaseSensitive(conditions, condition->name);
    json_add_text(conditions, condition->name, condition->detail);
    return cJSON_GetArraySize(conditions) < MOST_NOTES;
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
    static const char *const kind_names[] = {"marker", "span", "kernel", "note", "condition"};
    cJSON *entry = cJSON_CreateObject();
    json_add_text(entry, "kind", kind_names[event->kind]);
    json_add_text(entry, "name", event->name);
    json_add_milliseconds(entry, "start", event->start_ns - origin_ns);
    json_add_milliseconds(entry, "end", event->end_ns - origin_ns);
    json_add_integer(entry, "thread", event->thread);
    json_add_integer(entry, "depth", event->depth);
    cJSON *detail = *event->detail == '{' ? parse_stored(event->detail) : NULL;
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
    cJSON *array;
    int64_t count;
} marker_list;

static bool add_marker(void *arg, const hws_event *marker)
{
    marker_list *markers = arg;
    if (markers->count++ < MOST_MARKERS)
        json_add(markers->array, NULL, marker_json(marker));
    return true;
}

void reader_report_damage(const reader *self, cJSON *messages)
{
    store_damage damage = store_view_damage(self->view);
    if (damage.chunks == 0)
        return;
    char loss[96] = "no samples are lost";
    if (damage.to_ns > 0)
        snprintf(loss, sizeof loss, "samples are missing between %.3f s and %.3f s",
                 (double)damage.from_ns / 1e9, (double)damage.to_ns / 1e9);
    char message[160];
    snprintf(message, sizeof message, "%zu stored chunk%s damaged: %s", damage.chunks,
             damage.chunks == 1 ? " is" : "s are", loss);
    add_message(messages, message, "the rest of the session is sound; check the disk that holds the store");
}

cJSON *reader_describe_briefly(reader *self)
{
    cJSON *session = session_row_json(reader_session(self));
    add_object_of(session, "settings", store_view_settings(self->view));
    add_object_of(session, "device", store_view_device(self->view));
    time_range whole = reader_whole(self);
    reader_events(self, HWS_EVENT_CONDITION, whole, add_condition, json_add_object(session, "conditions"));
    cJSON *messages = json_add_array(session, "messages");
    reader_events(self, HWS_EVENT_NOTE, whole, add_note, messages);
    reader_report_damage(self, messages);
    marker_list markers = {.array = json_add_array(session, "markers")};
    reader_events(self, HWS_EVENT_MARKER, whole, add_marker, &markers);
    if (markers.count > MOST_MARKERS)
        add_message(messages, "only the first 10000 markers are listed",
                    "the events route and `hwscope export` have the rest");
    return session;
}

static const char *label_of(const reader *self, int32_t series)
{
    int32_t stream = hws_series_set_get(self->set, series)->stream;
    return stream != HWS_NONE ? reader_stream(self, stream)->label : NULL;
}

void reader_name_series(const reader *self, int32_t series, cJSON *object)
{
    json_name_series(object, hws_series_set_get(self->set, series), label_of(self, series));
}

cJSON *reader_describe(reader *self, problem *why)
{
    cJSON *session = reader_describe_briefly(self);
    cJSON *list = json_add_array(session, "series");
    for (int32_t index = 0; index < self->stored_count; index++)
        if (hws_series_set_get(self->set, index)->role != HWS_ROLE_INTERNAL)
            json_describe_series(json_add_object(list, NULL), self->set, index, label_of(self, index));
    if (reader_succeeded(self, why) && (list != NULL || refuse_memory(why)))
        return session;
    cJSON_Delete(session);
    return NULL;
}
