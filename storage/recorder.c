/* Rows gather in memory until there are enough for a chunk. So that a commit need not wait for that, it
 * writes the new samples of all streams as one row of `tails`; those rows go once their samples are in
 * chunks. Summaries have no tail, because a reader can do without them. */
#include "storage/recorder.h"

#include <stdlib.h>

#include "chunk.h"
#include "clock.h"
#include "locks.h"
#include "records/writer.h"
#include "removal.h"
#include "sessions.h"
#include "tables.h"

enum {
    MOST_TAIL_ROWS = 128,
    MOST_SUMMARY_ROWS = 128,
    FEWEST_SUMMARY_ROWS = 16, /* A shorter chunk of summaries would cost more than it saves. */
    COMMIT_WAIT_MS = 1000
};

static const int64_t sync_every_ns = 5000000000;

typedef struct {
    byte_buffer rows;
    size_t count;
    size_t in_tail; /* How many of them are in a committed tail row. */
    uint32_t width;
} open_chunk;

typedef struct {
    open_chunk levels[STORE_LEVELS];
} open_stream;

/* What has been sealed and not yet written. */
typedef struct {
    byte_buffer rows;
    byte_buffer tails; /* Table rows too. */
    bool drops_tails;  /* The samples of the tails that are stored are in chunks now. */
    store_progress progress;
} outgoing;

struct store_recorder {
    store *owner;
    int64_t id;
    int64_t boot_ns;
    int lock;
    byte_buffer streams; /* Of open_stream. */
    int32_t stream_count;
    int32_t series_count;
    byte_buffer rows; /* All that has been added since the last seal. */
    store_record_writer *records;
    outgoing sealed;
    byte_buffer scratch;
    size_t tail_rows;
    size_t tail_bytes;
    int64_t synced_at_ns;
    int64_t synced_duration_ns;
};

static open_chunk *chunk_of(const store_recorder *self, int32_t stream, int level)
{
    return &((open_stream *)self->streams.data)[stream].levels[level];
}

static void free_recorder(store_recorder *self)
{
    session_unlock(self->owner, self->id, self->lock);
    for (int32_t stream = 0; stream < self->stream_count; stream++)
        for (int level = 0; level < STORE_LEVELS; level++)
            buffer_free(&chunk_of(self, stream, level)->rows);
    record_writer_free(self->records);
    buffer_free(&self->streams);
    buffer_free(&self->rows);
    buffer_free(&self->sealed.rows);
    buffer_free(&self->sealed.tails);
    buffer_free(&self->scratch);
    free(self);
}

store_recorder *store_record(store *owner, const store_session *session, const char *settings,
                             const char *device, store_error *error)
{
    database *db = db_begin_write(owner, WRITE_QUICKLY, WAIT_MS, error);
    store_recorder *self = db != NULL ? calloc(1, sizeof *self) : NULL;
    if (self == NULL) {
        if (db_end(db, error))
            (void)store_fail_memory(error);
        return NULL;
    }
    db_require_space(db, 0);
    db_run(db,
           "INSERT INTO sessions (state, uuid, name, started_at, boot_ns, interval_ns, simulated, "
           "duration_ns, samples, lost_samples, lost_events) "
           "VALUES ('recording', lower(hex(randomblob(16))), ?, ?, ?, ?, ?, 0, 0, 0, 0)",
           VALUES(TEXT(session->name), TEXT(session->started_at), INTEGER(session->boot_ns),
                  INTEGER(session->interval_ns), INTEGER(session->simulated)));
    *self = (store_recorder){.owner = owner,
                             .id = sqlite3_last_insert_rowid(db->sqlite),
                             .boot_ns = session->boot_ns,
                             .synced_at_ns = store_now_ns()};
    if ((self->records = record_writer_new(&self->rows)) == NULL)
        (void)store_fail_memory(&db->error);
    db_run(db, "UPDATE sessions SET name = 'session ' || id WHERE id = ? AND name = ''",
           VALUES(INTEGER(self->id)));
    db_run(db, store_tables[TABLE_SETUPS].insert, VALUES(INTEGER(self->id), TEXT(settings), TEXT(device)));
    self->lock = session_lock(db, self->id);
    if (db_end(db, error))
        return self;
    free_recorder(self);
    return NULL;
}

int64_t store_recorder_id(const store_recorder *self)
{
    return self->id;
}

