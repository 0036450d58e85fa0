#include "records/node.h"

int band_of(int64_t length_ns)
{
    int band = 0;
    for (length_ns >>= 20; length_ns > 0 && band < BANDS - 1; length_ns >>= 4)
        band++;
    return band;
}

uint32_t node_crc(const node *self)
{
    uint8_t bytes[24];
    save_u64(bytes, (uint64_t)self->start_ns);
    save_u64(bytes + 8, (uint64_t)self->end_ns);
    save_u64(bytes + 16, (uint64_t)self->count);
    return crc32_add(0, bytes, sizeof bytes);
}

record_digest row_digest(store_record_shape shape, const int64_t *row)
{
    record_digest one = digest_of(row[STORE_ROW_START], row[STORE_ROW_END]);
    for (uint32_t at = 0; at < shape.sum_width; at++) {
        int64_t value = row[STORE_ROW_HEAD + shape.key_width + at];
        one.sums[at] = value != STORE_NO_VALUE ? value : 0;
    }
    return one;
}

int compare_times(const void *left, const void *right)
{
    const int64_t *a = left;
    const int64_t *b = right;
    int at = a[STORE_ROW_START] != b[STORE_ROW_START] ? STORE_ROW_START : STORE_ROW_END;
    return (a[at] > b[at]) - (a[at] < b[at]);
}

static uint64_t lot_of(const int64_t *row)
{
    const uint64_t golden = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t hash = (uint64_t)row[STORE_ROW_START] * golden;
    return (hash ^ hash >> 32) * golden;
}

bool is_longer(const int64_t *row, const int64_t *other)
{
    return row_length(row) != row_length(other) ? row_length(row) > row_length(other)
                                                : lot_of(row) > lot_of(other);
}
