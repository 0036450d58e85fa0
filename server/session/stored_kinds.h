/* How a kind of record is described in a session. */
#ifndef SESSION_STORED_KINDS_H
#define SESSION_STORED_KINDS_H

#include "hwscope/records.h"
#include "storage/records.h"

store_record_stream describe_record_kind(const hws_record_kind *kind, const char *source);
/* The kind of blob that holds the field's values, or NULL for a number. */
const char *blob_kind_of(const hws_field *field);
/* Where a stored stream has the field, or HWS_NONE. */
int32_t find_stored_field(const store_record_stream *stream, const hws_field *field);

#endif
