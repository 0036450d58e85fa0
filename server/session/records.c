/* Turns stored rows into the records of a kind: fields are found by name, and blobs are fetched once. */
#include "session/records.h"

#include <stdlib.h>
#include <string.h>

#include "session/parts.h"
#include "session/stored_kinds.h"
#include "storage/keyed_table.h"

enum { MOST_KEPT_BYTES = 4 << 20 };

typedef struct {
    reader *source;
    const hws_record_kind *kind;
    store_records stored;
    int32_t places[HWS_MAX_RECORD_FIELDS];
    hws_value values[HWS_MAX_RECORD_FIELDS];
    keyed_table blobs; /* From an id to a value, which owns its bytes. */
    size_t kept_bytes;
    record_visitor visit_record;
    digest_visitor visit_digest;
    void *arg;
} translator;

/* A record can be stored before the samples of its time are, so a range that ends with the session has no
 * end. */
static bool begin(translator *self, time_range range)
{
    int64_t to_ns = range.to_ns == reader_whole(self->source).to_ns ? INT64_MAX : range.to_ns;
    if (!store_view_records(self->source->view, self->kind->name, range.from_ns, to_ns, &self->stored))
        return false;
    self->blobs = KEYED_TABLE(hws_value);
    for (uint32_t at = 0; at < self->kind->width; at++)
        self->places[at] = find_stored_field(&self->stored.stream, &self->kind->fields[at]);
    return true;
}

static void forget_blobs(translator *self)
{
    for (size_t at = 0; at < self->blobs.count; at++)
        free((char *)((hws_value *)keyed_table_item(&self->blobs, at))->bytes);
    keyed_table_free(&self->blobs);
    self->kept_bytes = 0;
}

static bool copy_blob(void *value, const store_blob *blob)
{
    char *bytes = calloc(blob->size + 1, 1);
    *(hws_value *)value =
        (hws_value){(int64_t)blob->size, bytes != NULL ? memcpy(bytes, blob->bytes, blob->size) : NULL};
    return true;
}

static hws_value blob_value(translator *self, int64_t id)
{
    size_t known = self->blobs.count;
    hws_value *value = keyed_table_add(&self->blobs, &id, sizeof id);
    if (value != NULL && self->blobs.count > known) {
        store_view_blob(self->source->view, id, copy_blob, value);
        self->kept_bytes += (size_t)value->number + 64;
    }
    if (value != NULL && value->bytes != NULL)
        return *value;
    if (value == NULL || value->number > 0)
        (void)refuse_memory(&self->source->failure);
    return (hws_value){0, ""};
}

/* The first `count` fields, from the first `stored_count` stored ones. */
static void translate(translator *self, uint32_t count, const int64_t *stored, uint32_t stored_count)
{
    if (self->kept_bytes > MOST_KEPT_BYTES)
        forget_blobs(self);
    for (uint32_t at = 0; at < count; at++) {
        bool is_stored = (uint32_t)self->places[at] < stored_count;
        if (self->kind->fields[at].type == HWS_FIELD_NUMBER)
            self->values[at] = (hws_value){is_stored ? stored[self->places[at]] : HWS_NOT_MEASURED};
        else
            self->values[at] = is_stored ? blob_value(self, stored[self->places[at]]) : (hws_value){0, ""};
    }
}

static bool pass_record(void *arg, const int64_t *row)
{
    translator *self = arg;
    translate(self, self->kind->width, row + STORE_ROW_HEAD, self->stored.stream.shape.width);
    return self->visit_record(self->arg, &(hws_record){self->kind, row[STORE_ROW_START], row[STORE_ROW_END],
                                                       self->values, self->stored.stream.source});
}

static void pass_digest(void *arg, const int64_t *key, const record_digest *of_key)
{
    translator *self = arg;
    translate(self, self->kind->key_width, key, self->stored.stream.shape.key_width);
    self->visit_digest(self->arg, self->values, of_key);
}

void reader_long_records(reader *self, const hws_record_kind *kind, time_range range, int64_t shortest_ns,
                         record_visitor visit, void *arg)
{
    translator work = {self, kind, .visit_record = visit, .arg = arg};
    if (begin(&work, range))
        store_records_in_order(&work.stored, shortest_ns, pass_record, &work);
    forget_blobs(&work);
}

void reader_records(reader *self, const hws_record_kind *kind, time_range range, record_visitor visit,
                    void *arg)
{
    reader_long_records(self, kind, range, 0, visit, arg);
}

void reader_longest(reader *self, const hws_record_kind *kind, time_range range, size_t most,
                    record_visitor visit, void *arg)
{
    translator work = {self, kind, .visit_record = visit, .arg = arg};
    if (begin(&work, range))
        store_records_longest(&work.stored, most, pass_record, &work);
    forget_blobs(&work);
}

void reader_digests(reader *self, const hws_record_kind *kind, time_range range, int64_t resolution_ns,
                    digest_visitor visit, void *arg)
{
    translator work = {self, kind, .visit_digest = visit, .arg = arg};
    if (begin(&work, range))
        store_records_digest(&work.stored, resolution_ns, pass_digest, &work);
    forget_blobs(&work);
}
