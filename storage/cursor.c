#include <stdlib.h>

#include "view_parts.h"

struct store_cursor {
    store_view *view;
    int32_t stream;
    int level;
    store_columns columns;
    int64_t *row;
    byte_buffer values; /* The chunk at hand, as chunk_decode() leaves it. */
    size_t count;
    size_t next;
    int64_t covers_from_ns; /* No row before those at hand ends after this. */
    int64_t covers_to_ns;   /* The rows after them end after this. */
    int64_t last_ns;        /* Once found: no row ends after this. */
    size_t skipped;
};

store_cursor *store_cursor_open(store_view *view, int32_t stream, int level, const store_columns *columns)
{
    size_t row_size = (STORE_ROW_HEAD + (size_t)columns->width) * sizeof(int64_t);
    size_t wanted_size = columns->count * sizeof *columns->wanted;
    store_cursor *self = calloc(1, sizeof *self + row_size + wanted_size);
    if (self == NULL) {
        (void)store_fail_memory(&view->db->error);
        return NULL;
    }
    *self = (store_cursor){.view = view,
                           .stream = stream,
                           .level = level,
                           .columns = *columns,
                           .row = (int64_t *)(self + 1),
                           .last_ns = INT64_MAX};
    if (wanted_size > 0)
        self->columns.wanted = memcpy((char *)self->row + row_size, columns->wanted, wanted_size);
    return self;
}

void store_cursor_close(store_cursor *self)
{
    if (self != NULL)
        buffer_free(&self->values);
    free(self);
}

static bool decode(store_cursor *self, const chunk_head *head, chunk_source source, void *arg)
{
    if (head->rows < 1 || head->rows > (int64_t)chunk_capacity(self->columns.width))
        return false;
    self->values.size = 0;
    size_t size = (STORE_ROW_HEAD + self->columns.count) * (size_t)head->rows * sizeof(int64_t);
    int64_t *values = (int64_t *)buffer_extend(&self->values, size);
    if (values == NULL)
        return store_fail_memory(&self->view->db->error);
    return chunk_decode(head, source, arg, &self->columns, values);
}

static const uint8_t *read_memory(void *chunk, size_t offset, size_t size)
{
    return (const uint8_t *)chunk + offset;
}

typedef struct {
    store_view *view;
    sqlite3_blob *blob;
} blob_source;

/* Broken pages cost their chunk alone, but a failing disk fails the reading. */
static bool check_blob(database *db, int code)
{
    return code != SQLITE_CORRUPT && code != SQLITE_ERROR && db_check(db, code);
}

static const uint8_t *read_blob(void *arg, size_t offset, size_t size)
{
    blob_source *source = arg;
    source->view->scratch.size = 0;
    uint8_t *bytes = buffer_extend(&source->view->scratch, size);
    int code = bytes != NULL ? sqlite3_blob_read(source->blob, bytes, (int)size, (int)offset) : SQLITE_NOMEM;
    return check_blob(source->view->db, code) ? bytes : NULL;
}

/* Reads only the pages that hold the wanted columns. */
static bool decode_stored(store_cursor *self, int64_t id, chunk_head *head)
{
    database *db = self->view->db;
    blob_source source = {.view = self->view};
    if (!check_blob(db, sqlite3_blob_open(db->sqlite, "main", "chunks", "data", id, 0, &source.blob)))
        return false;
    head->size = (size_t)sqlite3_blob_bytes(source.blob);
    bool decoded = decode(self, head, read_blob, &source);
    sqlite3_blob_close(source.blob);
    return decoded;
}

static bool find_stored(store_cursor *self, int64_t after_ns, int64_t *id, chunk_head *head)
{
    database *db = self->view->db;
    sqlite3_stmt *row = db_query(db,
                                 "SELECT id, start_ns, end_ns, row_count FROM chunks WHERE session = ? AND "
                                 "stream = ? AND level = ? AND end_ns > ? ORDER BY end_ns LIMIT 1",
                                 VALUES(INTEGER(self->view->session.id), INTEGER(self->stream),
                                        INTEGER(self->level), INTEGER(after_ns)));
    if (!db_next(db, row))
        return false;
    *id = sqlite3_column_int64(row, 0);
    *head = (chunk_head){
        .start_ns = db_time(row, 1), .end_ns = db_time(row, 2), .rows = sqlite3_column_int64(row, 3)};
    sqlite3_reset(row);
    return true;
}

/* Takes up the first sound chunk that ends after `after_ns` and starts no earlier than `earliest_ns`. */
static void load(store_cursor *self, int64_t after_ns, int64_t earliest_ns)
{
    store_view *view = self->view;
    self->count = self->next = 0;
    self->covers_from_ns = self->covers_to_ns = after_ns;
    while (self->covers_to_ns < self->last_ns && db_ok(view->db)) {
        int64_t id = 0;
        chunk_head head = {0};
        const tail_piece *piece = NULL;
        bool decoded = false;
        if (find_stored(self, self->covers_to_ns, &id, &head)) {
            decoded = decode_stored(self, id, &head);
        } else if (self->level == 0 && (piece = view_find_piece(view, self->stream, self->covers_to_ns))) {
            id = -(int64_t)piece->offset;
            head = piece->head;
            decoded = decode(self, &head, read_memory, view->tail.data + piece->offset);
        }
        if (head.end_ns <= self->covers_to_ns) {
            self->last_ns = self->covers_to_ns;
            return;
        }
        self->covers_to_ns = head.end_ns;
        if (decoded && head.start_ns >= earliest_ns) {
            self->count = (size_t)head.rows;
            self->covers_from_ns = head.start_ns < after_ns ? head.start_ns : after_ns;
            return;
        }
        self->skipped++;
        view_note_damage(view, id, head.start_ns, self->level == 0 ? head.end_ns : 0);
    }
}

void store_cursor_seek(store_cursor *self, int64_t at_ns)
{
    if (self == NULL)
        return;
    if (at_ns < self->covers_from_ns || at_ns >= self->covers_to_ns)
        load(self, at_ns, 0);
    if (self->count == 0)
        return;
    const int64_t *ends = (const int64_t *)self->values.data + self->count;
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (ends[middle] <= at_ns)
            low = middle + 1;
        else
            high = middle;
    }
    self->next = low;
}

bool cursor_peek(store_cursor *self, int64_t *start_ns, int64_t *end_ns)
{
    if (self == NULL)
        return false;
    if (self->next == self->count && self->covers_to_ns < self->last_ns)
        load(self, self->covers_to_ns, self->count > 0 ? self->covers_to_ns : 0);
    if (self->next == self->count)
        return false;
    const int64_t *values = (const int64_t *)self->values.data + self->next;
    *start_ns = values[0];
    *end_ns = values[self->count];
    return true;
}

const int64_t *store_cursor_next(store_cursor *self)
{
    if (self == NULL || !cursor_peek(self, &self->row[STORE_ROW_START], &self->row[STORE_ROW_END]))
        return NULL;
    size_t count = self->count;
    const int64_t *values = (const int64_t *)self->values.data + STORE_ROW_HEAD * count + self->next++;
    for (size_t at = 0, wanted = self->columns.count; at < wanted; at++)
        self->row[STORE_ROW_HEAD + self->columns.wanted[at]] = values[at * count];
    return self->row;
}

size_t cursor_skipped(const store_cursor *self)
{
    return self != NULL ? self->skipped : 0;
}
