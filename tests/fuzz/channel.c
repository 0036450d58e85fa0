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
    for (uint32_t at = 0; size > 0 && at < HWS_CHANNEL_RECORDS; at++) {
        hws_record *record = &channel->records[at];
        take(&data, &size, record, sizeof *record);
        /* Small numbers then pass the checks. */
        record->sealed += at + 1;
        record->start_ns = (int64_t)((uint64_t)record->start_ns + (uint64_t)start_ns);
        record->end_ns = (int64_t)((uint64_t)record->end_ns + (uint64_t)start_ns);
    }
    hws_sampler_sample(own.sampler, NULL);
    munmap(channel, sizeof *channel);
    own_channel_close(own);
    return 0;
}
