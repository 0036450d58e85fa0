/* Table rows as bytes: what a recorder holds until its next commit, and what an exported file is made of.
 * A record is a byte for its table, a 32-bit size, then each value as a byte for its type and its content. */
#ifndef STORAGE_RECORDS_H
#define STORAGE_RECORDS_H

#include "bytes.h"
#include "database.h"

/* The numbers are in exported files. */
typedef enum {
    TABLE_SESSIONS,
    TABLE_SETUPS,
    TABLE_STREAMS,
    TABLE_SERIES,
    TABLE_TOTALS,
    TABLE_MARKERS,
    TABLE_EVENTS,
    TABLE_CHUNKS,
    TABLE_TAILS,
    TABLE_COUNT
} table_id;

enum { RECORD_HEAD_SIZE = 5, RECORD_MOST_VALUES = 16 };

/* Each statement takes the session's id first. */
typedef struct table {
    const char *types; /* A letter a value: integer, text, blob, or n and s for a number and a text that may
                          be NULL. */
    const char *select;
    const char *insert;
    const char *delete_some;
} table;

extern const table store_tables[TABLE_COUNT];

/* The values of a session's record, in order. */
enum { SESSION_STATE, SESSION_UUID, SESSION_DURATION = 7, SESSION_SAMPLES };

void record_append(byte_buffer *out, table_id id, const db_value *values);

/* Takes one record. `values` has room for RECORD_MOST_VALUES and points into the reader's bytes. False unless
 * the values have the types that the table asks for. */
bool record_take(byte_reader *in, table_id *id, db_value *values);

/* Inserts a run of records, none of them a session's own. False if one is malformed or there already. */
bool records_insert(database *db, int64_t session, const byte_buffer *records);

#endif
