/* Sessions in one SQLite file; docs/storage.md has the format. Any number of threads and processes may use a
 * store at once. Times are ns from the session's start unless a comment says otherwise. */
#ifndef STORAGE_STORE_H
#define STORAGE_STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A row is its start and end, then a value for each column. Rows ascend and never overlap. */
enum { STORE_ROW_START = 0, STORE_ROW_END = 1, STORE_ROW_HEAD = 2 };
#define STORE_NO_VALUE INT64_MIN
#define STORE_MAX_TIME (INT64_C(1) << 61)

/* Level 0 of a stream holds its samples. A row of any other level sums up whole rows of the level below. */
enum { STORE_LEVELS = 6 };

typedef enum store_status {
    STORE_OK,
    STORE_NO_SESSION, /* Or no such marker. */
    STORE_CONFLICT,   /* The session is recording, or is not. */
    STORE_BAD_FILE,   /* Foreign, damaged or too new. */
    STORE_DISK,       /* Full, read-only or failing. */
    STORE_BUSY,
    STORE_NO_MEMORY
} store_status;

typedef struct store_error {
    store_status status;
    char message[512];
    const char *hint; /* A literal. */
    bool is_damage;   /* The bad file is a store, but a damaged one. */
} store_error;

typedef enum store_state { STORE_RECORDING, STORE_COMPLETE, STORE_INTERRUPTED } store_state;

typedef struct store_progress {
    int64_t duration_ns;
    int64_t samples;
    int64_t lost_samples;
    int64_t lost_events;
    char lost[256]; /* A JSON object: how many of each kind. */
} store_progress;

/* No string in the records below is NULL. Those handed to a visitor last until it returns. */
typedef struct store_session {
    int64_t id;
    const char *name;
    const char *notes;
    const char *tags; /* A JSON array. */
    store_state state;
    const char *started_at; /* ISO 8601, UTC. */
    int64_t boot_ns;        /* The start on the recording machine's CLOCK_BOOTTIME. */
    int64_t interval_ns;
    bool simulated;
    store_progress progress;
} store_session;

typedef struct store_stream {
    const char *source;
    const char *label;
    uint32_t width;
    int64_t period_ns;
} store_stream;

/* Numbers of streams, columns and series are -1 where there is none. */
typedef struct store_series {
    const char *name;
    const char *kind;
    const char *role;
    const char *unit;
    const char *group;
    const char *description;
    const char *formula;
    double scale;
    int32_t stream;
    int32_t column;
    int32_t enabled;
    int32_t running;
    int32_t summary_column; /* The first of its columns in the stream's summary rows. */
    uint32_t traits;
} store_series;

typedef struct store_marker {
    int64_t id; /* From 1 within its session, and never used again. */
    int64_t at_ns;
    const char *text;
    const char *kind; /* Empty unless hwscope made it. */
    const char *source;
    int32_t thread;
} store_marker;

/* False stops the visit. */
typedef bool (*store_marker_visitor)(void *arg, const store_marker *marker);

/* A note's cause and remedy, or a condition's key and value. */
typedef struct store_remark {
    const char *kind; /* "note" or "condition". */
    int64_t at_ns;
    const char *name;
    const char *detail;
    const char *source;
} store_remark;

/* A series over its whole session, for people who use SQL. NaN is stored as NULL. */
typedef struct store_total {
    int32_t series;
    bool exact; /* The total is `exact_total`. */
    int64_t exact_total;
    double total;
    double mean;
    double coverage;
} store_total;

typedef struct store store;

/* Without `create`, a store that does not exist reads as empty and nothing is made. */
store *store_open(const char *path, bool create, store_error *error);
/* Opening upgrades a store of an older format, or else the first write does. The listener hears of the share
 * that is done: 0 first, and 1 last, with a failure if the store stays as it was. */
typedef void (*store_upgrade_listener)(const char *path, double share, const store_error *failure);
store *store_open_telling(const char *path, bool create, store_upgrade_listener tell, store_error *error);
void store_close(store *self); /* Accepts NULL. */

const char *store_path(const store *self);

const char *store_state_name(store_state state);

/* Newest first, until the visitor returns false. */
typedef bool (*store_session_visitor)(void *arg, const store_session *session);
bool store_list(store *self, store_session_visitor visit, void *arg, store_error *error);

/* Returns once nobody else is writing, for a caller that must not wait later. */
bool store_await_turn(store *self, store_error *error);

/* NULL leaves a field as it is. */
bool store_edit(store *self, int64_t id, const char *name, const char *notes, const char *tags,
                store_error *error);
/* A user's marker. Gives its id, or 0. */
int64_t store_mark(store *self, int64_t id, int64_t at_ns, const char *text, store_error *error);
/* NULL and a time below 0 change nothing. Both refuse hwscope's own markers, which are measurements. */
bool store_edit_marker(store *self, int64_t id, int64_t marker, const char *text, int64_t at_ns,
                       store_marker_visitor see_result, void *arg, store_error *error);
bool store_delete_marker(store *self, int64_t id, int64_t marker, store_error *error);
/* Visits the users' markers that were added since `*cursor`, which starts at 0. */
bool store_new_markers(store *self, int64_t id, int64_t *cursor, store_marker_visitor visit, void *arg,
                       store_error *error);
bool store_ask_to_stop(store *self, int64_t id, store_error *error);

/* Copies the whole store, as it is at one moment, to a file that does not exist yet. */
bool store_backup(store *self, const char *path, store_error *error);
/* Puts a copy of `backup` at `path`, whatever state that store is in. The store that was there is kept, under
 * the name that `kept` gets; that is empty if there was none. Refuses while a session is being written. */
bool store_restore(const char *path, const char *backup, char *kept, size_t kept_size, store_error *error);

/* Gives the space back. Refuses a session that is recording, and finishes a delete that was cut short. */
bool store_delete(store *self, int64_t id, store_error *error);

/* The newest session below an id that has no totals yet, or 0. */
int64_t store_find_unsettled(store *self, int64_t below_id);
/* Stores the totals of a session that has ended, and `interrupted` if its recorder died. */
bool store_settle(store *self, int64_t id, const store_total *totals, size_t count, store_error *error);

#endif
