/* What a WebSocket client sends (RFC 6455, section 5). civetweb's own reader allocates whatever length a
 * frame claims, up to 2 GB, and does not join fragments. This one refuses a long message at its header. */
#ifndef HTTP_INBOUND_H
#define HTTP_INBOUND_H

#include "support/text.h"

typedef enum inbound_kind {
    INBOUND_NOTHING, /* More bytes are needed. */
    INBOUND_MESSAGE,
    INBOUND_PING,
    INBOUND_CLOSE,
    INBOUND_TOO_LARGE,
    INBOUND_MALFORMED
} inbound_kind;

/* Start from {0}. */
typedef struct inbound {
    text received; /* Append what the socket gives. */
    size_t consumed;
    text message; /* The fragments so far. */
    bool in_message;
} inbound;

/* The payload lasts until the next call, or until more is appended. */
inbound_kind inbound_next(inbound *in, const char **payload, size_t *size);
void inbound_free(inbound *in);

#endif
