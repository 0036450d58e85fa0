/* Table rows as bytes: what a recorder holds until its next commit, and what an exported file is made of.
 * A row is a byte for its table, a 32-bit size, then each value as a byte for its type and its content. */
#ifndef STORAGE_TABLES_H
#define STORAGE_TABLES_H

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
    TABLE_REMARKS,
    TABLE_CHUNKS,
    TABLE_TAILS,
    TABLE_RECORD_STREAMS,
    TABLE_BLOBS,
    TABLE_RECORD_NODES,
    TABLE_COUNT
} table_id;

enum { ROW_HEAD_SIZE = 5, ROW_MOST_VALUES = 16, ROWS_BATCH_BYTES = 1 << 20 };

/* Each statement takes the session's id first. */
typedef struct table {
    /* A letter a value: integer, text, blob, or n and s for a number and a text that may be NULL. */
    const char *types;
    const char *select;
    const char *insert;
    const char *delete_some; /* Then a divisor of how many. */
} table;

extern const table store_tables[TABLE_COUNT];

/* Places of values in a session's row, and in a blob's. */
enum {
    SESSION_STATE,
    SESSION_UUID,
    SESSION_NAME,
    SESSION_DURATION = 7,
    SESSION_SAMPLES,
    SESSION_TAGS = 11,
    SESSION_NOTES
};
enum { BLOB_ID, BLOB_NAME = 3 };

void row_append(byte_buffer *out, table_id id, const db_value *values);

/* Takes one row. `values` has room for ROW_MOST_VALUES and points into the reader's bytes. False unless
 * the values have the types that the table asks for. */
bool row_take(byte_reader *in, table_id *id, db_value *values);
/* The same for these types, whatever its table. */
bool row_take_as(byte_reader *in, const char *types, db_value *values);
/* A statement's row, until its next step. */
void row_read(sqlite3_stmt *statement, db_value *values);

/* Inserts a run of rows, none of them a session's own. False if one is malformed or there already. */
bool rows_insert(database *db, int64_t session, const byte_buffer *rows);

#endif
