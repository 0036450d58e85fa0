/* A node above level 0 is written once, when the last of its leaves is full. Until then a reader uses the
 * level below, so a session that is cut short lacks nothing that it needs. */
#include "records/writer.h"

#include <stdlib.h>

#include "records/leaf.h"
#include "records/summary.h"
#include "tables.h"

enum { MOST_REMEMBERED_BYTES = 8 << 20 };

/* By level. Digests must save much where nodes are many. Level 3 may spend most, since above it a few nodes
 * serve as well as one. */
static const int64_t records_per_digest[NODE_LEVELS] = {16, 16, 8, 8, 16, 16};
static const size_t most_digests[NODE_LEVELS] = {64, 512, 8192, 65536, 16384, 16384};

typedef struct {
    record_digest whole;
    longest_rows longest;
    keyed_table digests;
    bool has_too_many_keys;
} open_node;

typedef struct {
    int64_t full_leaves;
    size_t count; /* In the leaf at hand. */
    size_t flushed;
    open_node nodes[NODE_LEVELS];
    int64_t rows[];
} open_band;

typedef struct {
    store_record_shape shape;
    open_band *bands[BANDS];
} open_stream;

struct store_record_writer {
    byte_buffer *rows;
    byte_buffer streams; /* Of open_stream. */
    keyed_table blob_ids;
    int64_t blob_count;
    byte_buffer scratch;
};

static int32_t stream_count(const store_record_writer *self)
{
    return (int32_t)(self->streams.size / sizeof(open_stream));
}

static open_stream *stream_at(const store_record_writer *self, int32_t stream)
{
    return (open_stream *)self->streams.data + stream;
}

store_record_writer *record_writer_new(byte_buffer *rows)
{
    store_record_writer *self = malloc(sizeof *self);
    if (self != NULL)
        *self = (store_record_writer){.rows = rows, .blob_ids = KEYED_TABLE(int64_t)};
    return self;
}

void record_writer_free(store_record_writer *self)
{
    if (self == NULL)
        return;
    for (int32_t stream = 0; stream < stream_count(self); stream++) {
        for (int number = 0; number < BANDS; number++) {
            open_band *band = stream_at(self, stream)->bands[number];
            for (int level = 0; band != NULL && level < NODE_LEVELS; level++)
                keyed_table_free(&band->nodes[level].digests);
            free(band);
        }
    }
    keyed_table_free(&self->blob_ids);
    buffer_free(&self->streams);
    buffer_free(&self->scratch);
    free(self);
}

int32_t store_add_record_stream(store_record_writer *self, const store_record_stream *stream)
{
    int32_t number = stream_count(self);
    store_record_shape shape = stream->shape;
    buffer_append(&self->streams, &(open_stream){.shape = shape}, sizeof(open_stream));
    self->rows->failed |= self->streams.failed;
    row_append(self->rows, TABLE_RECORD_STREAMS,
               VALUES(INTEGER(number), TEXT(stream->kind), TEXT(stream->source), TEXT(stream->fields),
                      INTEGER(shape.width), INTEGER(shape.key_width), INTEGER(shape.sum_width)));
    return number;
}

int64_t store_intern(store_record_writer *self, const char *kind, const void *bytes, size_t size)
{
    if (self->blob_ids.size > MOST_REMEMBERED_BYTES)
        keyed_table_clear(&self->blob_ids);
    byte_buffer *key = &self->scratch;
    key->size = 0;
    buffer_append(key, kind, strlen(kind) + 1);
    buffer_append(key, bytes, size);
    int64_t *id = key->failed ? NULL : keyed_table_add(&self->blob_ids, key->data, key->size);
    self->rows->failed |= id == NULL;
    if (id != NULL && *id == 0)
        row_append(self->rows, TABLE_BLOBS,
                   VALUES(INTEGER(*id = ++self->blob_count), TEXT(kind), BLOB(bytes, size), TEXT(NULL)));
    return id != NULL ? *id : 0;
}

static void reset(open_node *self)
{
    self->whole.count = 0;
    self->longest.count = 0;
    self->has_too_many_keys = false;
    keyed_table_clear(&self->digests);
}

static bool add_digest(open_node *self, store_record_shape shape, const int64_t *key,
                       const record_digest *more)
{
    record_digest *sum = keyed_table_add(&self->digests, key, shape.key_width * sizeof *key);
    if (sum != NULL)
        digest_merge(sum, more);
    return sum != NULL;
}

