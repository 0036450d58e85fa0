/* An exported file is the signature, a byte for the format, the session's row, the rows of its other
 * tables, and a CRC of all that. It is not an SQLite file, so SQLite never parses a stranger's bytes. */
#include "storage/transfer.h"

#include <errno.h>

#include "locks.h"
#include "migration/format_1.h"
#include "removal.h"
#include "schema.h"
#include "sessions.h"
#include "tables.h"
#include "view_parts.h"

/* Like PNG's, it does not survive a transfer as text. */
static const char signature[] = "\x89hwscope\r\n\x1A\n";

enum { SIGNATURE_SIZE = sizeof signature - 1, HEAD_SIZE = STORE_FILE_HEAD_SIZE, MOST_ROW_BYTES = 64 << 20 };
_Static_assert(HEAD_SIZE == SIGNATURE_SIZE + 1, "the format follows the signature");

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
            db_value values[ROW_MOST_VALUES];
            row_read(row, values);
            row_append(&out, id, values);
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
    int64_t left; /* Bytes of rows not yet read. */
    bool is_old;
    format_1_session converted; /* Its rows are the batch at hand, whatever the format. */
    byte_buffer session_row;
    db_value session[ROW_MOST_VALUES];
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

bool store_check_file_head(const uint8_t *bytes, size_t size, store_error *error)
{
    *error = (store_error){0};
    if (size < HEAD_SIZE || memcmp(bytes, signature, SIGNATURE_SIZE) != 0 || bytes[SIGNATURE_SIZE] == 0)
        return store_fail(error, STORE_BAD_FILE,
                          "make one with `hwscope export ID --format hwscope`, adding --db FILE to read "
                          "another store",
                          "the file is not a session exported by hwscope");
    return bytes[SIGNATURE_SIZE] <= STORE_FORMAT ||
           store_fail(error, STORE_BAD_FILE, "upgrade hwscope",
                      "the file is from a newer version of hwscope: its format is %d, and this one reads %d",
                      bytes[SIGNATURE_SIZE], STORE_FORMAT);
}

