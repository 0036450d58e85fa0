#include "session/stored_kinds.h"

#include <stdio.h>
#include <string.h>

_Static_assert(HWS_MAX_RECORD_FIELDS <= STORE_MOST_FIELDS, "every kind can be stored");

const char *blob_kind_of(const hws_field *field)
{
    return field->type == HWS_FIELD_TEXT ? "text" : field->type == HWS_FIELD_BYTES ? field->name : NULL;
}

typedef struct {
    char text[64];
} field_word;

static field_word word_for(const hws_field *field)
{
    const char *blob_kind = blob_kind_of(field);
    field_word word;
    snprintf(word.text, sizeof word.text, "%s%s%s", field->name, blob_kind != NULL ? ":" : "",
             blob_kind != NULL ? blob_kind : "");
    return word;
}

store_record_stream describe_record_kind(const hws_record_kind *kind, const char *source)
{
    store_record_stream stream = {.shape = {kind->width, kind->key_width, kind->sum_width}};
    snprintf(stream.kind, sizeof stream.kind, "%s", kind->name);
    snprintf(stream.source, sizeof stream.source, "%s", source);
    for (uint32_t at = 0; at < kind->width; at++) {
        size_t length = strlen(stream.fields);
        snprintf(stream.fields + length, sizeof stream.fields - length, "%s%s", at > 0 ? " " : "",
                 word_for(&kind->fields[at]).text);
    }
    return stream;
}

int32_t find_stored_field(const store_record_stream *stream, const hws_field *field)
{
    field_word word = word_for(field);
    const char *at = stream->fields;
    for (uint32_t index = 0; index < stream->shape.width; index++) {
        size_t length = strcspn(at, " ");
        if (length == strlen(word.text) && memcmp(at, word.text, length) == 0)
            return (int32_t)index;
        at += length + (at[length] == ' ');
    }
    return HWS_NONE;
}