void store_add_stream(store_recorder *self, const store_stream *stream)
{
    buffer_append(&self->streams, &(open_stream){0}, sizeof(open_stream));
    self->rows.failed |= self->streams.failed;
    if (!self->streams.failed)
        row_append(&self->rows, TABLE_STREAMS,
                   VALUES(INTEGER(self->stream_count++), TEXT(stream->source), TEXT(stream->label),
                          INTEGER(stream->width), INTEGER(stream->period_ns)));
}

static db_value number_or_null(int32_t number)
{
    return number >= 0 ? INTEGER(number) : TEXT(NULL);
}

void store_add_series(store_recorder *self, const store_series *series)
{
    row_append(&self->rows, TABLE_SERIES,
               VALUES(INTEGER(self->series_count++), TEXT(series->name), TEXT(series->kind),
                      TEXT(series->role), TEXT(series->unit), TEXT(series->group), TEXT(series->description),
                      TEXT(series->formula), REAL(series->scale), number_or_null(series->stream),
                      number_or_null(series->column), number_or_null(series->enabled),
                      number_or_null(series->running), number_or_null(series->summary_column),
                      INTEGER(series->traits)));
}

void store_add_marker(store_recorder *self, const store_marker *marker)
{
    row_append(&self->rows, TABLE_MARKERS,
               VALUES(TEXT(NULL), INTEGER(marker->at_ns), TEXT(marker->text), TEXT(marker->kind),
                      TEXT(marker->source), INTEGER(marker->thread)));
}

void store_add_remark(store_recorder *self, const store_remark *remark)
{
    row_append(&self->rows, TABLE_REMARKS,
               VALUES(TEXT(remark->kind), INTEGER(remark->at_ns), TEXT(remark->name), TEXT(remark->detail),
                      TEXT(remark->source)));
}

store_record_writer *store_recorder_records(store_recorder *self)
{
    return self->records;
}

/* Leaves the chunk's rows from `first` on in the scratch buffer. */
static bool encode(store_recorder *self, const open_chunk *chunk, size_t first, chunk_head *head)
{
    const int64_t *rows = (const int64_t *)chunk->rows.data + first * (STORE_ROW_HEAD + (size_t)chunk->width);
    self->scratch.size = 0;
    *head = chunk_encode(&self->scratch, rows, chunk->count - first, chunk->width);
    self->rows.failed |= self->scratch.failed;
    return !self->scratch.failed;
}

static void seal(store_recorder *self, int32_t stream, int level)
{
    open_chunk *chunk = chunk_of(self, stream, level);
    chunk_head head;
    if (chunk->count > 0 && encode(self, chunk, 0, &head))
        row_append(&self->rows, TABLE_CHUNKS,
                   VALUES(INTEGER(stream), INTEGER(level), INTEGER(head.start_ns), INTEGER(head.end_ns),
                          INTEGER(head.rows), BLOB(self->scratch.data, head.size)));
    chunk->rows.size = chunk->count = chunk->in_tail = 0;
}

void store_add_row(store_recorder *self, int32_t stream, int level, const int64_t *row, uint32_t width)
{
    if (self->rows.failed)
        return;
    open_chunk *chunk = chunk_of(self, stream, level);
    chunk->width = width;
    buffer_append(&chunk->rows, row, (STORE_ROW_HEAD + (size_t)width) * sizeof *row);
    self->rows.failed = chunk->rows.failed;
    if (!chunk->rows.failed &&
        (++chunk->count == chunk_capacity(width) || (level > 0 && chunk->count == MOST_SUMMARY_ROWS)))
        seal(self, stream, level);
}

/* A stream that fills half a chunk between commits skips the tail, and so is written only once. */
static void gather_tail(store_recorder *self, byte_buffer *tail)
{
    for (int32_t stream = 0; stream < self->stream_count; stream++) {
        open_chunk *chunk = chunk_of(self, stream, 0);
        chunk_head head;
        if (chunk->count >= chunk_capacity(chunk->width) / 2) {
            seal(self, stream, 0);
        } else if (chunk->count > chunk->in_tail && encode(self, chunk, chunk->in_tail, &head)) {
            head.stream = stream;
            piece_append(tail, &head, self->scratch.data);
        }
    }
}

/* Gives the rows' memory back too, since many streams belong to threads that have ended. */
static void seal_all_samples(store_recorder *self)
{
    for (int32_t stream = 0; stream < self->stream_count; stream++) {
        seal(self, stream, 0);
        buffer_free(&chunk_of(self, stream, 0)->rows);
    }
}

