/* A chunk is each column's end as a 32-bit offset, then the columns: the gap before each row, each row's
 * length, and the values. */
#include "chunk.h"

#include "column.h"

size_t chunk_capacity(uint32_t width)
{
    size_t rows = ((size_t)1 << 17) / (STORE_ROW_HEAD + (size_t)width);
    return rows < 32 ? 32 : rows > CHUNK_MOST_ROWS ? CHUNK_MOST_ROWS : rows;
}

chunk_head chunk_encode(byte_buffer *out, const int64_t *rows, size_t count, uint32_t width)
{
    size_t stride = STORE_ROW_HEAD + (size_t)width;
    size_t start = out->size;
    int64_t values[CHUNK_MOST_ROWS];
    int64_t lengths[CHUNK_MOST_ROWS];
    int64_t end_ns = rows[STORE_ROW_START];
    for (size_t at = 0; at < count; at++) {
        const int64_t *row = rows + at * stride;
        values[at] = row[STORE_ROW_START] - end_ns;
        end_ns = row[STORE_ROW_END];
        lengths[at] = end_ns - row[STORE_ROW_START];
    }

    buffer_extend(out, 4 * stride);
    for (size_t column = 0; column < stride; column++) {
        for (size_t at = 0; column >= STORE_ROW_HEAD && at < count; at++)
            values[at] = rows[at * stride + column];
        column_encode(out, column == STORE_ROW_END ? lengths : values,
                      column >= STORE_ROW_HEAD ? lengths : NULL, count);
        if (!out->failed)
            save_u32(out->data + start + 4 * column, (uint32_t)(out->size - start));
    }
    return (chunk_head){.start_ns = rows[STORE_ROW_START],
                        .end_ns = end_ns,
                        .rows = (int64_t)count,
                        .size = out->size - start};
}

typedef struct {
    const chunk_head *head;
    chunk_source source;
    void *arg;
    size_t directory_size;
} decoder;

static bool decode_column(const decoder *from, size_t column, const int64_t *lengths, int64_t *values)
{
    const uint8_t *offsets = from->source(from->arg, column == 0 ? 0 : 4 * (column - 1), 8);
    if (offsets == NULL)
        return false;
    size_t start = column == 0 ? from->directory_size : load_u32(offsets);
    size_t end = load_u32(column == 0 ? offsets : offsets + 4);
    if (start >= end || end > from->head->size)
        return false;
    const uint8_t *bytes = from->source(from->arg, start, end - start);
    return bytes != NULL && column_decode(bytes, end - start, lengths, values, (size_t)from->head->rows);
}

/* Turns gaps and lengths into starts and ends. */
static bool add_up_times(const chunk_head *head, int64_t *gaps, int64_t *lengths)
{
    int64_t at_ns = head->start_ns;
    if (at_ns < 0 || at_ns > STORE_MAX_TIME)
        return false;
    for (int64_t at = 0; at < head->rows; at++) {
        if (gaps[at] < 0 || gaps[at] > STORE_MAX_TIME || lengths[at] <= 0 || lengths[at] > STORE_MAX_TIME)
            return false;
        gaps[at] += at_ns;
        at_ns = lengths[at] += gaps[at];
        if (at_ns > STORE_MAX_TIME)
            return false;
    }
    return at_ns == head->end_ns;
}

bool chunk_decode(const chunk_head *head, chunk_source source, void *arg, const store_columns *columns,
                  int64_t *values)
{
    decoder from = {head, source, arg, 4 * (STORE_ROW_HEAD + (size_t)columns->width)};
    if (head->rows < 1 || head->rows > (int64_t)chunk_capacity(columns->width) ||
        head->size < from.directory_size)
        return false;
    size_t rows = (size_t)head->rows;
    int64_t *lengths = values + rows;
    if (!decode_column(&from, STORE_ROW_START, NULL, values) ||
        !decode_column(&from, STORE_ROW_END, NULL, lengths))
        return false;
    for (size_t at = 0; at < columns->count; at++)
        if (!decode_column(&from, STORE_ROW_HEAD + (size_t)columns->wanted[at], lengths,
                           values + (STORE_ROW_HEAD + at) * rows))
            return false;
    return add_up_times(head, values, lengths);
}

void piece_append(byte_buffer *out, const chunk_head *head, const uint8_t *chunk)
{
    size_t start = out->size;
    buffer_add_varint(out, head->stream);
    buffer_add_varint(out, head->start_ns);
    buffer_add_varint(out, head->end_ns);
    buffer_add_varint(out, head->rows);
    buffer_add_u32(out, (uint32_t)head->size);
    buffer_add_crc(out, start);
    buffer_append(out, chunk, head->size);
}

const uint8_t *piece_take(byte_reader *in, chunk_head *head)
{
    const uint8_t *start = in->at;
    head->stream = take_varint(in);
    head->start_ns = take_varint(in);
    head->end_ns = take_varint(in);
    head->rows = take_varint(in);
    head->size = take_u32(in);
    uint32_t crc = crc32_add(0, start, (size_t)(in->at - start));
    return take_u32(in) == crc ? take_bytes(in, head->size) : NULL;
}
