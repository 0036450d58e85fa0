#include "bytes.h"

#include <pthread.h>
#include <stdlib.h>

uint8_t *buffer_extend(byte_buffer *out, size_t size)
{
    if (!out->failed && (out->data == NULL || size > out->capacity - out->size)) {
        size_t capacity = out->size + out->size / 2 + size + 64;
        uint8_t *data = capacity > size ? realloc(out->data, capacity) : NULL;
        out->failed = data == NULL;
        if (data != NULL) {
            out->data = data;
            out->capacity = capacity;
        }
    }
    if (out->failed)
        return NULL;
    out->size += size;
    return out->data + out->size - size;
}

void buffer_append(byte_buffer *out, const void *bytes, size_t size)
{
    uint8_t *at = buffer_extend(out, size);
    if (at != NULL && size > 0)
        memcpy(at, bytes, size);
}

void buffer_add_byte(byte_buffer *out, uint8_t value)
{
    buffer_append(out, &value, 1);
}

void buffer_add_u32(byte_buffer *out, uint32_t value)
{
    uint8_t *at = buffer_extend(out, 4);
    if (at != NULL)
        save_u32(at, value);
}

void buffer_add_varint(byte_buffer *out, int64_t value)
{
    uint8_t bytes[10];
    size_t size = 0;
    uint64_t rest = value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1;
    for (; rest >= 0x80; rest >>= 7)
        bytes[size++] = (uint8_t)(rest | 0x80);
    bytes[size++] = (uint8_t)rest;
    buffer_append(out, bytes, size);
}

void buffer_add_crc(byte_buffer *out, size_t start)
{
    if (!out->failed)
        buffer_add_u32(out, crc32_add(0, out->data + start, out->size - start));
}

void buffer_free(byte_buffer *out)
{
    free(out->data);
    *out = (byte_buffer){0};
}

const uint8_t *take_bytes(byte_reader *in, size_t size)
{
    in->failed |= size > in->left;
    if (in->failed)
        return NULL;
    in->at += size;
    in->left -= size;
    return in->at - size;
}

uint8_t take_byte(byte_reader *in)
{
    const uint8_t *at = take_bytes(in, 1);
    return at != NULL ? *at : 0;
}

uint32_t take_u32(byte_reader *in)
{
    const uint8_t *at = take_bytes(in, 4);
    return at != NULL ? load_u32(at) : 0;
}

int64_t take_varint(byte_reader *in)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = take_byte(in);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return (int64_t)((value & 1) != 0 ? ~(value >> 1) : value >> 1);
    }
    in->failed = true;
    return 0;
}

/* Row N is the effect of a byte that has N more after it, so that eight bytes take one step. */
static uint32_t crc_table[8][256];

static void fill_crc_table(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 64; bit++) {
            crc = (crc >> 1) ^ ((crc & 1) != 0 ? 0xEDB88320U : 0);
            crc_table[bit / 8][byte] = crc;
        }
    }
}

uint32_t crc32_add(uint32_t crc, const void *bytes, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_crc_table);
    const uint8_t *at = bytes;
    for (crc = ~crc; size >= 8; at += 8, size -= 8) {
        uint32_t low = load_u32(at) ^ crc;
        crc = crc_table[7][low & 0xFF] ^ crc_table[6][(low >> 8) & 0xFF] ^ crc_table[5][(low >> 16) & 0xFF] ^
              crc_table[4][low >> 24] ^ crc_table[3][at[4]] ^ crc_table[2][at[5]] ^ crc_table[1][at[6]] ^
              crc_table[0][at[7]];
    }
    for (; size > 0; at++, size--)
        crc = (crc >> 8) ^ crc_table[0][(crc ^ *at) & 0xFF];
    return ~crc;
}
