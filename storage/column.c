/* A column is a varint divisor, its blocks, and a CRC. The divisor 0 means that the row's length was
 * subtracted from each value. A block is a byte with the bits per value, a 32-bit mask of missing values if
 * that byte has HAS_MISSING, its least value as a varint difference from the block before, and each value's
 * excess over that, lowest bit first. All arithmetic wraps. */
#include "column.h"

#include "storage/store.h"

enum { BLOCK = 32, HAS_MISSING = 0x80, LESS_LENGTH = 0 };

/* Wider values are stored whole, so that any value can be read with one 64-bit load. */
enum { MOST_PACKED_BITS = 56 };

typedef struct {
    int64_t values[BLOCK];
    size_t count;
    uint32_t missing;
    int64_t least;
    unsigned bits;
} block;

typedef struct {
    const int64_t *values;
    const int64_t *lengths;
    size_t count;
} column;

static size_t block_count(size_t first, size_t count)
{
    return count - first < BLOCK ? count - first : BLOCK;
}

static void measure_block(block *out, const column *in, size_t first, int64_t divisor)
{
    int64_t most = INT64_MIN;
    out->count = block_count(first, in->count);
    out->missing = 0;
    out->least = INT64_MAX;
    for (size_t at = 0; at < out->count; at++) {
        int64_t value = in->values[first + at];
        if (value == STORE_NO_VALUE) {
            out->missing |= 1U << at;
            continue;
        }
        if (divisor == LESS_LENGTH)
            value = (int64_t)((uint64_t)value - (uint64_t)in->lengths[first + at]);
        else if (divisor > 1)
            value /= divisor;
        out->values[at] = value;
        out->least = value < out->least ? value : out->least;
        most = value > most ? value : most;
    }
    if (most < out->least)
        most = out->least = 0;
    uint64_t range = (uint64_t)most - (uint64_t)out->least;
    out->bits = range == 0 ? 0 : 64 - (unsigned)__builtin_clzll(range);
    out->bits = out->bits > MOST_PACKED_BITS ? 64 : out->bits;
}

static size_t total_bits(const column *in, int64_t divisor)
{
    size_t bits = 0;
    block next;
    for (size_t first = 0; first < in->count; first += BLOCK) {
        measure_block(&next, in, first, divisor);
        bits += next.bits;
    }
    return bits;
}

/* Sizes in pages, clocks in kHz and times in ticks all have a large common divisor. */
static int64_t common_divisor(const column *in)
{
    int64_t divisor = 0;
    for (size_t at = 0; at < in->count && divisor != 1; at++) {
        int64_t value = in->values[at];
        value = value == STORE_NO_VALUE ? 0 : value < 0 ? -value : value;
        while (divisor != 0) {
            int64_t rest = value % divisor;
            value = divisor;
            divisor = rest;
        }
        divisor = value;
    }
    return divisor == 0 ? 1 : divisor;
}

static void encode_block(byte_buffer *out, const block *in, int64_t least_before)
{
    buffer_add_byte(out, (uint8_t)(in->bits | (in->missing != 0 ? HAS_MISSING : 0)));
    if (in->missing != 0)
        buffer_add_u32(out, in->missing);
    buffer_add_varint(out, (int64_t)((uint64_t)in->least - (uint64_t)least_before));

    uint8_t packed[BLOCK * 8 + 8];
    uint64_t word = 0;
    size_t bit = 0;
    for (size_t at = 0; in->bits > 0 && at < in->count; at++, bit += in->bits) {
        if ((in->missing >> at & 1) == 0)
            word |= ((uint64_t)in->values[at] - (uint64_t)in->least) << (bit % 8);
        save_u64(packed + bit / 8, word);
        word = in->bits == 64 ? 0 : word >> ((bit % 8 + in->bits) / 8 * 8);
    }
    buffer_append(out, packed, (bit + 7) / 8);
}

void column_encode(byte_buffer *out, const int64_t *values, const int64_t *lengths, size_t count)
{
    column in = {values, lengths, count};
    int64_t divisor = common_divisor(&in);
    if (lengths != NULL && total_bits(&in, LESS_LENGTH) < total_bits(&in, divisor))
        divisor = LESS_LENGTH;

    size_t start = out->size;
    buffer_add_varint(out, divisor);
    block next = {.least = 0};
    for (size_t first = 0; first < count; first += BLOCK) {
        int64_t least_before = next.least;
        measure_block(&next, &in, first, divisor);
        encode_block(out, &next, least_before);
    }
    buffer_add_crc(out, start);
}

static bool decode_block(byte_reader *in, uint64_t *least, uint64_t divisor, const int64_t *lengths,
                         int64_t *values, size_t count)
{
    unsigned head = take_byte(in);
    unsigned bits = head & ~(unsigned)HAS_MISSING;
    uint32_t missing = (head & HAS_MISSING) != 0 ? take_u32(in) : 0;
    uint64_t base = *least += (uint64_t)take_varint(in);
    size_t size = (count * bits + 7) / 8;
    const uint8_t *packed = take_bytes(in, size);
    if (packed == NULL || (bits > MOST_PACKED_BITS && bits != 64))
        return false;
    uint8_t padded[BLOCK * 8 + 8];
    if (in->left < 8) {
        memset(padded + size, 0, 8);
        packed = memcpy(padded, packed, size);
    }

    uint64_t mask = bits == 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
    uint64_t factor = divisor == LESS_LENGTH ? 1 : divisor;
    for (size_t at = 0, bit = 0; at < count; at++, bit += bits)
        values[at] = (int64_t)((base + (load_u64(packed + bit / 8) >> (bit % 8) & mask)) * factor);
    for (size_t at = 0; divisor == LESS_LENGTH && at < count; at++)
        values[at] = (int64_t)((uint64_t)values[at] + (uint64_t)lengths[at]);
    for (size_t at = 0; missing != 0 && at < count; at++, missing >>= 1)
        if ((missing & 1) != 0)
            values[at] = STORE_NO_VALUE;
    return true;
}

bool column_decode(const uint8_t *bytes, size_t size, const int64_t *lengths, int64_t *values, size_t count)
{
    if (size <= 4 || crc32_add(0, bytes, size - 4) != load_u32(bytes + size - 4))
        return false;
    byte_reader in = {.at = bytes, .left = size - 4};
    int64_t divisor = take_varint(&in);
    if (divisor == LESS_LENGTH && lengths == NULL)
        return false;
    uint64_t least = 0;
    for (size_t first = 0; first < count; first += BLOCK)
        if (!decode_block(&in, &least, (uint64_t)divisor, lengths != NULL ? lengths + first : NULL,
                          values + first, block_count(first, count)))
            return false;
    return !in.failed && in.left == 0;
}
