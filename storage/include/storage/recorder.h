/* Writes one session. All that is added waits in memory until it is sealed and committed; the commit also
 * reports a failure to add it. One thread at a time uses a recorder, but for store_commit(). */
#ifndef STORAGE_RECORDER_H
#define STORAGE_RECORDER_H

#include "storage/records.h"

typedef struct store_recorder store_recorder;

/* Takes the session's name ("" for "session ID"), start, interval and `simulated`. `settings` and `device`
 * are JSON. */
store_recorder *store_record(store *owner, const store_session *session, const char *settings,
                             const char *device, store_error *error);
int64_t store_recorder_id(const store_recorder *self);

/* Streams and series are numbered from 0 in the order they are added. */
void store_add_stream(store_recorder *self, const store_stream *stream);
void store_add_series(store_recorder *self, const store_series *series);
void store_add_marker(store_recorder *self, const store_marker *marker); /* Its id is given at the commit. */
void store_add_remark(store_recorder *self, const store_remark *remark);
/* It lasts as long as the recorder. */
store_record_writer *store_recorder_records(store_recorder *self);
/* `width` never changes within a level of a stream. */
void store_add_row(store_recorder *self, int32_t stream, int level, const int64_t *row, uint32_t width);

/* Readies all that has been added for the next commit. It only works in memory. */
void store_seal(store_recorder *self, const store_progress *progress);
/* Writes what is sealed, while another thread may go on adding. Fails when the disk is nearly full. After any
 * failure all is still waiting. */
bool store_commit(store_recorder *self, bool *stop_asked, store_error *error);

/* Commits the rest and frees the recorder. If this fails the session reads as interrupted. */
bool store_finish(store_recorder *self, const store_progress *progress, store_state state,
                  store_error *error);

#endif
