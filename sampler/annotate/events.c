/* Empties the channel's ring. A message is copied before it is checked, since its writer could still change
 * it. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "annotate/program.h"
#include "annotate/reader.h"

/* After this long, the writer of an unsealed message is taken to have died. */
#define ABANDONED_NS INT64_C(2000000000)
/* How much of a watchable ring a new reader leaves to the writers, who would overwrite it first. */
enum { HEAD_START = HWS_CHANNEL_MESSAGES / 4 };

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

static const hws_record_plan plans[HWS_MESSAGE_KINDS] = {
    [HWS_MESSAGE_OTHER] = {.loses = HWS_LOST_OTHER},
    [HWS_MESSAGE_SPAN] = {&hws_span_records, HWS_LOST_SPANS, 64 << 20},
    [HWS_MESSAGE_VALUE] = {.loses = HWS_LOST_OTHER},
    [HWS_MESSAGE_PRESENT] = {.loses = HWS_LOST_FRAMES},
    [HWS_MESSAGE_MARKER] = {.loses = HWS_LOST_MARKERS},
    [HWS_MESSAGE_FRAME] = {.loses = HWS_LOST_FRAMES},
    [HWS_MESSAGE_KERNEL] = {&hws_kernel_records, HWS_LOST_KERNELS, 32 << 20},
    [HWS_MESSAGE_THREAD_NAME] = {&hws_thread_records, HWS_LOST_OTHER, 4 << 20},
};

static bool add_record(hws_channel_reader *reader, const hws_message *message, const hws_value *values)
{
    hws_record_ring **ring = &reader->rings[message->kind];
    if (*ring == NULL && hws_add_record_ring(reader->output, &plans[message->kind], ring, NULL) != HWS_OK)
        return false;
    hws_add_record(*ring, message->start_ns, message->end_ns, values);
    return true;
}

static bool add_kernel(hws_channel_reader *reader, const hws_message *message, hws_value name)
{
    const struct hws_kernel_facts *kernel = &message->kernel;
    char global[72] = "";
    char local[24] = "";
    for (int at = 0, g = 0, l = 0; at < kernel->dimensions && at < 3; at++) {
        g += snprintf(global + g, sizeof global - (size_t)g, ",%" PRIu64, kernel->global[at]);
        l += snprintf(local + l, sizeof local - (size_t)l, ",%u", kernel->local[at]);
    }
    bool has_local = kernel->local[0] != 0;
    char sizes[128];
    int length = snprintf(sizes, sizeof sizes, "{\"global\":[%s],\"local\":%s%s%s}", global + 1,
                          has_local ? "[" : "", has_local ? local + 1 : "null", has_local ? "]" : "");
    int64_t origin_ns = reader->totals.start_ns;
    int64_t start_ns = message->start_ns;
    return add_record(
        reader, message,
        (hws_value[HWS_KERNEL_FIELDS]){name,
                                       {message->thread},
                                       {length, sizes},
                                       {start_ns - clamp(kernel->queued_ns, origin_ns, start_ns)},
                                       {start_ns - clamp(kernel->submitted_ns, origin_ns, start_ns)}});
}

static bool add_value(hws_channel_reader *reader, const hws_message *message)
{
    hws_own_value value = {message->name, (hws_kind)message->depth, .time_ns = message->end_ns};
    memcpy(&value.value, &message->kernel, sizeof value.value);
    hws_error why;
    bool added = hws_program_put(reader->output, &value, &why) == HWS_OK;
    if (!added)
        hws_add_note(reader->output, why.cause, why.remedy);
    return added;
}

/* False for a message that makes no sense, or has nowhere to go. */
static bool deliver(hws_channel_reader *reader, hws_message *message, int64_t now_ns)
{
    if (reader->is_watchable && message->start_ns < reader->since_ns)
        return true;
    if (message->start_ns < reader->since_ns || message->end_ns < message->start_ns ||
        message->end_ns > now_ns || message->depth >= HWS_MAX_SPAN_DEPTH)
        return false;
    message->name[sizeof message->name - 1] = '\0';
    hws_value name = {(int64_t)strlen(message->name), message->name};
    switch (message->kind) {
    case HWS_MESSAGE_FRAME:
    case HWS_MESSAGE_PRESENT:
        hws_frame_feed_take(&reader->frames, message);
        return true;
    case HWS_MESSAGE_MARKER:
        hws_add_event(reader->output, &(hws_event){.kind = HWS_EVENT_MARKER,
                                                   .start_ns = message->end_ns,
                                                   .end_ns = message->end_ns,
                                                   .name = message->name,
                                                   .thread = message->thread});
        return true;
    case HWS_MESSAGE_SPAN:
        return add_record(reader, message,
                          (hws_value[HWS_SPAN_FIELDS]){name, {message->thread}, {message->depth}});
    case HWS_MESSAGE_KERNEL:
        return add_kernel(reader, message, name);
    case HWS_MESSAGE_THREAD_NAME:
        return add_record(reader, message, (hws_value[HWS_THREAD_FIELDS]){{message->thread}, name});
    case HWS_MESSAGE_VALUE:
        return add_value(reader, message);
    default:
        return false;
    }
}

