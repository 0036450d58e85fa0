/* What a launched program could write into its channel: the ring's head, a counter's cell, then records. */
#include <sys/mman.h>

#include "../sampler/annotate/own_channel.h"

static void take(const uint8_t **data, size_t *size, void *out, size_t most)
{
    size_t count = *size < most ? *size : most;
    memcpy(out, *data, count);
    *data += count;
    *size -= count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    own_channel own = own_channel_open("frame.count,frame.fps,x=prog.a/frame.count");
    hws_channel *channel = hws_channel_attach();
    int64_t start_ns = hws_channel_now();
    take(&data, &size, &channel->head, sizeof channel->head);
    take(&data, &size, &channel->cells[0], sizeof(hws_cell));
    for (uint32_t at = 0; size > 0 && at < HWS_CHANNEL_MESSAGES; at++) {
        hws_message *message = &channel->messages[at];
        take(&data, &size, message, sizeof *message);
        /* Small numbers then pass the checks. */
        message->sealed += at + 1;
        message->start_ns = (int64_t)((uint64_t)message->start_ns + (uint64_t)start_ns);
        message->end_ns = (int64_t)((uint64_t)message->end_ns + (uint64_t)start_ns);
    }
    hws_sampler_sample(own.sampler, NULL);
    munmap(channel, sizeof *channel);
    own_channel_close(own);
    return 0;
}
