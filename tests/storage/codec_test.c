#include <stdlib.h>

#include "chunk.h"
#include "column.h"
#include "support/suite.h"
#include "support/synthetic.h"

enum { SHAPES = 7 };

static int64_t random_bits(uint64_t *random, int bits)
{
    uint64_t value = (uint64_t)random_below(random, INT64_MAX) << 1 ^ (uint64_t)random_below(random, 4);
    return bits == 0 ? 0 : (int64_t)(value >> (64 - bits));
}

static int64_t value_of_shape(uint64_t *random, int shape, int bits, int64_t length)
{
    static const int64_t extremes[] = {INT64_MAX, INT64_MIN + 1, STORE_NO_VALUE, 0, -1, 1};
    switch (shape) {
    case 0:
        return random_bits(random, bits);
    case 1:
        return random_bits(random, bits % 40) * -4096;
    case 2:
        return length + random_bits(random, bits % 8) - 3;
    case 3:
        return extremes[random_below(random, 6)];
    case 4:
        return random_below(random, 3) == 0 ? STORE_NO_VALUE : random_bits(random, bits);
    case 5:
        return random_below(random, 100) == 0 ? random_bits(random, bits) : 0;
    default:
        return STORE_NO_VALUE;
    }
}

static int64_t *random_rows(uint64_t *random, size_t count, uint32_t width)
{
    size_t stride = STORE_ROW_HEAD + width;
    int64_t *rows = calloc(count * stride, sizeof *rows);
    int64_t at_ns = random_bits(random, 50);
    for (int64_t *row = rows; row < rows + count * stride; row += stride) {
        row[STORE_ROW_START] = at_ns += random_below(random, 50) == 0 ? random_bits(random, 40) : 0;
        row[STORE_ROW_END] = at_ns += 1 + random_bits(random, 20);
    }
    for (size_t column = STORE_ROW_HEAD; column < stride; column++) {
        int shape = (int)random_below(random, SHAPES);
        int bits = (int)random_below(random, 65);
        for (int64_t *row = rows; row < rows + count * stride; row += stride)
            row[column] = value_of_shape(random, shape, bits, row[STORE_ROW_END] - row[STORE_ROW_START]);
    }
    return rows;
}

static const uint8_t *read_buffer(void *buffer, size_t offset, size_t size)
{
    return ((byte_buffer *)buffer)->data + offset;
}

static const uint32_t first_columns[] = {0, 1, 2, 3, 4, 5, 6, 7};

START_TEST(any_columns_of_any_rows_come_back_as_they_were)
{
    uint64_t random = 1;
    static int64_t values[(STORE_ROW_HEAD + 8) * CHUNK_MOST_ROWS];
    for (int round = 0; round < 1500; round++) {
        size_t count = 1 + (size_t)random_below(&random, round % 10 == 0 ? CHUNK_MOST_ROWS : 70);
        uint32_t width = 1 + (uint32_t)random_below(&random, 8);
        int64_t *rows = random_rows(&random, count, width);
        byte_buffer chunk = {0};
        chunk_head head = chunk_encode(&chunk, rows, count, width);

        size_t first = (size_t)random_below(&random, width);
        store_columns columns = {width, first_columns + first, width - first};
        ck_assert(chunk_decode(&head, read_buffer, &chunk, &columns, values));
        for (size_t at = 0; at < (STORE_ROW_HEAD + columns.count) * count; at++) {
            size_t column = at / count < STORE_ROW_HEAD ? at / count : at / count + first;
            if (values[at] != rows[at % count * (STORE_ROW_HEAD + width) + column])
                ck_abort_msg("round %d: row %zu of column %zu differs", round, at % count, column);
        }
        buffer_free(&chunk);
        free(rows);
    }
}
END_TEST

START_TEST(every_flipped_bit_and_every_cut_is_noticed)
{
    uint64_t random = 2;
    int64_t *rows = random_rows(&random, 40, 4);
    byte_buffer chunk = {0};
    chunk_head head = chunk_encode(&chunk, rows, 40, 4);
    store_columns columns = {4, first_columns, 4};
    int64_t values[6 * 41];
    size_t missed = 0;
    for (size_t bit = 0; bit < 8 * chunk.size; bit++) {
        chunk.data[bit / 8] ^= 1 << bit % 8;
        missed += chunk_decode(&head, read_buffer, &chunk, &columns, values);
        chunk.data[bit / 8] ^= 1 << bit % 8;
    }
    for (chunk_head cut = head; cut.size-- > 0;)
        missed += chunk_decode(&cut, read_buffer, &chunk, &columns, values);
    for (chunk_head other = head; other.rows-- > -1;)
        missed += chunk_decode(&other, read_buffer, &chunk, &columns, values);
    ck_assert_uint_eq(missed, 0);
    ck_assert(chunk_decode(&head, read_buffer, &chunk, &columns, values));
    buffer_free(&chunk);
    free(rows);
}
END_TEST

static double bits_a_value(const int64_t *values, const int64_t *lengths)
{
    byte_buffer column = {0};
    column_encode(&column, values, lengths, CHUNK_MOST_ROWS);
    double bits = 8.0 * (double)column.size / CHUNK_MOST_ROWS;
    buffer_free(&column);
    return bits;
}

START_TEST(a_value_costs_about_its_noise)
{
    uint64_t random = 3;
    static int64_t lengths[CHUNK_MOST_ROWS], pages[CHUNK_MOST_ROWS], spiky[CHUNK_MOST_ROWS];
    for (size_t at = 0; at < CHUNK_MOST_ROWS; at++) {
        lengths[at] = 1000000 + random_bits(&random, 16);
        pages[at] = 4096 * (5000000 + random_bits(&random, 4));
        spiky[at] = at == 500 ? INT64_C(1) << 40 : random_bits(&random, 2);
    }
    ck_assert_double_lt(bits_a_value(lengths, NULL), 17.1);
    ck_assert_double_lt(bits_a_value(lengths, lengths), 0.6);
    ck_assert_double_lt(bits_a_value(pages, lengths), 4.7);
    ck_assert_double_lt(bits_a_value(spiky, lengths), 4);
}
END_TEST

START_TEST(the_checksum_is_the_standard_crc32)
{
    ck_assert_uint_eq(crc32_add(0, "123456789", 9), 0xCBF43926);
    ck_assert_uint_eq(crc32_add(crc32_add(0, "1234", 4), "56789", 5), 0xCBF43926);
}
END_TEST

TESTS(any_columns_of_any_rows_come_back_as_they_were, every_flipped_bit_and_every_cut_is_noticed,
      a_value_costs_about_its_noise, the_checksum_is_the_standard_crc32)
