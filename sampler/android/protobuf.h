/* Reads protobuf's wire format, in which perfetto and simpleperf answer. Bad bytes end a message early. */
#ifndef HWS_ANDROID_PROTOBUF_H
#define HWS_ANDROID_PROTOBUF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What is left to read. */
typedef struct hws_proto {
    const uint8_t *at;
    const uint8_t *end;
} hws_proto;

typedef struct hws_proto_field {
    uint64_t id;
    int64_t number;    /* HWS_NOT_MEASURED unless it is a varint. */
    hws_proto content; /* Empty if it is one. */
} hws_proto_field;

/* False at the end. A packed list is a run of varints. */
bool hws_proto_take_varint(hws_proto *message, uint64_t *out);
bool hws_proto_take(hws_proto *message, hws_proto_field *out);

/* The first field of that id: an empty message, HWS_NOT_MEASURED or an empty text if there is none. */
hws_proto hws_proto_part(hws_proto message, uint64_t id);
int64_t hws_proto_number(hws_proto message, uint64_t id);
/* Terminated, and cut to fit. */
void hws_proto_copy_text(hws_proto text, char *out, size_t size);

static inline bool hws_proto_is_empty(hws_proto message)
{
    return message.at == message.end;
}

#endif
