/* What users write into a session: its name, notes, tags and markers. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "session/parts.h"
#include "support/clock.h"

char *sessions_tidy_line(const char *value, const char *what, size_t most, problem *why)
{
    while (isspace((unsigned char)*value))
        value++;
    size_t length = strlen(value);
    while (length > 0 && isspace((unsigned char)value[length - 1]))
        length--;
    if (length == 0 || length > most) {
        problem_set(why, PROBLEM_INVALID, "give a few words", "%s must be 1 to %zu bytes long", what, most);
        return NULL;
    }
    char *line = valid_utf8(value);
    if (line == NULL) {
        (void)refuse_memory(why);
        return NULL;
    }
    line[length] = '\0';
    for (char *at = line; *at != '\0'; at++)
        if (iscntrl((unsigned char)*at))
            *at = ' ';
    return line;
}

static bool get_text(const cJSON *changes, const char *key, const char **value, problem *why)
{
    *value = json_text(changes, key, NULL);
    return *value != NULL || json_get(changes, key) == NULL ||
           refuse(why, PROBLEM_INVALID, "put it in double quotes", "%s must be a string", key);
}

static bool add_tag(cJSON *tags, const cJSON *given, problem *why)
{
    char *tag = sessions_tidy_line(json_text(given, NULL, ""), "a tag", MAX_TAG_LENGTH, why);
    if (tag == NULL)
        return false;
    const cJSON *other = tags->child;
    while (other != NULL && strcasecmp(other->valuestring, tag) != 0)
        other = other->next;
    if (other == NULL)
        json_add_text(tags, NULL, tag);
    free(tag);
    return true;
}

static bool print_tags(text *out, const cJSON *given, problem *why)
{
    if (!cJSON_IsArray(given) || cJSON_GetArraySize(given) > MAX_TAGS)
        return refuse(why, PROBLEM_INVALID, "send {\"tags\": [\"menu\", \"release\"]}",
                      "tags must be an array of at most %d strings", MAX_TAGS);
    cJSON *tags = cJSON_CreateArray();
    bool printed = tags != NULL || refuse_memory(why);
    for (const cJSON *tag = given->child; printed && tag != NULL; tag = tag->next)
        printed = add_tag(tags, tag, why);
    json_print(out, tags);
    cJSON_Delete(tags);
    return printed && (!out->failed || refuse_memory(why));
}

cJSON *sessions_edit(store *sessions, int64_t id, const cJSON *changes, problem *why)
{
    const char *given_name;
    const char *notes;
    if (!json_check_keys(changes, (const char *[]){"name", "notes", "tags", NULL}, why) ||
        !get_text(changes, "name", &given_name, why) || !get_text(changes, "notes", &notes, why))
        return NULL;
    const cJSON *given_tags = json_get(changes, "tags");
    char *name = NULL;
    text tags = {0};
    store_error error;
    bool edited =
        (notes == NULL || strlen(notes) <= MAX_NOTES_LENGTH ||
         refuse(why, PROBLEM_INVALID, "shorten them", "the notes are over %d bytes long",
                MAX_NOTES_LENGTH)) &&
        (given_name == NULL || (name = sessions_tidy_line(given_name, "a name", MAX_NAME_LENGTH, why))) &&
        (given_tags == NULL || print_tags(&tags, given_tags, why)) &&
        (store_edit(sessions, id, name, notes, given_tags != NULL ? text_string(&tags) : NULL, &error) ||
         refuse_store(why, &error));
    free(name);
    text_finish(&tags);
    return edited ? sessions_get(sessions, id, why) : NULL;
}

static bool marker_time(const store_session *session, double at_ms, int64_t *at_ns, problem *why)
{
    int64_t end_ns = session->progress.duration_ns;
    int64_t now_ns = clock_ns(CLOCK_BOOTTIME) - session->boot_ns;
    if (session->state == STORE_RECORDING)
        end_ns = now_ns > end_ns ? now_ns : end_ns;
    else if (isnan(at_ms))
        return refuse(why, PROBLEM_CONFLICT, "give the marker a time, in ms from the session's start",
                      "session %" PRId64 " is not recording", session->id);
    double end_ms = (double)end_ns / (double)NS_PER_MS;
    if (at_ms < 0 || at_ms > end_ms)
        return refuse(why, PROBLEM_INVALID, "give a time in ms from the session's start",
                      "%g ms is outside the session, which is %.3f ms long", at_ms, end_ms);
    *at_ns = isnan(at_ms) || at_ms == end_ms ? end_ns : llround(at_ms * (double)NS_PER_MS);
    return true;
}

static bool find_marker_time(store *sessions, int64_t id, double at_ms, int64_t *at_ns, problem *why)
{
    store_error error;
    store_view *view = store_view_open(sessions, id, &error);
    bool found =
        view != NULL ? marker_time(store_view_session(view), at_ms, at_ns, why) : refuse_store(why, &error);
    store_view_close(view);
    return found;
}

static bool keep_marker(void *kept, const store_marker *marker)
{
    hws_event event = marker_event(marker);
    *(cJSON **)kept = marker_json(&event);
    return true;
}

cJSON *sessions_mark(store *sessions, int64_t id, const char *label, double at_ms, problem *why)
{
    char *line = sessions_tidy_line(label, "a marker's text", MAX_MARKER_LENGTH, why);
    store_marker made = {.text = line, .kind = ""};
    store_error error;
    cJSON *marker = NULL;
    if (line != NULL && find_marker_time(sessions, id, at_ms, &made.at_ns, why) &&
        ((made.id = store_mark(sessions, id, made.at_ns, line, &error)) != 0 || refuse_store(why, &error)) &&
        keep_marker(&marker, &made) && marker == NULL)
        (void)refuse_memory(why);
    free(line);
    return marker;
}

cJSON *sessions_edit_marker(store *sessions, int64_t id, int64_t marker, const cJSON *changes, problem *why)
{
    const char *label;
    if (!json_check_keys(changes, (const char *[]){"text", "t", NULL}, why) ||
        !get_text(changes, "text", &label, why))
        return NULL;
    double at_ms = json_number(changes, "t");
    int64_t at_ns = -1;
    char *line = NULL;
    cJSON *result = NULL;
    store_error error;
    bool edited =
        (json_get(changes, "t") == NULL || !isnan(at_ms) ||
         refuse(why, PROBLEM_INVALID, "give a time in ms from the session's start", "t must be a number")) &&
        (isnan(at_ms) || find_marker_time(sessions, id, at_ms, &at_ns, why)) &&
        (label == NULL || (line = sessions_tidy_line(label, "a marker's text", MAX_MARKER_LENGTH, why))) &&
        (store_edit_marker(sessions, id, marker, line, at_ns, keep_marker, &result, &error) ||
         refuse_store(why, &error)) &&
        (result != NULL || refuse_memory(why));
    free(line);
    if (edited)
        return result;
    cJSON_Delete(result);
    return NULL;
}

bool sessions_delete_marker(store *sessions, int64_t id, int64_t marker, problem *why)
{
    store_error error;
    return store_delete_marker(sessions, id, marker, &error) || refuse_store(why, &error);
}

static bool list_marker(void *list, const store_marker *marker)
{
    hws_event event = marker_event(marker);
    json_add(list, NULL, marker_json(&event));
    return true;
}

cJSON *sessions_new_markers(store *sessions, int64_t id, int64_t *cursor, problem *why)
{
    cJSON *list = cJSON_CreateArray();
    store_error error;
    if ((list != NULL || refuse_memory(why)) &&
        (store_new_markers(sessions, id, cursor, list_marker, list, &error) || refuse_store(why, &error)))
        return list;
    cJSON_Delete(list);
    return NULL;
}