static void send_out(store_recorder *self, const store_progress *progress, bool drops_tails)
{
    outgoing *out = &self->sealed;
    out->progress = *progress;
    record_writer_flush(self->records);
    buffer_append(&out->rows, self->rows.data, self->rows.size);
    out->rows.failed |= self->rows.failed;
    self->rows.size = 0;
    if (drops_tails) {
        out->drops_tails = true;
        out->tails.size = self->tail_rows = self->tail_bytes = 0;
    }
}

void store_seal(store_recorder *self, const store_progress *progress)
{
    byte_buffer tail = {0};
    gather_tail(self, &tail);
    bool pack =
        self->tail_rows == MOST_TAIL_ROWS || tail.failed || self->tail_bytes + tail.size > TAIL_MOST_BYTES;
    if (pack) {
        seal_all_samples(self);
    } else if (tail.size > 0) {
        row_append(&self->sealed.tails, TABLE_TAILS, VALUES(BLOB(tail.data, tail.size)));
        self->tail_rows++;
        self->tail_bytes += tail.size;
    }
    buffer_free(&tail);
    for (int32_t stream = 0; stream < self->stream_count; stream++)
        chunk_of(self, stream, 0)->in_tail = chunk_of(self, stream, 0)->count;
    send_out(self, progress, pack);
}

static void write_sealed(store_recorder *self, database *db)
{
    const outgoing *out = &self->sealed;
    const store_progress *progress = &out->progress;
    if (out->rows.failed || out->tails.failed)
        (void)store_fail_memory(&db->error);
    /* Counting commits makes each one a real write, which a sync needs. */
    db_run(db,
           "UPDATE sessions SET duration_ns = max(duration_ns, ?), samples = ?, lost_samples = ?, "
           "lost_events = ?, lost = ?, commits = commits + 1 WHERE id = ? AND boot_ns = ?",
           VALUES(INTEGER(progress->duration_ns), INTEGER(progress->samples), INTEGER(progress->lost_samples),
                  INTEGER(progress->lost_events), TEXT(progress->lost), INTEGER(self->id),
                  INTEGER(self->boot_ns)));
    if (db_ok(db) && sqlite3_changes(db->sqlite) == 0)
        store_set_error(&db->error, STORE_DISK, "stop recordings before moving a store",
                        "%s was removed or replaced during the recording", self->owner->path);
    if (out->drops_tails)
        db_run(db, "DELETE FROM tails WHERE session = ?", VALUES(INTEGER(self->id)));
    if (!rows_insert(db, self->id, &out->rows) || !rows_insert(db, self->id, &out->tails))
        db_check(db, SQLITE_CONSTRAINT);
}

bool store_commit(store_recorder *self, bool *stop_asked, store_error *error)
{
    outgoing *out = &self->sealed;
    int64_t began_ns = store_now_ns();
    bool sync = began_ns - self->synced_at_ns >= sync_every_ns ||
                out->progress.duration_ns - self->synced_duration_ns >= sync_every_ns;

    database *db = db_begin_write(self->owner, sync ? WRITE_DURABLY : WRITE_QUICKLY, COMMIT_WAIT_MS, error);
    if (db != NULL) {
        db_require_space(db, out->rows.size + out->tails.size);
        write_sealed(self, db);
        *stop_asked =
            db_integer(db, "SELECT stop_asked FROM sessions WHERE id = ?", VALUES(INTEGER(self->id))) != 0;
    }
    if (!db_end(db, error))
        return false;
    out->rows.size = out->tails.size = 0;
    out->drops_tails = false;
    if (sync) {
        self->synced_at_ns = began_ns;
        self->synced_duration_ns = out->progress.duration_ns;
    }
    return true;
}

bool store_finish(store_recorder *self, const store_progress *progress, store_state state, store_error *error)
{
    seal_all_samples(self);
    for (int32_t stream = 0; stream < self->stream_count; stream++)
        for (int level = 1; level < STORE_LEVELS; level++)
            if (chunk_of(self, stream, level)->count >= FEWEST_SUMMARY_ROWS)
                seal(self, stream, level);

    send_out(self, progress, true);

    store *owner = self->owner;
    database *db = db_begin_write(owner, WRITE_DURABLY, WAIT_MS, error);
    if (db != NULL) {
        write_sealed(self, db);
        db_run(db, "UPDATE sessions SET state = ? WHERE id = ?",
               VALUES(TEXT(store_state_name(state)), INTEGER(self->id)));
        db_shrink(db);
    }
    bool finished = db_end(db, error);
    free_recorder(self);
    if (finished)
        sessions_remove_abandoned(owner);
    return finished;
}
