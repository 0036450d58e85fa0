/* Record streams, and the blobs that their records refer to. A record is a row of integers: its start, its
 * end and a value for each field. Records may overlap and come in any order. Storage knows no kind of record,
 * only descriptions. */
#ifndef STORAGE_RECORDS_H
#define STORAGE_RECORDS_H

#include "storage/digest.h"
#include "storage/view.h"

enum { STORE_MOST_FIELDS = 16 };

typedef struct store_record_shape {
    uint32_t width;
    uint32_t key_width; /* Summaries have a digest for each value of the first so many fields, */
    uint32_t sum_width; /* which adds up the next so many. */
} store_record_shape;

/* A session has one stream of a kind. */
typedef struct store_record_stream {
    char kind[32];
    char source[32];
    char fields[512]; /* Their names, with spaces between. One that holds a blob's id is NAME:KIND_OF_BLOB. */
    store_record_shape shape;
} store_record_stream;

/* From store_recorder_records(). As with the recorder, a failure shows at the next commit. */
typedef struct store_record_writer store_record_writer;

/* Gives its number. */
int32_t store_add_record_stream(store_record_writer *self, const store_record_stream *stream);
/* 0 <= start <= end <= STORE_MAX_TIME. */
void store_add_record(store_record_writer *self, int32_t stream, const int64_t *row);
/* The id, from 1, of a blob with this kind and content. So that memory stays flat, only the last few MB of
 * blobs are remembered: beyond that, equal blobs can get different ids. */
int64_t store_intern(store_record_writer *self, const char *kind, const void *bytes, size_t size);

typedef struct store_blob {
    int64_t id;
    const char *bytes;
    size_t size;
    const char *name; /* Empty until it is given one. */
} store_blob;

/* False stops the visit. */
typedef bool (*store_blob_visitor)(void *arg, const store_blob *blob);

/* Visits the blob if there is one. */
void store_view_blob(store_view *view, int64_t id, store_blob_visitor visit, void *arg);
void store_view_blobs(store_view *view, const char *kind, store_blob_visitor visit, void *arg);
/* Names blobs by their ids, as when a function's symbol is found after the recording. */
bool store_name_blobs(store *self, int64_t session, const store_blob *named, size_t count,
                      store_error *error);

/* The records of one stream that lie at least partly in a window. One with no length may lie on its edge. */
typedef struct store_records {
    store_view *view;
    int32_t number;
    store_record_stream stream;
    int64_t from_ns;
    int64_t to_ns;
} store_records;

/* False if the session has no such stream. */
bool store_view_records(store_view *view, const char *kind, int64_t from_ns, int64_t to_ns,
                        store_records *out);

/* False stops the visit. */
typedef bool (*store_record_visitor)(void *arg, const int64_t *row);

/* Those of at least `shortest_ns`, by start and then by end. */
void store_records_in_order(const store_records *records, int64_t shortest_ns, store_record_visitor visit,
                            void *arg);
/* The `most` longest, by start. The cost follows `most`, and not how many there are. */
void store_records_longest(const store_records *records, size_t most, store_record_visitor visit, void *arg);

/* Visits digests, in no order, that hold each record once. A digest of several spans about `resolution_ns` at
 * most, and lies within the window: a record that an edge cuts comes alone and whole. The cost follows the
 * digests. */
typedef void (*store_digest_visitor)(void *arg, const int64_t *key, const record_digest *of_key);
void store_records_digest(const store_records *records, int64_t resolution_ns, store_digest_visitor visit,
                          void *arg);

#endif
