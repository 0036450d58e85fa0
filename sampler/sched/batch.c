#include "sched/batch.h"

#include <string.h>
#include <time.h>

#include "core/array.h"

typedef struct {
    hws_sched_batch *batch;
    const hws_tap *tap;
    const hws_waking_format *waking;
    const hws_os *os;
} filling;

bool hws_sched_events_add(hws_sched_events *events, const hws_sched_event *event)
{
    if (events->count == events->room && !HWS_GROW(events->items, events->room))
        return false;
    events->room += events->count == events->room;
    events->items[events->count++] = *event;
    return true;
}

void hws_sched_batch_add_gap(hws_sched_batch *batch, int64_t from_ns, int64_t to_ns)
{
    batch->gap_from_ns = from_ns < batch->gap_from_ns ? from_ns : batch->gap_from_ns;
    batch->gap_to_ns = to_ns > batch->gap_to_ns ? to_ns : batch->gap_to_ns;
}

static void add(hws_sched_batch *batch, const hws_sched_event *event)
{
    if (hws_sched_events_add(&batch->events, event))
        return;
    batch->lost++;
    hws_sched_batch_add_gap(batch, event->time_ns, event->time_ns);
}

static int low_half(uint64_t word)
{
    return (int)(uint32_t)word;
}

/* Its data follows the thread, the time and 32 bits of size. */
static void add_waking(const filling *work, const hws_tapped_record *record, hws_sched_event event)
{
    const size_t data_at = 3 * sizeof(uint64_t) + sizeof(uint32_t);
    unsigned char data[HWS_WAKING_MOST_BYTES] = {0};
    size_t size = record->header.size > data_at ? record->header.size - data_at : 0;
    memcpy(data, (const char *)record->words + data_at, size < sizeof data ? size : sizeof data);
    bool is_in_interrupt;
    event.kind = HWS_SCHED_WAKES;
    event.tid = hws_woken_thread(work->waking, data, &is_in_interrupt);
    event.other = is_in_interrupt || record->tid < 0 ? 0 : record->tid;
    event.pid = 0;
    add(work->batch, &event);
}

static void add_name(const filling *work, const hws_tapped_record *record, hws_sched_event event)
{
    /* A command's events begin at its exec, so its first switch is not seen. */
    if ((record->header.misc & PERF_RECORD_MISC_COMM_EXEC) && !work->tap->is_cpu_wide)
        add(work->batch, &event);
    event.kind = HWS_SCHED_NAMED;
    event.pid = low_half(record->words[1]);
    event.tid = low_half(record->words[1] >> 32);
    const char *name = (const char *)&record->words[2];
    memcpy(event.name, name, strnlen(name, sizeof event.name - 1));
    add(work->batch, &event);
}

static void take_record(void *arg, const hws_tapped_record *record)
{
    const filling *work = arg;
    hws_sched_batch *batch = work->batch;
    struct hws_buffer_use *use = &batch->buffers[record->cpu][record->event];
    hws_sched_event event = {record->time_ns, HWS_SCHED_IN, record->cpu, record->tid, record->pid};
    switch (record->header.type) {
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
        if (record->header.misc & PERF_RECORD_MISC_SWITCH_OUT)
            event.kind = record->header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? HWS_SCHED_PREEMPTED
                                                                                   : HWS_SCHED_BLOCKS;
        add(batch, &event);
        break;
    case PERF_RECORD_SAMPLE:
        add_waking(work, record, event);
        break;
    case PERF_RECORD_COMM:
        add_name(work, record, event);
        break;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        event.kind = record->header.type == PERF_RECORD_FORK ? HWS_SCHED_BORN : HWS_SCHED_EXITS;
        event.pid = low_half(record->words[1]);
        event.tid = low_half(record->words[2]);
        event.other = low_half(record->words[2] >> 32);
        add(batch, &event);
        break;
    case PERF_RECORD_LOST:
        /* A switch is two records. */
        batch->lost += record->event == HWS_SWITCHES ? (int64_t)(record->words[2] + 1) / 2 : 0;
        if (!use->was_full)
            hws_sched_batch_add_gap(batch, use->last_ns, record->time_ns);
        break;
    default:
        break;
    }
    use->bytes = record->header.size + (use->batch == batch->number ? use->bytes : 0);
    use->batch = batch->number;
    batch->is_crowded |= use->bytes > work->tap->events[record->event].buffer_size / 8;
    use->last_ns = record->time_ns;
    use->was_full = record->fills_buffer;
    if (record->fills_buffer)
        hws_sched_batch_add_gap(batch, record->time_ns, work->os->now(work->os, CLOCK_BOOTTIME));
}

/* The kernel tells of a loss only with its next record, by when the other CPUs' events would have been
 * believed. */
void hws_sched_batch_fill(hws_sched_batch *batch, hws_tap *tap, const hws_waking_format *waking,
                          const hws_os *os)
{
    batch->number++;
    batch->events.count = 0;
    batch->gap_from_ns = INT64_MAX;
    batch->gap_to_ns = batch->lost = 0;
    batch->is_crowded = false;
    hws_tap_drain(tap, take_record, &(filling){batch, tap, waking, os});
}
