/* One column of a chunk, bit-packed in blocks of 32 values and checksummed. */
#ifndef STORAGE_COLUMN_H
#define STORAGE_COLUMN_H

#include "bytes.h"

/* `lengths` are the rows' lengths, which a count of time is stored against, or NULL. */
void column_encode(byte_buffer *out, const int64_t *values, const int64_t *lengths, size_t count);
/* False unless the bytes are exactly `count` values. */
bool column_decode(const uint8_t *bytes, size_t size, const int64_t *lengths, int64_t *values, size_t count);

#endif
