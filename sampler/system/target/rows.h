/* A stream of the target's source, whose rows follow one another. */
#ifndef HWS_SYSTEM_TARGET_ROWS_H
#define HWS_SYSTEM_TARGET_ROWS_H

#include <string.h>

#include "core/source.h"

typedef struct hws_row_writer {
    hws_ring *ring; /* NULL if it is not wanted. */
    int64_t since_ns;
} hws_row_writer;

static inline void hws_write_row(hws_row_writer *writer, const int64_t *values, size_t count, int64_t end_ns)
{
    int64_t *row = writer->ring != NULL ? hws_row_begin(writer->ring) : NULL;
    if (row != NULL) {
        memcpy(row, values, count * sizeof *row);
        hws_row_commit(writer->ring, writer->since_ns, end_ns);
    }
    writer->since_ns = end_ns;
}

#endif
