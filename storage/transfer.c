/* An exported file is the signature, a byte for the format, the session's record, the records of its other
 * tables, and a CRC of all that. It is not an SQLite file, so SQLite never parses a stranger's bytes. */
#include "storage/transfer.h"

#include <errno.h>

#include "locks.h"
#include "records.h"
#include "schema.h"
#include "sessions.h"
#include "view_parts.h"

/* Like PNG's, it does not survive a transfer as text. */
static const char signature[] = "\x89hwscope\r\n\x1A\n";

enum {
    SIGNATURE_SIZE = sizeof signature - 1,
    HEAD_SIZE = SIGNATURE_SIZE + 1,
    BATCH_BYTES = 1 << 20,
    MOST_RECORD_BYTES = 64 << 20
};

static db_value value_at(sqlite3_stmt *row, int column)
{
    db_value value = {.type = sqlite3_column_type(row, column)};
    if (value.type == SQLITE_INTEGER) {
        value.integer = sqlite3_column_int64(row, column);
    } else if (value.type == SQLITE_FLOAT) {
        value.real = sqlite3_column_double(row, column);
    } else {
        value.bytes = sqlite3_column_blob(row, column);
        value.size = (size_t)sqlite3_column_bytes(row, column);
    }
    return value;
}

void store_view_export(store_view *view, bool (*write)(void *arg, const void *bytes, size_t size), void *arg)
{
    byte_buffer out = {0};
    buffer_append(&out, signature, SIGNATURE_SIZE);
    buffer_add_byte(&out, STORE_FORMAT);
    uint32_t crc = 0;
    bool writing = true;
    for (table_id id = 0; writing && id < TABLE_COUNT; id++) {
        sqlite3_stmt *row = db_query(view->db, store_tables[id].select, VALUES(INTEGER(view->session.id)));
        while (writing && db_next(view->db, row)) {
            db_value values[RECORD_MOST_VALUES] = {0};
            for (int column = 0; column < sqlite3_column_count(row); column++)
                values[column] = value_at(row, column);
            record_append(&out, id, values);
            writing = out.failed ? store_fail_memory(&view->db->error) : write(arg, out.data, out.size);
            crc = crc32_add(crc, out.data, out.size);
            out.size = 0;
        }
        sqlite3_reset(row);
    }
    uint8_t end[4];
    save_u32(end, crc);
    if (writing && db_ok(view->db))
        write(arg, end, sizeof end);
    buffer_free(&out);
}

typedef struct {
    store *owner;
    store_import *request;
    store_error *error;
    int64_t left; /* Bytes of records not yet read. */
    byte_buffer session_record;
    db_value session[RECORD_MOST_VALUES];
    int64_t id; /* While it is hidden. */
    int lock;
} importer;

static bool refuse_damaged(store_error *error)
{
    return store_fail(error, STORE_BAD_FILE, "export the session again, and copy the file in binary mode",
                      "the file is damaged or cut short");
}

static bool read_exactly(importer *self, void *bytes, size_t size)
{
    if (fread(bytes, 1, size, self->request->file) == size)
        return true;
    return ferror(self->request->file)
               ? store_fail(self->error, STORE_BAD_FILE, "name a file that `hwscope export` made",
                            "cannot read the file: %s", strerror(errno))
               : refuse_damaged(self->error);
}

static bool verify_file(importer *self)
{
    FILE *file = self->request->file;
    uint8_t bytes[16384];
    int64_t size = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : 0;
    if (size < HEAD_SIZE || fseeko(file, 0, SEEK_SET) != 0 || !read_exactly(self, bytes, HEAD_SIZE) ||
        memcmp(bytes, signature, SIGNATURE_SIZE) != 0)
        return store_fail(self->error, STORE_BAD_FILE,
                          "make one with `hwscope export ID --format hwscope`, adding --db FILE to read "
                          "another store",
                          "the file is not a session exported by hwscope");
    if (bytes[SIGNATURE_SIZE] > STORE_FORMAT)
        return store_fail(
            self->error, STORE_BAD_FILE, "upgrade hwscope",
            "the file is from a newer version of hwscope: its format is %d, and this one reads %d",
            bytes[SIGNATURE_SIZE], STORE_FORMAT);
    uint32_t crc = crc32_add(0, bytes, HEAD_SIZE);
    self->left = size - HEAD_SIZE - 4;
    for (int64_t left = self->left; left > 0; left -= (int64_t)sizeof bytes) {
        size_t part = left < (int64_t)sizeof bytes ? (size_t)left : sizeof bytes;
        if (!read_exactly(self, bytes, part))
            return false;
        crc = crc32_add(crc, bytes, part);
    }
    return read_exactly(self, bytes, 4) &&
           ((load_u32(bytes) == crc && fseeko(file, HEAD_SIZE, SEEK_SET) == 0) ||
            refuse_damaged(self->error));
}

