/* hwscope's end of the channel, which the files of the annotation source share. */
#ifndef HWS_ANNOTATE_READER_H
#define HWS_ANNOTATE_READER_H

#include "annotate/frame_feed.h"
#include "annotate/totals.h"

typedef struct hws_channel_reader {
    const hws_request *request;
    hws_output *output;
    hws_totals totals;
    hws_frame_feed frames;
    hws_record_ring *rings[HWS_MESSAGE_KINDS]; /* Each is added when its first record comes. */
    bool wants_opencl;
    bool has_opencl_series;

    /* The rest is of the channel at hand. */
    hws_channel *channel;
    bool is_watchable; /* The channel's own copies of these two could be anything. */
    uint32_t tail;
    int64_t since_ns; /* What began before this is not measured. */
    uint32_t counted_lost[HWS_MESSAGE_KINDS];
    int64_t stuck_since_ns; /* When the message at `tail` was first seen taken but not sealed, or 0. */
    bool follows_cell[HWS_MAX_PROGRAM_COUNTERS];
    bool follows_opencl;
} hws_channel_reader;

/* events.c: spans, markers, frames and kernels. The second gives how many messages there were. */
void hws_begin_events(hws_channel_reader *reader, bool joins_late);
uint32_t hws_read_events(hws_channel_reader *reader, const hws_interval *interval);

/* program_counters.c: prog.* */
void hws_program_counters_find(hws_channel_reader *reader, const hws_interval *interval);

/* opencl_counters.c: cl.* */
void hws_opencl_offer(const hws_query *query, const hws_error *why_not);
bool hws_opencl_concerns(const hws_query *query);
bool hws_opencl_is_wanted(const hws_request *request);
void hws_opencl_find(hws_channel_reader *reader, const hws_interval *interval);
/* At the stop. `why_none` is the remedy if no call was seen. */
void hws_opencl_finish(hws_channel_reader *reader, const char *why_none);

#endif
