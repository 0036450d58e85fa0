/* Little-endian numbers, varints and checksums, in and out of memory. A failure sticks. */
#ifndef STORAGE_BYTES_H
#define STORAGE_BYTES_H

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Start from {0}. */
typedef struct byte_buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
} byte_buffer;

typedef struct byte_reader {
    const uint8_t *at;
    size_t left;
    bool failed;
} byte_reader;

/* Makes the buffer longer and gives the new part, or NULL. */
uint8_t *buffer_extend(byte_buffer *out, size_t size);
void buffer_append(byte_buffer *out, const void *bytes, size_t size);
void buffer_add_byte(byte_buffer *out, uint8_t value);
void buffer_add_u32(byte_buffer *out, uint32_t value);
void buffer_add_varint(byte_buffer *out, int64_t value); /* Zigzag, then 7 bits a byte. */
/* Appends the CRC of all from `start` on. */
void buffer_add_crc(byte_buffer *out, size_t start);
void buffer_free(byte_buffer *out);

/* Past the end these give NULL or 0. */
const uint8_t *take_bytes(byte_reader *in, size_t size);
uint8_t take_byte(byte_reader *in);
uint32_t take_u32(byte_reader *in);
int64_t take_varint(byte_reader *in);

/* The CRC-32 of zlib and PNG. Start from 0. */
uint32_t crc32_add(uint32_t crc, const void *bytes, size_t size);

static inline uint32_t load_u32(const uint8_t *at)
{
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return le32toh(value);
}

static inline uint64_t load_u64(const uint8_t *at)
{
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return le64toh(value);
}

static inline void save_u32(uint8_t *at, uint32_t value)
{
    value = htole32(value);
    memcpy(at, &value, sizeof value);
}

static inline void save_u64(uint8_t *at, uint64_t value)
{
    value = htole64(value);
    memcpy(at, &value, sizeof value);
}

#endif
