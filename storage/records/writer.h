/* Turns one session's records and blobs into table rows. */
#ifndef STORAGE_RECORDS_WRITER_H
#define STORAGE_RECORDS_WRITER_H

#include "bytes.h"
#include "storage/records.h"

/* It appends to `rows`, where a failure sticks. NULL when memory runs out. */
store_record_writer *record_writer_new(byte_buffer *rows);
void record_writer_free(store_record_writer *self); /* Accepts NULL. */
/* Appends the leaves that are not full yet. Each replaces what was stored of it before. */
void record_writer_flush(store_record_writer *self);

#endif