static bool verify_file(importer *self)
{
    FILE *file = self->request->file;
    uint8_t bytes[16384];
    int64_t size = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : 0;
    bool has_head = size >= HEAD_SIZE && fseeko(file, 0, SEEK_SET) == 0;
    if ((has_head && !read_exactly(self, bytes, HEAD_SIZE)) ||
        !store_check_file_head(bytes, has_head ? HEAD_SIZE : 0, self->error))
        return false;
    self->is_old = bytes[SIGNATURE_SIZE] < STORE_FORMAT;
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

static bool read_row(importer *self, byte_buffer *out)
{
    uint8_t head[ROW_HEAD_SIZE];
    if (!read_exactly(self, head, sizeof head))
        return false;
    uint32_t size = load_u32(head + 1);
    self->left -= ROW_HEAD_SIZE + (int64_t)size;
    if (self->left < 0 || size > MOST_ROW_BYTES)
        return refuse_damaged(self->error);
    buffer_append(out, head, sizeof head);
    uint8_t *content = buffer_extend(out, size);
    return content != NULL ? read_exactly(self, content, size) : store_fail_memory(self->error);
}

static bool take_row(importer *self, const byte_buffer *row, table_id *id, db_value *values)
{
    byte_reader in = {.at = row->data, .left = row->size};
    return (self->is_old ? format_1_take(&in, id, values) : row_take(&in, id, values)) ||
           refuse_damaged(self->error);
}

static bool read_session(importer *self)
{
    table_id id;
    return read_row(self, &self->session_row) && take_row(self, &self->session_row, &id, self->session) &&
           (id == TABLE_SESSIONS || refuse_damaged(self->error));
}

/* Fills the batch with the next rows, in today's format. */
static bool read_batch(importer *self)
{
    byte_buffer *batch = &self->converted.rows;
    byte_buffer old = {0};
    bool sound = true;
    while (sound && self->left > 0 && batch->size < ROWS_BATCH_BYTES) {
        old.size = 0;
        table_id id = TABLE_SESSIONS;
        db_value values[ROW_MOST_VALUES];
        sound =
            self->is_old ? read_row(self, &old) && take_row(self, &old, &id, values) : read_row(self, batch);
        if (sound && self->is_old)
            format_1_convert(&self->converted, id, values);
    }
    buffer_free(&old);
    return sound && (!batch->failed || store_fail_memory(self->error));
}

/* An export made while the session was still recording has its uuid too, but is shorter. One that has been
 * renamed is kept apart. */
static bool is_duplicate(importer *self, database *db)
{
    self->request->id = db_integer(db,
                                   "SELECT id FROM sessions WHERE uuid = ? AND duration_ns = ? AND samples = "
                                   "? AND name = ? AND state <> 'hidden'",
                                   VALUES(self->session[SESSION_UUID], self->session[SESSION_DURATION],
                                          self->session[SESSION_SAMPLES], self->session[SESSION_NAME]));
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

static void insert_batch(importer *self, database *db)
{
    db_require_space(db, self->converted.rows.size);
    if (!rows_insert(db, self->id, &self->converted.rows))
        refuse_damaged(&db->error);
    self->converted.rows.size = 0;
    if (self->is_old && self->left == 0)
        format_1_finish(&self->converted, db, self->id);
}

/* Adds the markers and names of blobs that the store's copy lacks. */
static void merge_batch(importer *self, database *db)
{
    int before = sqlite3_total_changes(db->sqlite);
    byte_buffer *batch = &self->converted.rows;
    db_value values[1 + ROW_MOST_VALUES] = {INTEGER(self->request->id)};
    for (byte_reader in = {.at = batch->data, .left = batch->size}; in.left > 0 && db_ok(db);) {
        table_id id;
        const db_value *row = values + 1;
        if (!row_take(&in, &id, values + 1)) {
            refuse_damaged(&db->error);
        } else if (id == TABLE_MARKERS &&
                   !db_integer(db, "SELECT 1 FROM markers WHERE session = ? AND t_ns = ? AND text = ?",
                               VALUES(values[0], row[1], row[2]))) {
            values[1] = TEXT(NULL);
            db_run(db, store_tables[id].insert, values);
        } else if (id == TABLE_BLOBS && row[BLOB_NAME].type == SQLITE_TEXT) {
            db_run(db, "UPDATE blobs SET name = ? WHERE session = ? AND blob = ? AND name IS NULL",
                   VALUES(row[BLOB_NAME], values[0], row[BLOB_ID]));
        }
    }
    batch->size = 0;
    self->request->merged |= sqlite3_total_changes(db->sqlite) != before;
}

static bool copy_rows(importer *self, void (*store_batch)(importer *self, database *db), write_mode mode)
{
    bool copied = true;
    for (; copied && self->left > 0; lock_yield()) {
        database *db = read_batch(self) ? db_begin_write(self->owner, mode, WAIT_MS, self->error) : NULL;
        if (db != NULL)
            store_batch(self, db);
        copied = db_end(db, self->error);
    }
    return copied;
}

static bool merge(importer *self, int64_t rows_size)
{
    self->left = rows_size;
    format_1_free(&self->converted);
    format_1_begin(&self->converted);
    store_import *request = self->request;
    request->notes = strndup(self->session[SESSION_NOTES].bytes, self->session[SESSION_NOTES].size);
    request->tags = strndup(self->session[SESSION_TAGS].bytes, self->session[SESSION_TAGS].size);
    if (request->notes == NULL || request->tags == NULL)
        return store_fail_memory(self->error);
    return (fseeko(request->file, HEAD_SIZE + (off_t)self->session_row.size, SEEK_SET) == 0 ||
            refuse_damaged(self->error)) &&
           copy_rows(self, merge_batch, WRITE_DURABLY);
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
    int64_t rows_size = work.left;
    format_1_begin(&work.converted);
    imported = imported && add_hidden_session(&work) &&
               (import->duplicate || (copy_rows(&work, insert_batch, WRITE_QUICKLY) && publish(&work)));
    if (work.lock >= 0 && (!imported || import->duplicate))
        session_remove(self, work.id, &(store_error){0});
    session_unlock(self, work.id, work.lock);
    imported = imported && (!import->duplicate || merge(&work, rows_size));
    format_1_free(&work.converted);
    buffer_free(&work.session_row);
    return imported;
}
