/* All varints: the number of longest records, and each one's start from the node's, length and fields; the
 * number of digests, and each one's key, count, start from the node's, extent, total, shortest, longest and
 * sums. Then a CRC. */
#include "records/summary.h"

void longest_rows_offer(longest_rows *self, store_record_shape shape, const int64_t *row)
{
    if (self->count == NODE_LONGEST && !is_longer(row, self->rows[NODE_LONGEST - 1]))
        return;
    size_t at = self->count < NODE_LONGEST ? self->count++ : NODE_LONGEST - 1;
    for (; at > 0 && is_longer(row, self->rows[at - 1]); at--)
        memcpy(self->rows[at], self->rows[at - 1], row_stride(shape) * sizeof *row);
    memcpy(self->rows[at], row, row_stride(shape) * sizeof *row);
}

static void add_numbers(byte_buffer *out, const int64_t *numbers, size_t count)
{
    for (size_t at = 0; at < count; at++)
        buffer_add_varint(out, numbers[at]);
}

void summary_encode(byte_buffer *out, store_record_shape shape, const node *head, const longest_rows *longest,
                    const keyed_table *digests)
{
    size_t start = out->size;
    buffer_add_varint(out, (int64_t)longest->count);
    for (size_t at = 0; at < longest->count; at++) {
        const int64_t *row = longest->rows[at];
        add_numbers(out, (int64_t[]){row[STORE_ROW_START] - head->start_ns, row_length(row)}, 2);
        add_numbers(out, row + STORE_ROW_HEAD, shape.width);
    }
    size_t count = digests != NULL ? digests->count : 0;
    buffer_add_varint(out, (int64_t)count);
    for (size_t at = 0; at < count; at++) {
        const record_digest *one = keyed_table_item(digests, at);
        add_numbers(out, keyed_table_key(digests, one), shape.key_width);
        add_numbers(out,
                    (int64_t[]){one->count, one->start_ns - head->start_ns, one->end_ns - one->start_ns,
                                one->total_ns, one->shortest_ns, one->longest_ns},
                    6);
        add_numbers(out, one->sums, shape.sum_width);
    }
    buffer_add_crc(out, start);
}

static void take_numbers(byte_reader *in, int64_t *numbers, size_t count)
{
    for (size_t at = 0; at < count; at++)
        numbers[at] = take_varint(in);
}

static int64_t take_within(byte_reader *in, int64_t least, int64_t most)
{
    int64_t value = take_varint(in);
    in->failed |= value < least || value > most;
    return in->failed ? least : value;
}

static void take_times(byte_reader *in, const node *head, int64_t *start_ns, int64_t *end_ns)
{
    *start_ns = head->start_ns + take_within(in, 0, head->end_ns - head->start_ns);
    *end_ns = *start_ns + take_within(in, 0, head->end_ns - *start_ns);
}

bool summary_decode(summary *out, store_record_shape shape, const node *head, const uint8_t *bytes,
                    size_t size)
{
    if (size <= 4 || crc32_add(0, bytes, size - 4) != load_u32(bytes + size - 4))
        return false;
    byte_reader in = {.at = bytes, .left = size - 4};
    int64_t expected = head->count < NODE_LONGEST ? head->count : NODE_LONGEST;
    out->longest.count = (size_t)take_within(&in, expected, expected);
    for (size_t at = 0; at < out->longest.count; at++) {
        int64_t *row = out->longest.rows[at];
        take_times(&in, head, &row[STORE_ROW_START], &row[STORE_ROW_END]);
        take_numbers(&in, row + STORE_ROW_HEAD, shape.width);
    }
    out->digest_count = take_within(&in, 0, head->count);
    out->digests = in;
    return !in.failed;
}

bool summary_visit_digests(summary *self, store_record_shape shape, const node *head,
                           store_digest_visitor visit, void *arg)
{
    byte_reader *in = &self->digests;
    for (int64_t left = self->digest_count; left > 0 && !in->failed; left--) {
        int64_t key[STORE_MOST_FIELDS];
        take_numbers(in, key, shape.key_width);
        record_digest one = {.count = take_within(in, 1, head->count)};
        take_times(in, head, &one.start_ns, &one.end_ns);
        one.total_ns = take_within(in, 0, INT64_MAX);
        one.shortest_ns = take_within(in, 0, STORE_MAX_TIME);
        one.longest_ns = take_within(in, 0, STORE_MAX_TIME);
        take_numbers(in, one.sums, shape.sum_width);
        if (!in->failed)
            visit(arg, key, &one);
    }
    return !in->failed;
}
