/* The leaves and summaries of record streams. */
#include <stdlib.h>

#include "records/leaf.h"
#include "records/summary.h"

static const store_record_shape shape = {3, 1, 1};

static void check_digest(void *head, const int64_t *key, const record_digest *one)
{
    if (one->count < 1 || one->start_ns < ((node *)head)->start_ns || one->end_ns > ((node *)head)->end_ns)
        abort();
}

/* Checksums are made true, or the decoders would look no further. The first byte is the number of records. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3)
        return 0;
    node head = {.start_ns = 1000, .end_ns = 100000, .count = 1 + data[0]};
    byte_buffer bytes = {0};
    buffer_append(&bytes, data + 1, size - 1);
    buffer_add_crc(&bytes, 0);
    summary told;
    if (summary_decode(&told, shape, &head, bytes.data, bytes.size))
        summary_visit_digests(&told, shape, &head, check_digest, &head);

    /* Then the number of keys, and columns that are each a byte of size and so many bytes. */
    bytes.size = 0;
    buffer_add_varint(&bytes, data[1]);
    for (size_t at = 2; at < size && data[at] < size - at; at += 1 + (size_t)data[at]) {
        buffer_add_u32(&bytes, data[at] + 4U);
        buffer_append(&bytes, data + at + 1, data[at]);
        buffer_add_crc(&bytes, bytes.size - data[at]);
    }
    static leaf decoded;
    bool sound = leaf_decode(&decoded, shape, &head, bytes.data, bytes.size);
    for (size_t at = 0; sound && at < decoded.count; at++) {
        record_row row;
        leaf_row(&decoded, shape, at, row);
        if (row[STORE_ROW_START] < head.start_ns || row_length(row) < 0 || row[STORE_ROW_END] > head.end_ns)
            abort();
    }
    buffer_free(&bytes);
    return 0;
}
