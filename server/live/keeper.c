/* The thread that writes the server's recording to the store. A busy store or a slow disk holds up only this
 * thread: the pump goes on draining into memory, and the watchers go on getting their batches. */
#include "live/hub_state.h"

static void take_own_values(hub *h)
{
    int64_t id = h->recording->measuring.session_id;
    pthread_mutex_unlock(&h->lock);
    own_values taken = own_values_take(h->sessions, id);
    pthread_mutex_lock(&h->lock);
    measurement_put(&h->recording->measuring, taken);
}

static void end_recording(hub *h, const problem *cut_short_by)
{
    take_own_values(h);
    h->end_is_due = false;
    h->ending = h->recording;
    h->outcome = cut_short_by != NULL ? *cut_short_by : (problem){0};
    measurement_stop(&h->ending->measuring);
    tell_watchers(h, h->ending, feed_batch(h->ending));
    close_all_feeds(h);
}

void ask_to_end_recording(hub *h)
{
    h->end_is_due = true;
    pthread_cond_signal(&h->to_store);
}

static void tell_new_markers(hub *h, int64_t id)
{
    h->markers_are_due = false;
    pthread_mutex_unlock(&h->lock);
    cJSON *markers = sessions_new_markers(h->sessions, id, &h->marker_cursor, &(problem){0});
    pthread_mutex_lock(&h->lock);
    const cJSON *marker;
    cJSON_ArrayForEach (marker, markers)
        tell_marker(h, id, marker);
    cJSON_Delete(markers);
}

static void commit(hub *h)
{
    measurement *m = &h->recording->measuring;
    problem why = {0};
    bool stop_asked = false;
    h->commit_is_due = false;
    take_own_values(h);
    bool committed = session_writer_seal(m->writer, &m->progress, &why);
    pthread_mutex_unlock(&h->lock);
    committed = committed && session_writer_commit(m->writer, &stop_asked, &why);
    pthread_mutex_lock(&h->lock);
    h->markers_are_due = true;
    if (!committed || stop_asked)
        end_recording(h, committed ? NULL : &why);
}

static void finish(hub *h)
{
    feed *ended = h->ending;
    problem cause = h->outcome;
    bool is_cut_short = cause.code != PROBLEM_NONE;
    tell_new_markers(h, ended->measuring.session_id);
    pthread_mutex_unlock(&h->lock);
    problem why = {0};
    measurement_finish(&ended->measuring, is_cut_short ? &cause : NULL, &why);
    pthread_mutex_lock(&h->lock);
    h->outcome = is_cut_short ? cause : why;
    h->ending = NULL;
    h->marker_cursor = 0;
    feed_close(ended);
    tell_sessions_changed(h);
    feed_watchers(h);
    if (h->outcome.code != PROBLEM_NONE)
        tell_problem(h, NULL, &h->outcome);
    pthread_cond_broadcast(&h->changed);
}

void *run_keeper(void *arg)
{
    hub *h = arg;
    pthread_mutex_lock(&h->lock);
    while (!h->is_closing) {
        if (h->ending != NULL)
            finish(h);
        else if (h->recording != NULL && h->end_is_due)
            end_recording(h, NULL);
        else if (h->recording != NULL && h->markers_are_due)
            tell_new_markers(h, h->recording->measuring.session_id);
        else if (h->recording != NULL && h->commit_is_due)
            commit(h);
        else
            pthread_cond_wait(&h->to_store, &h->lock);
    }
    pthread_mutex_unlock(&h->lock);
    return NULL;
}
