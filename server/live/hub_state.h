/* The inside of the hub, shared by the files that serve watchers and that record. */
#ifndef LIVE_HUB_STATE_H
#define LIVE_HUB_STATE_H

#include <pthread.h>

#include "live/feed.h"
#include "live/hub.h"
#include "live/running_totals.h"

struct watcher {
    watcher *next;
    settings wanted;
    feed *source; /* NULL when nothing can be sampled for it. */
    watcher_send send;
    void *arg;
};

struct hub {
    const machine *host;
    store *sessions;
    pthread_t pump;
    pthread_t keeper;
    pthread_mutex_t lock; /* Over all that follows. It is never held while the store is used. */
    pthread_cond_t
        changed; /* There is something to pump, the totals are ready, or a recording has moved on. */
    pthread_cond_t to_store; /* The keeper has work. */
    bool is_closing;
    watcher *watchers;
    feed *feeds; /* The recording is the only one while there is one. */
    running_totals totals;

    /* A recording goes through these three, and the next one waits for that. */
    bool is_starting; /* No feed may be opened meanwhile. */
    feed *recording;
    feed *ending;    /* It has stopped sampling, and the keeper is storing the rest. */
    problem outcome; /* Why the last one was cut short or could not be stored, if it was. */
    bool commit_is_due;
    bool markers_are_due;
    bool end_is_due;
    int64_t marker_cursor; /* The keeper's own. */
};

/* The functions below need the lock held. */

/* watchers.c */
bool watch_settings(settings *out, const cJSON *request, problem *why);
/* Sends a message to the watchers of one feed, or for NULL to all, and deletes it. */
void tell_watchers(hub *h, const feed *of, cJSON *message);
void tell_problem(hub *h, const feed *of, const problem *why);
void tell_sessions_changed(hub *h);
void tell_marker(hub *h, int64_t session, const cJSON *marker);
/* Leaves the watchers without feeds, and closes all but the recording's. */
void close_all_feeds(hub *h);
/* Gives a feed to each watcher that has none. */
void feed_watchers(hub *h);

/* keeper.c */
void ask_to_end_recording(hub *h);
/* The thread, which takes the lock itself. */
void *run_keeper(void *arg);

#endif
