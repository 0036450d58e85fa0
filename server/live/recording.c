/* Starting and stopping the server's recording. */
#include <string.h>

#include "live/hub_state.h"
#include "support/clock.h"

enum { STOP_PATIENCE_MS = 10000, STOP_POLL_MS = 50 };

static void tell_sessions_changed(hub *h)
{
    cJSON *message = cJSON_CreateObject();
    json_add_text(message, "type", "sessions");
    tell_watchers(h, NULL, message);
}

static void tell_marker(hub *h, int64_t id, const cJSON *marker)
{
    cJSON *message = cJSON_Duplicate(marker, true);
    json_add_text(message, "type", "marker");
    json_add_integer(message, "session", id);
    tell_watchers(h, NULL, message);
}

void tell_new_markers(hub *h)
{
    int64_t id = h->recording->measuring.session_id;
    cJSON *markers = sessions_new_markers(h->sessions, id, &h->marker_cursor, &(problem){0});
    const cJSON *marker;
    cJSON_ArrayForEach (marker, markers)
        tell_marker(h, id, marker);
    cJSON_Delete(markers);
}

cJSON *hub_mark(hub *h, int64_t id, const char *label, double at_ms, problem *why)
{
    cJSON *marker = sessions_mark(h->sessions, id, label, at_ms, why);
    pthread_mutex_lock(&h->lock);
    if (h->recording != NULL && h->recording->measuring.session_id == id)
        tell_new_markers(h);
    else if (marker != NULL)
        tell_marker(h, id, marker);
    pthread_mutex_unlock(&h->lock);
    return marker;
}

static bool read_request(hub *h, const cJSON *request, settings *wanted, problem *why)
{
    static const char *const keys[] = {"name",    "counters",   "interval_ms", "duration_s",
                                       "per_cpu", "per_thread", "target",      NULL};
    const cJSON *name = json_get(request, "name");
    if (request != NULL && !json_check_keys(request, keys, why))
        return false;
    if (name != NULL && !cJSON_IsNull(name) && !cJSON_IsString(name))
        return refuse(why, PROBLEM_INVALID, "put it in double quotes", "name must be text");
    return session_name_check(json_text(name, NULL, ""), why) && settings_from_json(wanted, request, why) &&
           measurement_check(h->host, wanted, why);
}

static int64_t start(hub *h, const settings *wanted, const char *name, problem *why)
{
    if (h->recording != NULL) {
        problem_set(why, PROBLEM_CONFLICT, "stop it first, with POST /api/v1/sessions/latest/stop",
                    "session %lld is recording", (long long)h->recording->measuring.session_id);
        return 0;
    }
    close_all_feeds(h);
    h->marker_cursor = 0;
    h->feeds = h->recording = feed_open(h->host, wanted, h->sessions, name, why);
    feed_watchers(h);
    if (h->recording == NULL)
        return 0;
    tell_sessions_changed(h);
    pthread_cond_broadcast(&h->changed);
    return h->recording->measuring.session_id;
}

cJSON *hub_start_recording(hub *h, const cJSON *request, problem *why)
{
    settings wanted = settings_default();
    int64_t id = 0;
    if (read_request(h, request, &wanted, why)) {
        pthread_mutex_lock(&h->lock);
        id = start(h, &wanted, json_text(request, "name", NULL), why);
        pthread_mutex_unlock(&h->lock);
    }
    settings_free(&wanted);
    return id != 0 ? sessions_get(h->sessions, id, why) : NULL;
}

bool end_recording(hub *h, const problem *cut_short_by, problem *why)
{
    bool finished = measurement_finish(&h->recording->measuring, cut_short_by, why);
    tell_watchers(h, h->recording, feed_batch(h->recording));
    close_all_feeds(h);
    tell_sessions_changed(h);
    feed_watchers(h);
    if (cut_short_by != NULL || !finished)
        tell_problem(h, NULL, cut_short_by != NULL ? cut_short_by : why);
    return finished;
}

void hub_finish_recording(hub *h)
{
    pthread_mutex_lock(&h->lock);
    if (h->recording != NULL)
        end_recording(h, NULL, &(problem){0});
    pthread_mutex_unlock(&h->lock);
}

cJSON *stop_other_recorder(store *sessions, int64_t id, problem *why)
{
    if (!sessions_ask_to_stop(sessions, id, why))
        return NULL;
    for (int waited_ms = 0; waited_ms < STOP_PATIENCE_MS; waited_ms += STOP_POLL_MS) {
        struct timespec pause = timespec_of(STOP_POLL_MS * NS_PER_MS);
        nanosleep(&pause, NULL);
        cJSON *session = sessions_get(sessions, id, why);
        if (strcmp(json_text(session, "state", ""), "recording") != 0)
            return session;
        cJSON_Delete(session);
    }
    problem_set(why, PROBLEM_BUSY, "it will stop when it next runs; check that it is not suspended",
                "the process that records session %lld does not answer", (long long)id);
    return NULL;
}

cJSON *hub_stop_recording(hub *h, int64_t id, problem *why)
{
    pthread_mutex_lock(&h->lock);
    bool is_ours = h->recording != NULL && h->recording->measuring.session_id == id;
    bool ended = is_ours && end_recording(h, NULL, why);
    pthread_mutex_unlock(&h->lock);
    if (!is_ours)
        return stop_other_recorder(h->sessions, id, why);
    return ended ? sessions_get(h->sessions, id, why) : NULL;
}
