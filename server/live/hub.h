/* The server's sampling: its one recording, and the feeds of those who watch. Any thread may call in.
 *
 * Watchers with equal settings share a feed. While the server records, every watcher gets the recording's
 * feed and the others stop, so that nothing competes with it for counters. With no watcher and no recording,
 * no counter is held and no thread wakes.
 *
 * A `request` is {counters: [] or "A,B", interval_ms, per_cpu, per_thread, target: {pid or app or cgroup}},
 * all optional, or NULL. */
#ifndef LIVE_HUB_H
#define LIVE_HUB_H

#include "measure/machine.h"
#include "session/sessions.h"

typedef struct hub hub;
typedef struct watcher watcher;

hub *hub_open(const machine *host, store *sessions);
/* Finishes the recording. Every watcher must have left. */
void hub_close(hub *h);

/* POST /sessions: the request may also have `name` and `duration_s`. Gives the session. */
cJSON *hub_start_recording(hub *h, const cJSON *request, problem *why);
/* Stops this server's or another process's recording, waits for it to finish, and gives the session. */
cJSON *hub_stop_recording(hub *h, int64_t id, problem *why);

/* The session that this server is recording, or 0. */
int64_t hub_recording_id(hub *h);

/* As sessions_mark(), and tells the watchers. They also hear of other processes' markers in the recording. */
cJSON *hub_mark(hub *h, int64_t id, const char *label, double at_ms, problem *why);
/* Finishes this server's recording, if there is one. */
void hub_finish_recording(hub *h);
/* The half of hub_stop_recording() that needs no hub. */
cJSON *stop_other_recorder(store *sessions, int64_t id, problem *why);

/* Takes one JSON message for a watcher. It is called with the hub's lock held, so it must only queue. */
typedef void (*watcher_send)(void *arg, const char *message, size_t length);

watcher *hub_watch(hub *h, const cJSON *request, watcher_send send, void *arg, problem *why);
/* On failure the watcher keeps its feed. */
bool hub_change_watch(hub *h, watcher *who, const cJSON *request, problem *why);
/* Nothing is sent once this returns. */
void hub_unwatch(hub *h, watcher *who);
/* Tells every watcher that the stored sessions have changed. */
void hub_announce_sessions(hub *h);

/* GET /now: {duration_ms, simulated, series: [{name, kind, unit, value, total, coverage}], messages}. */
cJSON *hub_now(hub *h, const cJSON *request, problem *why);

/* For /metrics, which counts as watching the defaults for five minutes. Gives the shape of hub_now() plus
 * each series' `description`, and `lost_samples`: a count's `total` never falls while the server runs, and a
 * `value` is the latest. */
cJSON *hub_totals(hub *h, problem *why);

#endif
