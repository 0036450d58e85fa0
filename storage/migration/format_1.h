/* All that is known of format 1: its tables, and how one session's rows become today's. */
#ifndef STORAGE_MIGRATION_FORMAT_1_H
#define STORAGE_MIGRATION_FORMAT_1_H

#include "storage/records.h"
#include "tables.h"

/* The tables that have changed. The others have today's numbers and values, but for two more in a session's
 * row. */
enum { OLD_SERIES = TABLE_SERIES, OLD_MARKERS = TABLE_MARKERS, OLD_EVENTS = TABLE_REMARKS };

/* As row_take(), from an exported file. A session's own row comes out as today's. */
bool format_1_take(byte_reader *in, table_id *id, db_value *values);

typedef struct format_1_session {
    byte_buffer rows; /* Today's. Insert and empty them at any time. */
    store_record_writer *records;
    int32_t streams[2]; /* 1 + the numbers of the streams of spans and of kernels, or 0. */
    int64_t marker_count;
} format_1_session;

void format_1_begin(format_1_session *self);
void format_1_convert(format_1_session *self, table_id id, const db_value *values);
/* Once every row has been converted, and the series and samples can be read: inserts the rest, with the
 * session's frames. */
void format_1_finish(format_1_session *self, database *db, int64_t session);
void format_1_free(format_1_session *self);

/* Inserts the rows so far. */
void format_1_insert(format_1_session *self, database *db, int64_t session);

#endif
