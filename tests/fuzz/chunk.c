/* Columns, chunks and tail pieces. */
#include <stdlib.h>

#include "chunk.h"
#include "column.h"

enum { WIDTH = 2 };

static const uint8_t *read_chunk(void *chunk, size_t offset, size_t size)
{
    return (const uint8_t *)chunk + offset;
}

/* Gives the bytes a true checksum, or the decoder would look no further. What decodes must encode again. */
static void try_column(const uint8_t *data, size_t size, size_t count)
{
    static int64_t lengths[CHUNK_MOST_ROWS] = {1000, -1, INT64_MAX};
    int64_t values[CHUNK_MOST_ROWS];
    int64_t again[CHUNK_MOST_ROWS];
    byte_buffer column = {0};
    buffer_append(&column, data, size);
    buffer_add_crc(&column, 0);
    if (column_decode(column.data, column.size, lengths, values, count)) {
        column.size = 0;
        column_encode(&column, values, lengths, count);
        if (!column_decode(column.data, column.size, lengths, again, count) ||
            memcmp(values, again, count * sizeof *values) != 0)
            abort();
    }
    buffer_free(&column);
}

static void try_chunk(const uint8_t *data, size_t size, int64_t rows)
{
    uint8_t *chunk = memcpy(malloc(size), data, size);
    for (size_t column = 0, start = 4 * (STORE_ROW_HEAD + WIDTH);
         column < STORE_ROW_HEAD + WIDTH && start < size; column++) {
        size_t end = load_u32(chunk + 4 * column);
        if (end > start + 4 && end <= size)
            save_u32(chunk + end - 4, crc32_add(0, chunk + start, end - 4 - start));
        start = end > start ? end : size;
    }
    static int64_t values[(STORE_ROW_HEAD + WIDTH) * CHUNK_MOST_ROWS];
    chunk_decode(&(chunk_head){.end_ns = rows, .rows = rows, .size = size}, read_chunk, chunk,
                 &(store_columns){WIDTH, (const uint32_t[]){0, 1}, WIDTH}, values);
    free(chunk);
}

/* The first byte is the number of rows. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    try_column(data + 1, size - 1, data[0]);
    try_chunk(data + 1, size - 1, data[0]);
    chunk_head head;
    for (byte_reader in = {.at = data, .left = size}; piece_take(&in, &head) != NULL;)
        continue;
    return 0;
}
