/* Writing a message. It needs no C library, since the shim has none. */
#ifndef HWS_ANNOTATE_SEND_H
#define HWS_ANNOTATE_SEND_H

#include <stdbool.h>
#include <stddef.h>

#include "annotate/channel.h"

/* Copies the first `size` bytes of the message into the ring, or counts it as lost. */
static inline void hws_channel_send(hws_channel *channel, const hws_message *message, size_t size)
{
    bool comes_in_floods = message->kind == HWS_MESSAGE_SPAN || message->kind == HWS_MESSAGE_KERNEL;
    int32_t room = HWS_CHANNEL_MESSAGES - (comes_in_floods ? HWS_CHANNEL_RESERVE : 0);
    uint32_t ticket = HWS_LOAD(channel->head);
    do {
        /* Signed, since the reader may have passed a ticket that is out of date. */
        if (!channel->is_watchable && (int32_t)(ticket - HWS_LOAD(channel->tail)) >= room) {
            HWS_ADD(channel->lost[message->kind], 1);
            return;
        }
    } while (!HWS_SWAP_IF(channel->head, ticket, ticket + 1));
    hws_message *slot = &channel->messages[ticket % HWS_CHANNEL_MESSAGES];
    size_t skipped = offsetof(hws_message, kind);
    __builtin_memcpy((char *)slot + skipped, (const char *)message + skipped, size - skipped);
    HWS_STORE(slot->sealed, ticket + 1);
}

/* Cuts the name to fit, between UTF-8 characters. Gives its length. */
static inline size_t hws_copy_annotation_name(char out[HWS_ANNOTATION_NAME_SIZE], const char *name)
{
    name = name != NULL ? name : "";
    size_t length = 0;
    for (; length < HWS_ANNOTATION_NAME_SIZE - 1 && name[length] != '\0'; length++)
        out[length] = name[length];
    while (length > 0 && (name[length] & 0xC0) == 0x80)
        length--;
    out[length] = '\0';
    return length;
}

#endif
