/* Writes protobuf, for the stand-ins of perfetto and simpleperf. */
#ifndef TESTS_PROGRAMS_ANDROID_PROTOBUF_H
#define TESTS_PROGRAMS_ANDROID_PROTOBUF_H

#include <stdint.h>
#include <string.h>

typedef struct {
    uint8_t bytes[8192];
    size_t size;
} message;

static inline void add_varint(message *m, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        m->bytes[m->size++] = (uint8_t)(value | 0x80);
    m->bytes[m->size++] = (uint8_t)value;
}

static inline void add_number(message *m, uint64_t field, int64_t value)
{
    add_varint(m, field << 3);
    add_varint(m, (uint64_t)value);
}

/* Like perfetto, it pads every length to four bytes. */
static inline void add_bytes(message *m, uint64_t field, const void *bytes, size_t size)
{
    add_varint(m, field << 3 | 2);
    for (int at = 0; at < 4; at++)
        m->bytes[m->size++] = (uint8_t)((size >> 7 * at & 0x7f) | (at < 3 ? 0x80 : 0));
    memcpy(m->bytes + m->size, bytes, size);
    m->size += size;
}

static inline void add_text(message *m, uint64_t field, const char *text)
{
    add_bytes(m, field, text, strlen(text));
}

static inline void add_part(message *m, uint64_t field, const message *part)
{
    add_bytes(m, field, part->bytes, part->size);
}

#endif