static bool read_record(importer *self, byte_buffer *out)
{
    uint8_t head[RECORD_HEAD_SIZE];
    if (!read_exactly(self, head, sizeof head))
        return false;
    uint32_t size = load_u32(head + 1);
    self->left -= RECORD_HEAD_SIZE + (int64_t)size;
    if (self->left < 0 || size > MOST_RECORD_BYTES)
        return refuse_damaged(self->error);
    buffer_append(out, head, sizeof head);
    uint8_t *content = buffer_extend(out, size);
    return content != NULL ? read_exactly(self, content, size) : store_fail_memory(self->error);
}

static bool read_session(importer *self)
{
    if (!read_record(self, &self->session_record))
        return false;
    table_id id;
    byte_reader in = {.at = self->session_record.data, .left = self->session_record.size};
    return (record_take(&in, &id, self->session) && id == TABLE_SESSIONS) || refuse_damaged(self->error);
}

/* An export made while the session was still recording has its uuid too, but is shorter. */
static bool is_duplicate(importer *self, database *db)
{
    self->request->id = db_integer(
        db,
        "SELECT id FROM sessions WHERE uuid = ? AND duration_ns = ? AND samples = ? AND state <> 'hidden'",
        VALUES(self->session[SESSION_UUID], self->session[SESSION_DURATION], self->session[SESSION_SAMPLES]));
    return self->request->duplicate = self->request->id != 0;
}

static bool add_hidden_session(importer *self)
{
    database *db = db_begin_write(self->owner, WRITE_QUICKLY, WAIT_MS, self->error);
    if (db != NULL && !is_duplicate(self, db)) {
        db_run(db, store_tables[TABLE_SESSIONS].insert, self->session);
        self->id = sqlite3_last_insert_rowid(db->sqlite);
        db_run(db, "UPDATE sessions SET state = 'hidden' WHERE id = ?", VALUES(INTEGER(self->id)));
        self->lock = session_lock(db, self->id);
    }
    if (db_end(db, self->error))
        return true;
    session_unlock(self->owner, self->id, self->lock);
    self->lock = -1;
    return false;
}

static bool copy_records(importer *self)
{
    byte_buffer batch = {0};
    bool copied = true;
    for (; copied && self->left > 0; lock_yield()) {
        for (batch.size = 0; copied && self->left > 0 && batch.size < BATCH_BYTES;)
            copied = read_record(self, &batch);
        database *db = copied ? db_begin_write(self->owner, WRITE_QUICKLY, WAIT_MS, self->error) : NULL;
        if (db != NULL) {
            db_require_space(db, batch.size);
            if (!records_insert(db, self->id, &batch))
                refuse_damaged(&db->error);
        }
        copied = db_end(db, self->error);
    }
    buffer_free(&batch);
    return copied;
}

/* The session is shown to `accept` inside the transaction that would make it visible. */
static bool publish(importer *self)
{
    database *db = db_begin_write(self->owner, WRITE_DURABLY, WAIT_MS, self->error);
    if (db == NULL || is_duplicate(self, db))
        return db_end(db, self->error);
    db_run(db,
           "UPDATE sessions SET state = CASE ? WHEN 'complete' THEN 'complete' ELSE 'interrupted' END WHERE "
           "id = ?",
           VALUES(self->session[SESSION_STATE], INTEGER(self->id)));
    store_view *view = view_open_within(db, self->id);
    if (view != NULL && !self->request->accept(view)) {
        db->error.status = db->error.status == STORE_BAD_FILE ? STORE_OK : db->error.status;
        refuse_damaged(&db->error);
    }
    view_free(view);
    self->request->id = self->id;
    return db_end(db, self->error);
}

bool store_import_file(store *self, store_import *import, store_error *error)
{
    error->status = STORE_OK;
    importer work = {.owner = self, .request = import, .error = error, .lock = -1};
    bool imported = verify_file(&work) && read_session(&work);
    if (imported)
        sessions_remove_abandoned(self);
    imported = imported && add_hidden_session(&work) &&
               (import->duplicate || (copy_records(&work) && publish(&work)));
    if (work.lock >= 0 && (!imported || import->duplicate))
        session_remove(self, work.id, &(store_error){0});
    session_unlock(self, work.id, work.lock);
    buffer_free(&work.session_record);
    return imported;
}
