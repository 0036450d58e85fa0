/* Stored sessions as the API's JSON. The caller deletes each document; NULL comes with a problem.
 * Any thread may use a store at any time. */
#ifndef SESSION_SESSIONS_H
#define SESSION_SESSIONS_H

#include <stdio.h>

#include "hwscope/sampler.h"
#include "storage/store.h"
#include "support/json.h"

/* In bytes, but for the number of tags. */
enum {
    MAX_NAME_LENGTH = 256,
    MAX_NOTES_LENGTH = 16384,
    MAX_TAGS = 64,
    MAX_TAG_LENGTH = 128,
    MAX_MARKER_LENGTH = 1024,
    MAX_SEARCH_LENGTH = 512
};

/* Gives false. */
bool refuse_store(problem *why, const store_error *error);

/* Without `create`, a store that does not exist reads as empty and nothing is made. */
store *sessions_open(const char *path, bool create, problem *why);
void sessions_close(store *sessions);

/* A number or "latest", which must exist. */
bool sessions_resolve(store *sessions, const char *id_text, int64_t *id, problem *why);
/* The same, without asking whether it exists. "latest" stands for `latest`, unless that is 0. */
bool sessions_identify(store *sessions, const char *id_text, int64_t latest, int64_t *id, problem *why);

/* {sessions: [...]}, newest first. `search` (or NULL) looks in ids, names, notes and tags. */
cJSON *sessions_list(store *sessions, const char *search, problem *why);
/* A row of the list, with its settings, device, conditions, messages, markers and series. */
cJSON *sessions_get(store *sessions, int64_t id, problem *why);
/* `changes` is {name, notes, tags: []}, each optional. Gives the session. */
cJSON *sessions_edit(store *sessions, int64_t id, const cJSON *changes, problem *why);
bool sessions_delete(store *sessions, int64_t id, problem *why);

/* Adds a marker at `at_ms`, or for NaN now, in a session that any process is recording. Gives {id, t, text,
 * kind}. */
cJSON *sessions_mark(store *sessions, int64_t id, const char *label, double at_ms, problem *why);
/* `changes` is {text, t}, each optional. Gives the marker. hwscope's own markers are a PROBLEM_CONFLICT. */
cJSON *sessions_edit_marker(store *sessions, int64_t id, int64_t marker, const cJSON *changes, problem *why);
bool sessions_delete_marker(store *sessions, int64_t id, int64_t marker, problem *why);
/* An array of each marker that sessions_mark() added since `*cursor`, which starts at 0. */
cJSON *sessions_new_markers(store *sessions, int64_t id, int64_t *cursor, problem *why);
/* The newest session that any process is recording, or PROBLEM_CONFLICT. */
bool sessions_recording(store *sessions, int64_t *id, problem *why);
/* Asks another process's recorder to stop, which it does at its next commit. */
bool sessions_ask_to_stop(store *sessions, int64_t id, problem *why);

/* Copies the store to a new file, while it may be recording. Gives {file}. */
cJSON *sessions_backup(store *sessions, const char *path, problem *why);

/* A name, tag or marker's text: trimmed, on one line and of 1 to `most` bytes. Free it. */
char *sessions_tidy_line(const char *value, const char *what, size_t most, problem *why);

typedef struct import_result {
    int64_t id;
    bool was_here; /* The store had this session, under this name. */
    bool merged;   /* The file added markers, tags or notes to it. */
} import_result;

/* Takes in a file made by reader_export(), which must be seekable: all of it, or on any failure nothing. */
bool sessions_import(store *sessions, FILE *file, import_result *out, problem *why);

/* A question about one session. NaN for `from_ms` or `to_ms` is the session's own start or end. */
typedef struct session_query {
    int64_t id;
    const char *series; /* Names and NAME=FORMULA, separated by commas. NULL for all that are not internal. */
    double from_ms;
    double to_ms;
    int points;          /* 0 for the default. */
    int64_t interval_ns; /* For an export: the length of each row. 0 for the samples as they are. */
    const char *thread;  /* For a profile: a thread's id or name, and "cpu" or "wait". Each may be NULL. */
    const char *kind;
} session_query;

cJSON *sessions_summary(store *sessions, const session_query *query, problem *why);
/* {events: [{kind, name, start, end, thread, depth, detail}], omitted, summaries, threads, messages}:
 * markers, spans and kernels. When there are more than `points`, the longest are kept, and `summaries` hold
 * all the spans and kernels. */
cJSON *sessions_events(store *sessions, const session_query *query, problem *why);
/* {store, kept}: see store_restore(). */
cJSON *sessions_restore(const char *path, const char *backup, problem *why);
/* Returns once nobody else is writing to the store. */
bool sessions_await_turn(store *sessions, problem *why);

#endif
