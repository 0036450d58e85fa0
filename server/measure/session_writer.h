/* Writes a sampler's output as one stored session. One thread at a time uses a writer. */
#ifndef MEASURE_SESSION_WRITER_H
#define MEASURE_SESSION_WRITER_H

#include "session/sessions.h"

typedef struct session_writer session_writer;

typedef struct session_header {
    const char *name; /* NULL or empty for "session ID". */
    int64_t start_ns; /* On CLOCK_BOOTTIME. */
    int64_t interval_ns;
    bool simulated;
    const cJSON *settings; /* {counters, interval_ms, per_cpu, per_thread, target} */
    const cJSON *device;   /* As GET /device. */
} session_header;

/* Whether a name can be stored, to ask before anything is started. */
bool session_name_check(const char *name, problem *why);

/* The session is in the store, as `recording`, when this returns. */
session_writer *session_writer_open(store *sessions, const session_header *header, problem *why);
int64_t session_writer_id(const session_writer *writer);

/* Only gathers in memory. A failure shows at the next commit. */
hws_sink session_writer_sink(session_writer *writer);

/* Call these two in turn at least once a second. Sealing only works in memory; the commit writes, and another
 * thread may use the sink meanwhile. After a failure, finish the writer. */
bool session_writer_seal(session_writer *writer, const hws_progress *progress, problem *why);
bool session_writer_commit(session_writer *writer, bool *stop_asked, problem *why);

/* Commits the rest and frees the writer. The session is `complete`, or `interrupted` with the cause among its
 * messages if `cut_short_by` is not NULL. */
bool session_writer_finish(session_writer *writer, const hws_progress *progress, const problem *cut_short_by,
                           problem *why);

#endif
