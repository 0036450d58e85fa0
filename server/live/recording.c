/* Starting and stopping the server's recording. */
#include <string.h>

#include "live/hub_state.h"
#include "support/clock.h"

enum { STOP_PATIENCE_MS = 10000, STOP_POLL_MS = 50 };

static int64_t id_of(const feed *f)
{
    return f != NULL ? f->measuring.session_id : 0;
}

int64_t hub_recording_id(hub *h)
{
    pthread_mutex_lock(&h->lock);
    int64_t id = id_of(h->recording);
    pthread_mutex_unlock(&h->lock);
    return id;
}

cJSON *hub_mark(hub *h, int64_t id, const char *label, double at_ms, problem *why)
{
    cJSON *marker = sessions_mark(h->sessions, id, label, at_ms, why);
    pthread_mutex_lock(&h->lock);
    if (id_of(h->recording) == id) {
        h->markers_are_due = true;
        pthread_cond_signal(&h->to_store);
    } else if (marker != NULL) {
        tell_marker(h, id, marker);
    }
    pthread_mutex_unlock(&h->lock);
    return marker;
}

static bool read_request(hub *h, const cJSON *request, settings *wanted, problem *why)
{
    static const char *const keys[] = {"name",        "counters", "interval_ms", "duration_s", "per_cpu",
                                       "per_thread",  "target",   "no_inherit",  "stacks",     "stack_rate",
                                       "stack_event", "explain",  NULL};
    const cJSON *name = json_get(request, "name");
    if (request != NULL && !json_check_keys(request, keys, why))
        return false;
    if (name != NULL && !cJSON_IsNull(name) && !cJSON_IsString(name))
        return refuse(why, PROBLEM_INVALID, "put it in double quotes", "name must be text");
    return session_name_check(json_text(name, NULL, ""), why) && settings_from_json(wanted, request, why) &&
           measurement_check(h->host, wanted, why);
}

/* Takes the counters away from the watchers, so that nothing competes with the recording for them. */
static bool make_way(hub *h, problem *why)
{
    pthread_mutex_lock(&h->lock);
    while (h->is_starting || h->ending != NULL)
        pthread_cond_wait(&h->changed, &h->lock);
    int64_t other = id_of(h->recording);
    if (other == 0) {
        h->is_starting = true;
        close_all_feeds(h);
    }
    pthread_mutex_unlock(&h->lock);
    return other == 0 ||
           refuse(why, PROBLEM_CONFLICT, "stop it first, with POST /api/v1/sessions/latest/stop",
                  "session %lld is recording", (long long)other);
}

static int64_t start(hub *h, const settings *wanted, const char *name, problem *why)
{
    /* Waiting for a busy store comes first, while the watchers still have their feeds. */
    if ((hub_recording_id(h) == 0 && !sessions_await_turn(h->sessions, why)) || !make_way(h, why))
        return 0;
    feed *opened = feed_open(h->host, wanted, h->sessions, name, why);
    int64_t id = id_of(opened);
    pthread_mutex_lock(&h->lock);
    h->is_starting = false;
    h->feeds = h->recording = opened;
    feed_watchers(h);
    if (opened != NULL)
        tell_sessions_changed(h);
    pthread_cond_broadcast(&h->changed);
    pthread_mutex_unlock(&h->lock);
    return id;
}

cJSON *hub_start_recording(hub *h, const cJSON *request, problem *why)
{
    settings wanted = settings_default();
    int64_t id =
        read_request(h, request, &wanted, why) ? start(h, &wanted, json_text(request, "name", NULL), why) : 0;
    settings_free(&wanted);
    return id != 0 ? sessions_get(h->sessions, id, why) : NULL;
}

/* Ends the recording, and waits until it is stored. Needs the lock. */
static void finish(hub *h)
{
    int64_t id = id_of(h->recording != NULL ? h->recording : h->ending);
    if (h->recording != NULL)
        ask_to_end_recording(h);
    while (id != 0 && (id_of(h->recording) == id || id_of(h->ending) == id))
        pthread_cond_wait(&h->changed, &h->lock);
}

void hub_finish_recording(hub *h)
{
    pthread_mutex_lock(&h->lock);
    finish(h);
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
    problem outcome = {0};
    bool is_ours = id != 0 && (id_of(h->recording) == id || id_of(h->ending) == id);
    if (is_ours) {
        finish(h);
        outcome = h->outcome;
    }
    pthread_mutex_unlock(&h->lock);
    if (!is_ours)
        return stop_other_recorder(h->sessions, id, why);
    if (outcome.code == PROBLEM_NONE)
        return sessions_get(h->sessions, id, why);
    *why = outcome;
    return NULL;
}
