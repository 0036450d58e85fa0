#include "query/span_totals.h"

#include <string.h>

#include "session/records.h"

span_total *span_totals_add(span_totals *self, const char *name, const record_digest *more)
{
    bool has_room = self->names.count < MOST_SPAN_NAMES;
    span_total *total = has_room ? keyed_table_add(&self->names, name, strlen(name))
                                 : keyed_table_find(&self->names, name, strlen(name));
    if (total == NULL) {
        self->out_of_memory |= has_room;
        digest_merge(&self->unnamed, more);
        return NULL;
    }
    digest_merge(&total->whole, more);
    int64_t before_ns = more->start_ns < self->range.from_ns ? self->range.from_ns - more->start_ns : 0;
    int64_t after_ns = more->end_ns > self->range.to_ns ? more->end_ns - self->range.to_ns : 0;
    int64_t inside_ns = more->total_ns - before_ns - after_ns;
    digest_add_to(&total->inside_ns, inside_ns > 0 ? inside_ns : 0);
    total->cut += before_ns > 0 || after_ns > 0;
    return total;
}

static void add_digest(void *self, const hws_value *key, const record_digest *of_key)
{
    _Static_assert((int)HWS_SPAN_NAME == HWS_KERNEL_NAME, "both have their name first");
    span_totals_add(self, key[HWS_SPAN_NAME].bytes, of_key);
}

void span_totals_read(span_totals *self, reader *source, const hws_record_kind *kind)
{
    time_range range = self->range;
    /* An interrupted session can have spans after its last sample. */
    if (range.to_ns == reader_whole(source).to_ns)
        self->range.to_ns = INT64_MAX;
    reader_digests(source, kind, range, INT64_MAX, add_digest, self);
    self->range = range;
}

void span_totals_free(span_totals *self)
{
    keyed_table_free(&self->names);
}
