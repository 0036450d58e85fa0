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
    pthread_mutex_t lock;   /* Over all that follows. */
    pthread_cond_t changed; /* There is something to pump, or the totals have become ready. */
    bool is_closing;
    watcher *watchers;
    feed *feeds; /* The recording is the only one while there is one. */
    feed *recording;
    int64_t marker_cursor;
    running_totals totals;
};

/* The functions below need the lock held. */

/* watchers.c */
bool watch_settings(settings *out, const cJSON *request, problem *why);
/* Sends a message to the watchers of one feed, or for NULL to all, and deletes it. */
void tell_watchers(hub *h, const feed *of, cJSON *message);
void tell_problem(hub *h, const feed *of, const problem *why);
void close_all_feeds(hub *h);
/* Gives a feed to each watcher that has none. */
void feed_watchers(hub *h);

/* recording.c */
void tell_new_markers(hub *h);
/* Finishes the recording, and gives the watchers their own feeds back. */
bool end_recording(hub *h, const problem *cut_short_by, problem *why);

#endif
