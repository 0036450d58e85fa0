/* What a node tells of its records without them: the NODE_LONGEST longest, and a digest for each key. It has
 * no digests where the keys are so many that they would save little. */
#ifndef STORAGE_RECORDS_SUMMARY_H
#define STORAGE_RECORDS_SUMMARY_H

#include "records/node.h"

typedef struct longest_rows {
    size_t count;
    record_row rows[NODE_LONGEST]; /* The longest first. */
} longest_rows;

void longest_rows_offer(longest_rows *self, store_record_shape shape, const int64_t *row);

/* `digests` is a table from key to digest, and may be NULL. */
void summary_encode(byte_buffer *out, store_record_shape shape, const node *head, const longest_rows *longest,
                    const keyed_table *digests);

typedef struct summary {
    longest_rows longest;
    int64_t digest_count;
    byte_reader digests;
} summary;

/* False if the bytes are damaged. They must outlast the summary. */
bool summary_decode(summary *out, store_record_shape shape, const node *head, const uint8_t *bytes,
                    size_t size);
/* Stops early if a digest makes no sense, and then gives false. */
bool summary_visit_digests(summary *self, store_record_shape shape, const node *head,
                           store_digest_visitor visit, void *arg);

#endif
