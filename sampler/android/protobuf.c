#include "android/protobuf.h"

#include <string.h>

#include "hwscope/series.h"

enum { VARINT = 0, FIXED_64 = 1, BYTES = 2, FIXED_32 = 5 };

bool hws_proto_take_varint(hws_proto *message, uint64_t *out)
{
    *out = 0;
    for (int shift = 0; message->at != message->end && shift < 64; shift += 7) {
        *out |= (uint64_t)(*message->at & 0x7f) << shift;
        if (*message->at++ < 0x80)
            return true;
    }
    return false;
}

bool hws_proto_take(hws_proto *message, hws_proto_field *out)
{
    uint64_t tag;
    if (!hws_proto_take_varint(message, &tag))
        return false;
    uint64_t type = tag & 7;
    uint64_t value = type == FIXED_64 ? 8 : 4;
    if (type != FIXED_64 && type != FIXED_32 &&
        ((type != VARINT && type != BYTES) || !hws_proto_take_varint(message, &value)))
        return false;
    uint64_t length = type == VARINT ? 0 : value;
    if (length > (uint64_t)(message->end - message->at))
        return false;
    *out = (hws_proto_field){
        tag >> 3, type == VARINT ? (int64_t)value : HWS_NOT_MEASURED, {message->at, message->at + length}};
    message->at += length;
    return true;
}

static hws_proto_field find(hws_proto message, uint64_t id)
{
    for (hws_proto_field field; hws_proto_take(&message, &field);)
        if (field.id == id)
            return field;
    return (hws_proto_field){id, HWS_NOT_MEASURED};
}

hws_proto hws_proto_part(hws_proto message, uint64_t id)
{
    return find(message, id).content;
}

int64_t hws_proto_number(hws_proto message, uint64_t id)
{
    return find(message, id).number;
}

void hws_proto_copy_text(hws_proto text, char *out, size_t size)
{
    size_t length = hws_proto_is_empty(text) ? 0 : (size_t)(text.end - text.at);
    length = length < size ? length : size - 1;
    if (length > 0)
        memcpy(out, text.at, length);
    out[length] = '\0';
}
