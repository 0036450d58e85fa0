/* The tail of a session that is recording or was cut short. Each row holds many streams, so a view reads them
 * all once and sorts the pieces. */
#include <stdlib.h>

#include "tables.h"
#include "view_parts.h"

static int compare_pieces(const void *left, const void *right)
{
    const chunk_head *a = &((const tail_piece *)left)->head;
    const chunk_head *b = &((const tail_piece *)right)->head;
    if (a->stream != b->stream)
        return a->stream < b->stream ? -1 : 1;
    return (a->end_ns > b->end_ns) - (a->end_ns < b->end_ns);
}

static bool load_row(store_view *self, const void *bytes, size_t size)
{
    if (size > TAIL_MOST_BYTES - self->tail.size)
        return false;
    buffer_append(&self->tail, bytes, size);
    if (self->tail.failed)
        return true;
    for (byte_reader in = {.at = self->tail.data + self->tail.size - size, .left = size}; in.left > 0;) {
        tail_piece piece;
        const uint8_t *chunk = piece_take(&in, &piece.head);
        if (chunk == NULL)
            return false;
        piece.offset = (size_t)(chunk - self->tail.data);
        buffer_append(&self->pieces, &piece, sizeof piece);
    }
    return true;
}

static void load_tail(store_view *self)
{
    self->tail_loaded = true;
    sqlite3_stmt *row =
        db_query(self->db, store_tables[TABLE_TAILS].select, VALUES(INTEGER(self->session.id)));
    for (int64_t number = 1; db_next(self->db, row); number++) {
        const void *bytes = sqlite3_column_blob(row, 0);
        if (!load_row(self, bytes, (size_t)sqlite3_column_bytes(row, 0)))
            view_note_damage(self, -TAIL_MOST_BYTES - number, 0, self->session.progress.duration_ns);
    }
    if (self->tail.failed || self->pieces.failed)
        (void)store_fail_memory(&self->db->error);
    if (self->pieces.size > 0)
        qsort(self->pieces.data, self->pieces.size / sizeof(tail_piece), sizeof(tail_piece), compare_pieces);
}

const tail_piece *view_find_piece(store_view *self, int32_t stream, int64_t after_ns)
{
    if (!self->tail_loaded)
        load_tail(self);
    const tail_piece *pieces = (const tail_piece *)self->pieces.data;
    const tail_piece key = {.head = {.stream = stream, .end_ns = after_ns}};
    size_t count = self->pieces.size / sizeof *pieces;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (compare_pieces(&pieces[middle], &key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && pieces[low].head.stream == stream ? &pieces[low] : NULL;
}
