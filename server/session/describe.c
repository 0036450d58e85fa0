/* A session as JSON. */
#include <stdlib.h>
#include <string.h>

#include "session/parts.h"
#include "support/series_json.h"

enum { MOST_NOTES = 300, MOST_MARKERS = 10000 };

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

static void word_lost_time(text *out, const char *what, store_lost_time lost)
{
    if (lost.to_ns > 0)
        text_printf(out, "%s are missing between %.3f s and %.3f s", what, (double)lost.from_ns / 1e9,
                    (double)lost.to_ns / 1e9);
}

void reader_report_damage(const reader *self, cJSON *messages)
{
    store_damage damage = store_view_damage(self->view);
    if (damage.chunks == 0)
        return;
    bool loses_samples = damage.samples.to_ns > 0;
    bool loses_records = damage.records.to_ns > 0;
    text message = {0};
    text_printf(&message, "%zu stored chunk%s damaged: ", damage.chunks,
                damage.chunks == 1 ? " is" : "s are");
    word_lost_time(&message, "samples", damage.samples);
    text_add(&message, loses_samples && loses_records   ? ", and "
                       : loses_samples || loses_records ? ""
                                                        : "no samples are lost");
    word_lost_time(&message, "spans, frames or other records", damage.records);
    add_message(messages, text_string(&message),
                "the rest of the session is sound; check the disk that holds the store");
    text_finish(&message);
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

cJSON *sessions_get(store *sessions, int64_t id, problem *why)
{
    reader *source = reader_open(sessions, id, why);
    cJSON *session = source != NULL ? reader_describe(source, why) : NULL;
    reader_close(source);
    return session;
}
