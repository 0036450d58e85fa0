/* A leaf is the number of its keys, then columns, each after its size: the keys' fields, then for the records
 * their keys' numbers, their lengths, the step from each end to the next, and their other fields. */
#include "records/leaf.h"

#include "column.h"

static void add_column(byte_buffer *out, const int64_t *values, const int64_t *lengths, size_t count)
{
    size_t start = out->size;
    buffer_add_u32(out, 0);
    column_encode(out, values, lengths, count);
    if (!out->failed)
        save_u32(out->data + start, (uint32_t)(out->size - start - 4));
}

void leaf_encode(byte_buffer *out, store_record_shape shape, const node *head, const int64_t *rows,
                 const keyed_table *keys)
{
    size_t stride = row_stride(shape);
    size_t count = (size_t)head->count;
    leaf_column values;
    leaf_column lengths;
    buffer_add_varint(out, (int64_t)keys->count);
    for (uint32_t field = 0; field < shape.key_width; field++) {
        for (size_t at = 0; at < keys->count; at++)
            values[at] = ((const int64_t *)keyed_table_key(keys, keyed_table_item(keys, at)))[field];
        add_column(out, values, NULL, keys->count);
    }
    for (size_t at = 0; at < count; at++) {
        const int64_t *row = rows + at * stride;
        values[at] = (int64_t)keyed_table_number(
            keyed_table_find(keys, row + STORE_ROW_HEAD, shape.key_width * sizeof *row));
        lengths[at] = row_length(row);
    }
    add_column(out, values, NULL, count);
    add_column(out, lengths, NULL, count);
    for (size_t at = 0; at < count; at++)
        values[at] = rows[at * stride + STORE_ROW_END] -
                     (at > 0 ? rows[(at - 1) * stride + STORE_ROW_END] : head->start_ns);
    add_column(out, values, lengths, count);
    for (uint32_t field = shape.key_width; field < shape.width; field++) {
        for (size_t at = 0; at < count; at++)
            values[at] = rows[at * stride + STORE_ROW_HEAD + field];
        add_column(out, values, lengths, count);
    }
}

static bool take_column(byte_reader *in, const int64_t *lengths, int64_t *values, size_t count)
{
    size_t size = take_u32(in);
    const uint8_t *bytes = take_bytes(in, size);
    return bytes != NULL && column_decode(bytes, size, lengths, values, count);
}

/* Turns lengths and steps into starts and ends, which must lie within the node's. */
static bool add_up_times(leaf *self, const node *head)
{
    int64_t end_ns = head->start_ns;
    for (size_t at = 0; at < self->count; at++) {
        end_ns = (int64_t)((uint64_t)end_ns + (uint64_t)self->ends[at]);
        if (end_ns < head->start_ns || end_ns > head->end_ns ||
            (uint64_t)self->starts[at] > (uint64_t)(end_ns - head->start_ns) ||
            (uint64_t)self->key_numbers[at] >= self->key_count)
            return false;
        self->ends[at] = end_ns;
        self->starts[at] = end_ns - self->starts[at];
    }
    return true;
}

bool leaf_decode(leaf *out, store_record_shape shape, const node *head, const uint8_t *bytes, size_t size)
{
    byte_reader in = {.at = bytes, .left = size};
    int64_t key_count = take_varint(&in);
    if (key_count < 1 || key_count > head->count || head->count > NODE_CHUNK_RECORDS)
        return false;
    size_t count = out->count = (size_t)head->count;
    out->key_count = (size_t)key_count;
    int64_t *lengths = out->starts;
    bool sound = true;
    for (uint32_t field = 0; sound && field < shape.key_width; field++)
        sound = take_column(&in, NULL, out->fields[field], out->key_count);
    sound = sound && take_column(&in, NULL, out->key_numbers, count) &&
            take_column(&in, NULL, lengths, count) && take_column(&in, lengths, out->ends, count);
    for (uint32_t field = shape.key_width; sound && field < shape.width; field++)
        sound = take_column(&in, lengths, out->fields[field], count);
    return sound && in.left == 0 && add_up_times(out, head);
}

void leaf_row(const leaf *self, store_record_shape shape, size_t index, int64_t *row)
{
    row[STORE_ROW_START] = self->starts[index];
    row[STORE_ROW_END] = self->ends[index];
    for (uint32_t field = 0; field < shape.width; field++)
        row[STORE_ROW_HEAD + field] =
            self->fields[field][field < shape.key_width ? (size_t)self->key_numbers[index] : index];
}
