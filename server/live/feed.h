/* One measurement as the messages of the live WebSocket. One thread at a time uses a feed. */
#ifndef LIVE_FEED_H
#define LIVE_FEED_H

#include "live/events.h"
#include "live/view.h"
#include "measure/measurement.h"

typedef struct feed {
    struct feed *next; /* For its owner's list. */
    settings wanted;
    measurement measuring;
    tally counted;
    live_view *view;
    live_events *events;
    int64_t started_unix_ns;
    int32_t told_series; /* How many of the tally's series and messages the watchers know. */
    int told_messages;
} feed;

/* Records a session if `sessions` is not NULL. */
feed *feed_open(const machine *host, const settings *wanted, store *sessions, const char *name, problem *why);
/* Finishes the measurement, if it still runs. */
void feed_close(feed *f);

static inline bool feed_is_running(const feed *f)
{
    return f->measuring.sampler != NULL;
}

/* {type: "feed", ...}: what a watcher needs to know before its first batch. */
cJSON *feed_describe(const feed *f);
/* {type: "batch", ...}: what has been pumped since the batch before. */
cJSON *feed_batch(feed *f);

#endif
