/* A stream's records are parted by length into bands, so that long ones do not blur where short ones lie. A
 * band is a tree. A node of level 0 is a chunk of records in the order they came; a node above covers
 * NODE_FAN_OUT of the level below. Each has the times of its records and a summary of them. */
#ifndef STORAGE_RECORDS_NODE_H
#define STORAGE_RECORDS_NODE_H

#include "bytes.h"
#include "storage/keyed_table.h"
#include "storage/records.h"

enum { BANDS = 6, NODE_LEVELS = 6, NODE_FAN_OUT = 8, NODE_CHUNK_RECORDS = 1024, NODE_LONGEST = 8 };

typedef int64_t record_row[STORE_ROW_HEAD + STORE_MOST_FIELDS];

typedef struct node {
    int64_t id; /* Its row in the table. */
    int band;
    int level;
    int64_t position;
    int64_t start_ns;
    int64_t end_ns;
    int64_t count;
} node;

static inline size_t row_stride(store_record_shape shape)
{
    return STORE_ROW_HEAD + (size_t)shape.width;
}

static inline int64_t row_length(const int64_t *row)
{
    return row[STORE_ROW_END] - row[STORE_ROW_START];
}

int band_of(int64_t length_ns);
/* Over its times and count, on which the search for a window relies. */
uint32_t node_crc(const node *self);
record_digest row_digest(store_record_shape shape, const int64_t *row);

/* For qsort(): by start and then by end. */
int compare_times(const void *left, const void *right);
/* Whether one record comes before another in a list of the longest. Ties are broken by a hash, which spreads
 * a choice among equals over time. */
bool is_longer(const int64_t *row, const int64_t *other);

#endif
