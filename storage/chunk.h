/* Consecutive rows of one level of a stream, stored so that any column can be read alone. */
#ifndef STORAGE_CHUNK_H
#define STORAGE_CHUNK_H

#include "bytes.h"
#include "storage/view.h"

enum { CHUNK_MOST_ROWS = 1024, TAIL_MOST_BYTES = 1 << 20 };

/* What is stored beside a chunk's bytes. */
typedef struct chunk_head {
    int64_t stream;
    int64_t start_ns;
    int64_t end_ns;
    int64_t rows;
    size_t size;
} chunk_head;

/* How many rows a chunk may hold. It is part of the format, and bounds the memory of both sides. */
size_t chunk_capacity(uint32_t width);

/* Appends 1 to chunk_capacity() rows, and describes them. */
chunk_head chunk_encode(byte_buffer *out, const int64_t *rows, size_t count, uint32_t width);

/* Gives `size` bytes from `offset` on, which lie within the chunk, or NULL. They last until the next call. */
typedef const uint8_t *(*chunk_source)(void *arg, size_t offset, size_t size);

/* Fills `values` with the starts, the ends, then each wanted column, `head->rows` of each. `values` has room
 * for chunk_capacity() rows or for that many, whichever is fewer. False if the chunk is damaged. */
bool chunk_decode(const chunk_head *head, chunk_source source, void *arg, const store_columns *columns,
                  int64_t *values);

/* A tail row is a run of pieces, each a chunk after its head. */
void piece_append(byte_buffer *out, const chunk_head *head, const uint8_t *chunk);
/* Gives the chunk, or NULL if the head is damaged. */
const uint8_t *piece_take(byte_reader *in, chunk_head *head);

#endif