/* Adds what the writers dropped to `lost`, and counts it all. */
static void count_lost(hws_channel_reader *reader, int64_t lost[HWS_MESSAGE_KINDS])
{
    for (int kind = 0; kind < HWS_MESSAGE_KINDS; kind++) {
        uint32_t dropped = HWS_LOAD(reader->channel->lost[kind]) - reader->counted_lost[kind];
        reader->counted_lost[kind] += dropped;
        if ((lost[kind] += dropped) == 0)
            continue;
        hws_count_loss(reader->output, plans[kind].loses, lost[kind]);
        hws_add_note(
            reader->output, "Some of the program's annotations or kernel events were lost",
            "send fewer than 500000 a second, end only spans that began, nest at most 32 deep, and use "
            "at most 256 counters, each as one kind");
    }
}

static bool may_yet_be_sealed(hws_channel_reader *reader, const hws_interval *interval)
{
    if (reader->stuck_since_ns == 0)
        reader->stuck_since_ns = interval->end_ns;
    return !interval->last && interval->end_ns - reader->stuck_since_ns < ABANDONED_NS;
}

void hws_begin_events(hws_channel_reader *reader, bool joins_late)
{
    hws_channel *channel = reader->channel;
    uint32_t head = HWS_LOAD(channel->head);
    uint32_t most_waiting = HWS_CHANNEL_MESSAGES - HEAD_START;
    reader->tail = joins_late ? head : reader->is_watchable && head > most_waiting ? head - most_waiting : 0;
    reader->stuck_since_ns = 0;
    for (int kind = 0; kind < HWS_MESSAGE_KINDS; kind++)
        reader->counted_lost[kind] = joins_late ? HWS_LOAD(channel->lost[kind]) : 0;
    if (!joins_late)
        reader->counted_lost[HWS_MESSAGE_OTHER] -= reader->tail;
    hws_frame_feed_begin(&reader->frames, reader->since_ns, !joins_late);
    HWS_ADD(channel->watchers, 1);
}

/* A writer has taken the ticket that reuses its place, so a copy may be torn. Adding 0 keeps the copy before
 * this look. */
static bool is_overwritten(const hws_channel_reader *reader)
{
    return reader->is_watchable &&
           __atomic_fetch_add(&reader->channel->head, 0, __ATOMIC_ACQ_REL) - reader->tail >
               HWS_CHANNEL_MESSAGES;
}

uint32_t hws_read_events(hws_channel_reader *reader, const hws_interval *interval)
{
    hws_channel *channel = reader->channel;
    uint32_t first = reader->tail;
    uint32_t waiting = HWS_LOAD(channel->head) - reader->tail;
    /* A message is stamped before it takes its ticket, so none of these is later than this. */
    int64_t now_ns = reader->request->os->now(reader->request->os, CLOCK_BOOTTIME);
    int64_t lost[HWS_MESSAGE_KINDS] = {0};
    if (reader->is_watchable && waiting > HWS_CHANNEL_MESSAGES) {
        lost[HWS_MESSAGE_OTHER] = waiting - (HWS_CHANNEL_MESSAGES - HEAD_START);
        reader->tail += (uint32_t)lost[HWS_MESSAGE_OTHER];
        waiting = HWS_CHANNEL_MESSAGES - HEAD_START;
        hws_frame_feed_gap(&reader->frames);
    }
    for (waiting = waiting < HWS_CHANNEL_MESSAGES ? waiting : HWS_CHANNEL_MESSAGES; waiting > 0; waiting--) {
        const hws_message *message = &channel->messages[reader->tail % HWS_CHANNEL_MESSAGES];
        bool sealed = HWS_LOAD(message->sealed) == reader->tail + 1;
        if (!sealed && !is_overwritten(reader) && may_yet_be_sealed(reader, interval))
            break;
        reader->stuck_since_ns = 0;
        hws_message copy = *message;
        if (!sealed || is_overwritten(reader)) {
            lost[HWS_MESSAGE_OTHER]++;
            hws_frame_feed_gap(&reader->frames);
        } else if (!deliver(reader, &copy, now_ns)) {
            lost[copy.kind < HWS_MESSAGE_KINDS ? copy.kind : HWS_MESSAGE_OTHER]++;
        }
        /* Writers get their room back as it is made. */
        if (++reader->tail % 1024 == 0)
            HWS_STORE(channel->tail, reader->tail);
    }
    HWS_STORE(channel->tail, reader->tail);
    count_lost(reader, lost);
    if (lost[HWS_MESSAGE_FRAME] + lost[HWS_MESSAGE_PRESENT] + lost[HWS_MESSAGE_OTHER] > 0)
        hws_frame_feed_gap(&reader->frames);
    return reader->tail - first;
}
