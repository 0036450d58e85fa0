/* Empties the channel's ring. A record is copied before it is checked, since its writer could still change
 * it. */
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "annotate/reader.h"

/* After this long, the writer of an unsealed record is taken to have died. */
#define ABANDONED_NS INT64_C(2000000000)
/* A frame is stamped a little before its record can be read. */
#define FRAME_DELAY_NS INT64_C(100000000)
#define SHORTEST_FRAME_NS INT64_C(50000)

static void open_frames(hws_channel_reader *reader)
{
    hws_error why;
    if (hws_frames_open(&reader->frames, reader->output, SHORTEST_FRAME_NS, &why) != HWS_OK) {
        hws_add_note(reader->output, why.cause, why.remedy);
        reader->wants_frames = false;
        return;
    }
    hws_frames_start(&reader->frames, reader->totals.start_ns);
    /* As after a still screen, the first frame counts but has no frame time. */
    reader->frames.covered_ns = reader->totals.start_ns;
    reader->frames.still = true;
}

static void add_frame(hws_channel_reader *reader, int64_t time_ns)
{
    if (reader->wants_frames && reader->frames.ring == NULL)
        open_frames(reader);
    if (reader->wants_frames)
        hws_frames_present(&reader->frames, time_ns);
}

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

/* {global: [], local: [] or null, queued, submitted}, the times in ms from the start of sampling. */
static void describe_kernel(const hws_record *record, int64_t origin_ns, char *text, size_t size)
{
    const struct hws_kernel_facts *kernel = &record->kernel;
    char global[72] = "";
    char local[24] = "";
    for (int at = 0, g = 0, l = 0; at < kernel->dimensions && at < 3; at++) {
        g += snprintf(global + g, sizeof global - (size_t)g, ",%" PRIu64, kernel->global[at]);
        l += snprintf(local + l, sizeof local - (size_t)l, ",%u", kernel->local[at]);
    }
    bool has_local = kernel->local[0] != 0;
    int64_t queued_ns = clamp(kernel->queued_ns, origin_ns, record->start_ns) - origin_ns;
    int64_t submitted_ns = clamp(kernel->submitted_ns, origin_ns, record->start_ns) - origin_ns;
    snprintf(text, size,
             "{\"global\":[%s],\"local\":%s%s%s,\"queued\":%" PRId64 ".%06d,\"submitted\":%" PRId64 ".%06d}",
             global + 1, has_local ? "[" : "", has_local ? local + 1 : "null", has_local ? "]" : "",
             queued_ns / 1000000, (int)(queued_ns % 1000000), submitted_ns / 1000000,
             (int)(submitted_ns % 1000000));
}

/* False for a record that makes no sense. */
static bool deliver(hws_channel_reader *reader, hws_record record, int64_t now_ns)
{
    if (record.start_ns < reader->totals.start_ns || record.end_ns < record.start_ns ||
        record.end_ns > now_ns || record.depth >= HWS_MAX_SPAN_DEPTH)
        return false;
    record.name[sizeof record.name - 1] = '\0';
    char detail[256];
    hws_event event = {.start_ns = record.start_ns,
                       .end_ns = record.end_ns,
                       .name = record.name,
                       .thread = record.thread,
                       .depth = (int32_t)record.depth};
    switch (record.kind) {
    case HWS_RECORD_FRAME:
        add_frame(reader, record.end_ns);
        return true;
    case HWS_RECORD_MARKER:
        event.kind = HWS_EVENT_MARKER;
        break;
    case HWS_RECORD_SPAN:
        event.kind = HWS_EVENT_SPAN;
        break;
    case HWS_RECORD_KERNEL:
        describe_kernel(&record, reader->totals.start_ns, detail, sizeof detail);
        event.kind = HWS_EVENT_KERNEL;
        event.detail = detail;
        break;
    default:
        return false;
    }
    hws_add_event(reader->output, &event);
    return true;
}

static bool may_yet_be_sealed(hws_channel_reader *reader, const hws_interval *interval)
{
    if (reader->stuck_since_ns == 0)
        reader->stuck_since_ns = interval->end_ns;
    return !interval->last && interval->end_ns - reader->stuck_since_ns < ABANDONED_NS;
}

void hws_read_events(hws_channel_reader *reader, const hws_interval *interval)
{
    hws_channel *channel = reader->channel;
    uint32_t waiting = HWS_LOAD(channel->head) - reader->tail;
    /* A record is stamped before it takes its ticket, so none of these is later than this. */
    int64_t now_ns = reader->request->os->now(reader->request->os, CLOCK_BOOTTIME);
    int64_t lost = 0;
    for (waiting = waiting < HWS_CHANNEL_RECORDS ? waiting : HWS_CHANNEL_RECORDS; waiting > 0; waiting--) {
        const hws_record *record = &channel->records[reader->tail % HWS_CHANNEL_RECORDS];
        bool sealed = HWS_LOAD(record->sealed) == reader->tail + 1;
        if (!sealed && may_yet_be_sealed(reader, interval))
            break;
        reader->stuck_since_ns = 0;
        lost += !sealed || !deliver(reader, *record, now_ns);
        reader->tail++;
    }
    HWS_STORE(channel->tail, reader->tail);

    uint32_t dropped = HWS_LOAD(channel->lost) - reader->counted_lost;
    reader->counted_lost += dropped;
    if (lost + dropped > 0) {
        hws_count_loss(reader->output, HWS_LOST_OTHER, lost + dropped);
        hws_add_note(
            reader->output, "Some of the program's annotations or kernel events were lost",
            "send fewer than 500000 a second, end only spans that began, nest at most 32 deep, and use "
            "at most 256 counters, each as one kind");
    }
    if (reader->wants_frames && reader->frames.ring != NULL) {
        if (lost + dropped > 0)
            hws_frames_gap(&reader->frames);
        if (waiting == 0)
            hws_frames_complete(&reader->frames, interval->end_ns - (interval->last ? 0 : FRAME_DELAY_NS));
    } else if (reader->expects_frames && interval->last) {
        open_frames(reader);
        hws_add_note(reader->output, "The program reported no frames", "have it call hws_frame_end()");
    }
}
