/* What a view's own files share. */
#ifndef STORAGE_VIEW_PARTS_H
#define STORAGE_VIEW_PARTS_H

#include "chunk.h"
#include "database.h"

typedef struct tail_piece {
    chunk_head head;
    size_t offset; /* Of its chunk, in the view's `tail`. */
} tail_piece;

enum { DAMAGE_REMEMBERED = 256 };

struct store_view {
    database *db;
    store_session session;
    sqlite3_stmt *setup;
    byte_buffer scratch;
    bool tail_loaded;
    byte_buffer tail;
    byte_buffer pieces; /* Of tail_piece, by stream and then by time. */
    store_damage damage;
    int64_t damaged_ids[DAMAGE_REMEMBERED];
};

/* A view inside a transaction that the caller ends. */
store_view *view_open_within(database *db, int64_t id);
void view_free(store_view *self);

static inline void view_release(store_view *self)
{
    buffer_free(&self->scratch);
    buffer_free(&self->tail);
    buffer_free(&self->pieces);
}

/* The id is a chunk's, or below 0 for something in the tail. `to_ns` is 0 if no samples are lost. */
void view_note_damage(store_view *self, int64_t id, int64_t from_ns, int64_t to_ns);
/* The same for a node of records. */
void view_note_record_damage(store_view *self, int64_t id, int64_t from_ns, int64_t to_ns);

/* The first piece of a stream's tail that ends after `after_ns`, or NULL. */
const tail_piece *view_find_piece(store_view *self, int32_t stream, int64_t after_ns);

/* The row that store_cursor_next() would give, with only its times. False at the end. */
bool cursor_peek(store_cursor *self, int64_t *start_ns, int64_t *end_ns);
/* How many damaged chunks it has stepped over. */
size_t cursor_skipped(const store_cursor *self);

#endif
