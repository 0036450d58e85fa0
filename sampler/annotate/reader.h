/* hwscope's end of the channel, which the files of the annotation source share. */
#ifndef HWS_ANNOTATE_READER_H
#define HWS_ANNOTATE_READER_H

#include "annotate/totals.h"
#include "frames/frames.h"

typedef struct hws_channel_reader {
    const hws_request *request;
    hws_output *output;
    hws_pace *pace;
    hws_channel *channel;
    int channel_fd;
    hws_totals totals;

    uint32_t tail; /* The channel's own copy could be anything. */
    uint32_t counted_lost[HWS_MESSAGE_KINDS];
    hws_record_ring *rings[HWS_MESSAGE_KINDS]; /* Each is added when its first record comes. */
    int64_t stuck_since_ns; /* When the message at `tail` was first seen taken but not sealed, or 0. */
    bool wants_frames;
    bool expects_frames; /* They were asked for by name. */
    hws_frames frames;

    bool follows_cell[HWS_MAX_PROGRAM_COUNTERS];

    int tracer_fd; /* Negative unless cl.* counters are chosen. */
    bool follows_opencl;
} hws_channel_reader;

/* events.c: spans, markers, frames and kernels. Gives how many messages there were. */
uint32_t hws_read_events(hws_channel_reader *reader, const hws_interval *interval);

/* program_counters.c: prog.* */
void hws_program_counters_find(hws_channel_reader *reader, const hws_interval *interval);

/* opencl_counters.c: cl.* */
void hws_opencl_offer(const hws_query *query, const hws_error *why_not);
void hws_opencl_describe(const hws_context *context, hws_facts *facts);
/* Has the command load the tracer, if any of these counters is chosen. */
hws_status hws_opencl_open(hws_channel_reader *reader, hws_error *error);
void hws_opencl_poll(hws_channel_reader *reader, const hws_interval *interval);

#endif
