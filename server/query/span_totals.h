/* Spans and kernels summed by name, for a stored range and for a run that is not stored alike. */
#ifndef QUERY_SPAN_TOTALS_H
#define QUERY_SPAN_TOTALS_H

#include "session/reader.h"
#include "storage/digest.h"
#include "storage/keyed_table.h"

enum { MOST_SPAN_NAMES = 20000 };

typedef struct span_total {
    record_digest whole; /* With their whole lengths, even where the range cuts them. */
    int64_t inside_ns;   /* The part of that total which lies in the range. */
    int64_t cut;         /* How many the range cuts. */
} span_total;

/* Of one kind. Start from SPAN_TOTALS(), and free with span_totals_free(). */
typedef struct span_totals {
    time_range range;
    keyed_table names;
    record_digest unnamed; /* Those whose names came after the first MOST_SPAN_NAMES. */
    bool out_of_memory;
} span_totals;

#define SPAN_TOTALS(from_ns, to_ns) ((span_totals){{(from_ns), (to_ns)}, KEYED_TABLE(span_total)})

/* `more` is one span, as from digest_of(), or several that lie within the range. Gives the name's total, or
 * NULL if it has none. That lasts until the next name is added, but keyed_table_number() of it stays. */
span_total *span_totals_add(span_totals *self, const char *name, const record_digest *more);
/* Adds a session's spans or kernels in the range, at a cost that hardly grows with their number. */
void span_totals_read(span_totals *self, reader *source, const hws_record_kind *kind);
void span_totals_free(span_totals *self);

/* Names are numbered from 0 as they come, up to `names.count`. */
static inline const span_total *span_totals_at(const span_totals *self, size_t number)
{
    return keyed_table_item(&self->names, number);
}

static inline const char *span_totals_name(const span_totals *self, const span_total *total)
{
    return keyed_table_key(&self->names, total);
}

#endif
