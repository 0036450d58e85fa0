#include "tables.h"

#define TABLE_WITH(on_conflict, name, columns, marks, types, batch)                                          \
    {                                                                                                        \
        types, "SELECT " columns " FROM " name " WHERE session = ?",                                         \
            "INSERT OR " on_conflict " INTO " name " (session, " columns ") VALUES (?," marks ")",           \
            "DELETE FROM " name " WHERE rowid IN (SELECT rowid FROM " name                                   \
            " WHERE session = ? LIMIT max(1, " #batch " / ?))"                                               \
    }

#define TABLE(...) TABLE_WITH("IGNORE", __VA_ARGS__)

#define SESSION_COLUMNS                                                                                      \
    "state, uuid, name, started_at, boot_ns, interval_ns, simulated, duration_ns, samples, lost_samples, "   \
    "lost_events, tags, notes, lost, last_deleted_marker"

/* A marker without a number gets one that its session has never used. */
#define NEXT_MARKER                                                                                          \
    "1 + max(coalesce((SELECT max(marker) FROM markers WHERE session = ?1), 0), "                            \
    "(SELECT last_deleted_marker FROM sessions WHERE id = ?1))"

const table store_tables[TABLE_COUNT] = {
    [TABLE_SESSIONS] = {"ttttiiiiiiittti", "SELECT " SESSION_COLUMNS " FROM sessions WHERE id = ?",
                        "INSERT INTO sessions (" SESSION_COLUMNS ") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
                        "DELETE FROM sessions WHERE id = ?"},
    [TABLE_SETUPS] = TABLE("setups", "settings, device", "?,?", "tt", 1),
    [TABLE_STREAMS] = TABLE("streams", "stream, source, label, width, period_ns", "?,?,?,?,?", "ittii", 9000),
    [TABLE_SERIES] = TABLE("series",
                           "series, name, kind, role, unit, group_name, description, formula, scale, stream, "
                           "sample_column, enabled, running, summary_column, traits",
                           "?,?,?,?,?,?,?,?,?,?,?,?,?,?,?", "itttttttnnnnnni", 9000),
    [TABLE_TOTALS] = TABLE("totals", "series, total, mean, coverage", "?,?,?,?", "innn", 9000),
    [TABLE_MARKERS] = TABLE("markers", "marker, t_ns, text, kind, source, thread",
                            "coalesce(?, " NEXT_MARKER "),?,?,nullif(?, ''),?,?", "nitsti", 9000),
    [TABLE_REMARKS] = TABLE("remarks", "kind, t_ns, name, detail, source", "?,?,?,?,?", "tittt", 9000),
    [TABLE_CHUNKS] =
        TABLE("chunks", "stream, level, start_ns, end_ns, row_count, data", "?,?,?,?,?,?", "iiiiib", 64),
    [TABLE_TAILS] = TABLE("tails", "data", "?", "b", 9000),
    [TABLE_RECORD_STREAMS] =
        TABLE("record_streams", "stream, kind, source, fields, width, key_width, sum_width", "?,?,?,?,?,?,?",
              "itttiii", 9000),
    [TABLE_BLOBS] = TABLE("blobs", "blob, kind, data, name", "?,?,?,?", "itbs", 4096),
    [TABLE_RECORD_NODES] =
        TABLE_WITH("REPLACE", "record_nodes",
                   "stream, band, level, position, start_ns, end_ns, record_count, crc, summary, data",
                   "?,?,?,?,?,?,?,?,?,?", "iiiiiiiibb", 256),
};

static void append_value(byte_buffer *out, const db_value *value)
{
    buffer_add_byte(out, (uint8_t)value->type);
    if (value->type == SQLITE_INTEGER) {
        buffer_add_varint(out, value->integer);
    } else if (value->type == SQLITE_FLOAT) {
        int64_t bits;
        memcpy(&bits, &value->real, sizeof bits);
        buffer_add_varint(out, bits);
    } else if (value->type != SQLITE_NULL) {
        buffer_add_varint(out, (int64_t)value->size);
        buffer_append(out, value->bytes, value->size);
    }
}

void row_append(byte_buffer *out, table_id id, const db_value *values)
{
    size_t start = out->size;
    buffer_add_byte(out, (uint8_t)id);
    buffer_add_u32(out, 0);
    for (; values->type != 0; values++)
        append_value(out, values);
    if (!out->failed)
        save_u32(out->data + start + 1, (uint32_t)(out->size - start - ROW_HEAD_SIZE));
}

static bool take_value(byte_reader *in, char wanted, db_value *value)
{
    *value = (db_value){.type = take_byte(in)};
    if (value->type == SQLITE_NULL)
        return wanted == 'n' || wanted == 's';
    value->integer = take_varint(in);
    if (value->type == SQLITE_INTEGER)
        return wanted == 'i' || wanted == 'n';
    if (value->type == SQLITE_FLOAT) {
        memcpy(&value->real, &value->integer, sizeof value->real);
        return wanted == 'n';
    }
    if ((uint64_t)value->integer > in->left)
        return false;
    value->size = (size_t)value->integer;
    value->bytes = take_bytes(in, value->size);
    return (value->type == SQLITE_TEXT && (wanted == 't' || wanted == 's')) ||
           (value->type == SQLITE_BLOB && wanted == 'b');
}

bool row_take_as(byte_reader *in, const char *types, db_value *values)
{
    take_byte(in);
    byte_reader content = {.left = take_u32(in)};
    content.at = take_bytes(in, content.left);
    if (in->failed)
        return false;
    for (; *types != '\0'; types++)
        if (!take_value(&content, *types, values++))
            return false;
    *values = (db_value){0};
    return !content.failed && content.left == 0;
}

bool row_take(byte_reader *in, table_id *id, db_value *values)
{
    uint8_t number = in->left > 0 ? *in->at : 0;
    *id = (table_id)number;
    return number < TABLE_COUNT && row_take_as(in, store_tables[number].types, values);
}

void row_read(sqlite3_stmt *statement, db_value *values)
{
    for (int column = 0; column < sqlite3_column_count(statement); column++) {
        db_value value = {.type = sqlite3_column_type(statement, column)};
        if (value.type == SQLITE_INTEGER) {
            value.integer = sqlite3_column_int64(statement, column);
        } else if (value.type == SQLITE_FLOAT) {
            value.real = sqlite3_column_double(statement, column);
        } else {
            value.bytes = sqlite3_column_blob(statement, column);
            value.size = (size_t)sqlite3_column_bytes(statement, column);
        }
        *values++ = value;
    }
    *values = (db_value){0};
}

bool rows_insert(database *db, int64_t session, const byte_buffer *rows)
{
    db_value values[1 + ROW_MOST_VALUES] = {INTEGER(session)};
    for (byte_reader in = {.at = rows->data, .left = rows->size}; in.left > 0 && db_ok(db);) {
        table_id id;
        if (!row_take(&in, &id, values + 1) || id == TABLE_SESSIONS)
            return false;
        db_run(db, store_tables[id].insert, values);
        if (db_ok(db) && sqlite3_changes(db->sqlite) == 0)
            return false;
    }
    return true;
}
