#include "http/inbound.h"

#include <civetweb.h>
#include <string.h>

#include "http/bounds.h"

enum { FINAL = 0x80, RESERVED = 0x70, CONTROL = 0x08, OPCODE = 0x0F, MASKED = 0x80, SHORT_LENGTH = 0x7F };
enum { MASK_SIZE = 4, MAX_CONTROL_SIZE = 125 };

typedef struct frame {
    int opcode;
    bool final;
    char *payload;
    size_t size;
} frame;

/* Gives INBOUND_MESSAGE for a whole frame of any kind, unmasked in place. */
static inbound_kind take_frame(inbound *in, frame *out)
{
    size_t available = in->received.length - in->consumed;
    if (available < 2)
        return INBOUND_NOTHING;
    unsigned char *bytes = (unsigned char *)in->received.bytes + in->consumed;
    bool is_control = bytes[0] & CONTROL;
    uint64_t size = bytes[1] & SHORT_LENGTH;
    if ((bytes[0] & RESERVED) || !(bytes[1] & MASKED) ||
        (is_control && (!(bytes[0] & FINAL) || size > MAX_CONTROL_SIZE)))
        return INBOUND_MALFORMED;
    size_t length_size = size == 127 ? 8 : size == 126 ? 2 : 0;
    if (available < 2 + length_size)
        return INBOUND_NOTHING;
    for (size_t i = 0; i < length_size; i++)
        size = (i == 0 ? 0 : size << 8) | bytes[2 + i];
    if (!is_control && size > HTTP_MAX_JSON_BYTES - (in->in_message ? in->message.length : 0))
        return INBOUND_TOO_LARGE;
    size_t header_size = 2 + length_size + MASK_SIZE;
    if (available < header_size + size)
        return INBOUND_NOTHING;

    const unsigned char *mask = bytes + header_size - MASK_SIZE;
    for (size_t i = 0; i < size; i++)
        bytes[header_size + i] ^= mask[i % MASK_SIZE];
    *out = (frame){bytes[0] & OPCODE, bytes[0] & FINAL, (char *)bytes + header_size, (size_t)size};
    in->consumed += header_size + out->size;
    return INBOUND_MESSAGE;
}

static inbound_kind add_fragment(inbound *in, const frame *piece)
{
    if (piece->opcode > MG_WEBSOCKET_OPCODE_BINARY ||
        (piece->opcode == MG_WEBSOCKET_OPCODE_CONTINUATION) != in->in_message)
        return INBOUND_MALFORMED;
    if (!in->in_message)
        in->message.length = 0;
    text_append(&in->message, piece->payload, piece->size);
    in->in_message = !piece->final;
    return in->message.failed ? INBOUND_TOO_LARGE : piece->final ? INBOUND_MESSAGE : INBOUND_NOTHING;
}

inbound_kind inbound_next(inbound *in, const char **payload, size_t *size)
{
    frame next;
    inbound_kind kind;
    while ((kind = take_frame(in, &next)) == INBOUND_MESSAGE) {
        *payload = next.payload;
        *size = next.size;
        if (next.opcode == MG_WEBSOCKET_OPCODE_PING)
            return INBOUND_PING;
        if (next.opcode == MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE)
            return INBOUND_CLOSE;
        if (next.opcode != MG_WEBSOCKET_OPCODE_PONG && (kind = add_fragment(in, &next)) != INBOUND_NOTHING) {
            *payload = in->message.bytes;
            *size = in->message.length;
            return kind;
        }
    }
    if (in->consumed > 0) {
        in->received.length -= in->consumed;
        memmove(in->received.bytes, in->received.bytes + in->consumed, in->received.length);
        in->consumed = 0;
    }
    return kind;
}

void inbound_free(inbound *in)
{
    text_finish(&in->received);
    text_finish(&in->message);
}