static bool sum_up_leaf(open_band *band, store_record_shape shape)
{
    open_node *self = &band->nodes[0];
    reset(self);
    for (size_t at = 0; at < band->count; at++) {
        const int64_t *row = band->rows + at * row_stride(shape);
        record_digest one = row_digest(shape, row);
        if (!add_digest(self, shape, row + STORE_ROW_HEAD, &one))
            return false;
        digest_merge(&self->whole, &one);
        longest_rows_offer(&self->longest, shape, row);
    }
    return true;
}

/* Without memory for its digests it does without. */
static void take_in(open_node *self, store_record_shape shape, const open_node *below, int level)
{
    digest_merge(&self->whole, &below->whole);
    for (size_t at = 0; at < below->longest.count; at++)
        longest_rows_offer(&self->longest, shape, below->longest.rows[at]);
    for (size_t at = 0; at < below->digests.count && !self->has_too_many_keys; at++) {
        const record_digest *one = keyed_table_item(&below->digests, at);
        self->has_too_many_keys = !add_digest(self, shape, keyed_table_key(&below->digests, one), one) ||
                                  self->digests.count > most_digests[level];
    }
    if (self->has_too_many_keys)
        keyed_table_free(&self->digests);
}

static void write_node(store_record_writer *self, int32_t stream, int number, int level, int64_t position)
{
    store_record_shape shape = stream_at(self, stream)->shape;
    const open_band *band = stream_at(self, stream)->bands[number];
    const open_node *from = &band->nodes[level];
    node head = {.start_ns = from->whole.start_ns, .end_ns = from->whole.end_ns, .count = from->whole.count};
    bool saves = (int64_t)from->digests.count * records_per_digest[level] <= head.count;
    byte_buffer *bytes = &self->scratch;
    bytes->size = 0;
    summary_encode(bytes, shape, &head, &from->longest, saves ? &from->digests : NULL);
    size_t summary_size = bytes->size;
    if (level == 0)
        leaf_encode(bytes, shape, &head, band->rows, &from->digests);
    self->rows->failed |= bytes->failed;
    if (!bytes->failed)
        row_append(self->rows, TABLE_RECORD_NODES,
                   VALUES(INTEGER(stream), INTEGER(number), INTEGER(level), INTEGER(position),
                          INTEGER(head.start_ns), INTEGER(head.end_ns), INTEGER(head.count),
                          INTEGER(node_crc(&head)), BLOB(bytes->data, summary_size),
                          BLOB(bytes->data + summary_size, bytes->size - summary_size)));
}

static void write_leaf(store_record_writer *self, int32_t stream, int number)
{
    open_band *band = stream_at(self, stream)->bands[number];
    if (sum_up_leaf(band, stream_at(self, stream)->shape))
        write_node(self, stream, number, 0, band->full_leaves);
    else
        self->rows->failed = true;
    band->flushed = band->count;
}

static void close_leaf(store_record_writer *self, int32_t stream, int number)
{
    open_band *band = stream_at(self, stream)->bands[number];
    write_leaf(self, stream, number);
    band->count = band->flushed = 0;
    band->full_leaves++;
    int64_t leaves = NODE_FAN_OUT;
    for (int level = 1; level < NODE_LEVELS && !self->rows->failed; level++, leaves *= NODE_FAN_OUT) {
        take_in(&band->nodes[level], stream_at(self, stream)->shape, &band->nodes[0], level);
        if (band->full_leaves % leaves == 0) {
            write_node(self, stream, number, level, band->full_leaves / leaves - 1);
            reset(&band->nodes[level]);
        }
    }
}

static open_band *new_band(store_record_shape shape)
{
    open_band *band = calloc(1, sizeof *band + NODE_CHUNK_RECORDS * row_stride(shape) * sizeof *band->rows);
    for (int level = 0; band != NULL && level < NODE_LEVELS; level++)
        band->nodes[level].digests = KEYED_TABLE(record_digest);
    return band;
}

void store_add_record(store_record_writer *self, int32_t stream, const int64_t *row)
{
    if (self->rows->failed)
        return;
    open_stream *to = stream_at(self, stream);
    int number = band_of(row_length(row));
    if (to->bands[number] == NULL && (to->bands[number] = new_band(to->shape)) == NULL) {
        self->rows->failed = true;
        return;
    }
    open_band *band = to->bands[number];
    memcpy(band->rows + band->count * row_stride(to->shape), row, row_stride(to->shape) * sizeof *row);
    if (++band->count == NODE_CHUNK_RECORDS)
        close_leaf(self, stream, number);
}

void record_writer_flush(store_record_writer *self)
{
    for (int32_t stream = 0; stream < stream_count(self); stream++) {
        for (int number = 0; number < BANDS; number++) {
            const open_band *band = stream_at(self, stream)->bands[number];
            if (band != NULL && band->count > band->flushed)
                write_leaf(self, stream, number);
        }
    }
}
