/* The records of a node of level 0, as bytes. Each key is stored once, and a record holds its number. */
#ifndef STORAGE_RECORDS_LEAF_H
#define STORAGE_RECORDS_LEAF_H

#include "records/node.h"

typedef int64_t leaf_column[NODE_CHUNK_RECORDS];

typedef struct leaf {
    size_t count;
    size_t key_count;
    leaf_column starts;
    leaf_column ends;
    leaf_column key_numbers;
    leaf_column fields[STORE_MOST_FIELDS]; /* A key's field has a value for each key, and any other for each
                                              record. */
} leaf;

/* `keys` holds the key of every row. */
void leaf_encode(byte_buffer *out, store_record_shape shape, const node *head, const int64_t *rows,
                 const keyed_table *keys);
/* False if the bytes are damaged. */
bool leaf_decode(leaf *out, store_record_shape shape, const node *head, const uint8_t *bytes, size_t size);
void leaf_row(const leaf *self, store_record_shape shape, size_t index, int64_t *row);

#endif
