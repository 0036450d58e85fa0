#include "android/schedule/ftrace_packet.h"

#include "hwscope/topology.h"

/* The fields' numbers, by message. */
enum { PACKET_BUNDLE = 1, PACKET_PREVIOUS_DROPPED = 42 };
enum {
    BUNDLE_CPU = 1,
    BUNDLE_EVENT,
    BUNDLE_LOST,
    BUNDLE_COMPACT,
    BUNDLE_CLOCK,
    BUNDLE_OWN_TIME,
    BUNDLE_BOOT_TIME
};
enum { EVENT_TIME = 1, EVENT_RUNNING = 2, EVENT_SWITCH = 4, EVENT_WAKING = 20, EVENT_NEW_TASK = 235 };
enum {
    SWITCH_STATE = 4,
    SWITCH_NEXT_NAME = 5,
    SWITCH_NEXT = 6,
    WAKING_THREAD = 2,
    TASK_THREAD = 1,
    TASK_FLAGS = 3
};
enum {
    COMPACT_SWITCH_TIMES = 1,
    COMPACT_SWITCH_STATES = 2,
    COMPACT_SWITCH_THREADS = 3,
    COMPACT_NAME = 5,
    COMPACT_SWITCH_NAMES = 6,
    COMPACT_WAKING_TIMES = 7,
    COMPACT_WAKING_THREADS = 8,
    COMPACT_WAKING_FLAGS = 12
};

enum { CLOCK_MONOTONIC_RAW_ID = 4, MOST_NAMES = 256 };
enum { IN_HARD_INTERRUPT = 0x08, IN_SOFT_INTERRUPT = 0x10, IN_NMI = 0x40 };

#define LATEST_NS (UINT64_C(1) << 60)

typedef struct {
    int cpu;
    uint64_t offset_ns;
    hws_ftrace_visitor visit;
    void *arg;
} reading;

static int thread_id(int64_t number)
{
    return number >= 0 && number <= INT32_MAX ? (int)number : -1;
}

static void give(const reading *r, uint64_t time_ns, hws_ftrace_event *event)
{
    event->time_ns = (int64_t)(time_ns + r->offset_ns);
    event->cpu = r->cpu;
    if (time_ns + r->offset_ns < LATEST_NS && event->tid >= 0)
        r->visit(r->arg, event);
}

static void read_verbose(const reading *r, hws_proto message)
{
    uint64_t time_ns = (uint64_t)hws_proto_number(message, EVENT_TIME);
    hws_ftrace_event event = {.tid = -1, .running = thread_id(hws_proto_number(message, EVENT_RUNNING))};
    for (hws_proto_field field; hws_proto_take(&message, &field);)
        if (field.id == EVENT_SWITCH) {
            event.kind = HWS_FTRACE_SWITCH;
            event.tid = thread_id(hws_proto_number(field.content, SWITCH_NEXT));
            event.detail = hws_proto_number(field.content, SWITCH_STATE);
            hws_proto_copy_text(hws_proto_part(field.content, SWITCH_NEXT_NAME), event.name,
                                sizeof event.name);
        } else if (field.id == EVENT_WAKING) {
            event.kind = HWS_FTRACE_WAKING;
            event.tid = thread_id(hws_proto_number(field.content, WAKING_THREAD));
        } else if (field.id == EVENT_NEW_TASK) {
            event.kind = HWS_FTRACE_NEW_TASK;
            event.tid = thread_id(hws_proto_number(field.content, TASK_THREAD));
            event.detail = hws_proto_number(field.content, TASK_FLAGS);
        }
    give(r, time_ns, &event);
}

/* Each field is a packed list, and each time counts from the one before. */
static void read_compact_switches(const reading *r, hws_proto compact)
{
    hws_proto names[MOST_NAMES];
    size_t name_count = 0;
    hws_proto rest = compact;
    for (hws_proto_field field; name_count < MOST_NAMES && hws_proto_take(&rest, &field);)
        if (field.id == COMPACT_NAME)
            names[name_count++] = field.content;
    hws_proto times = hws_proto_part(compact, COMPACT_SWITCH_TIMES);
    hws_proto states = hws_proto_part(compact, COMPACT_SWITCH_STATES);
    hws_proto threads = hws_proto_part(compact, COMPACT_SWITCH_THREADS);
    hws_proto indexes = hws_proto_part(compact, COMPACT_SWITCH_NAMES);
    for (uint64_t time_ns = 0, step, state, tid, name; hws_proto_take_varint(&times, &step) &&
                                                       hws_proto_take_varint(&states, &state) &&
                                                       hws_proto_take_varint(&threads, &tid);) {
        hws_ftrace_event event = {.detail = (int64_t)state,
                                  .kind = HWS_FTRACE_SWITCH,
                                  .tid = thread_id((int64_t)tid),
                                  .running = -1};
        if (hws_proto_take_varint(&indexes, &name) && name < name_count)
            hws_proto_copy_text(names[name], event.name, sizeof event.name);
        give(r, time_ns += step, &event);
    }
}

/* Only Android 14 and later give the flags. */
static void read_compact_wakings(const reading *r, hws_proto compact)
{
    hws_proto times = hws_proto_part(compact, COMPACT_WAKING_TIMES);
    hws_proto threads = hws_proto_part(compact, COMPACT_WAKING_THREADS);
    hws_proto contexts = hws_proto_part(compact, COMPACT_WAKING_FLAGS);
    for (uint64_t time_ns = 0, step, tid, flags;
         hws_proto_take_varint(&times, &step) && hws_proto_take_varint(&threads, &tid);) {
        bool by_thread = hws_proto_take_varint(&contexts, &flags) &&
                         (flags & (IN_HARD_INTERRUPT | IN_SOFT_INTERRUPT | IN_NMI)) == 0;
        give(r, time_ns += step,
             &(hws_ftrace_event){.detail = by_thread,
                                 .kind = HWS_FTRACE_WAKING,
                                 .tid = thread_id((int64_t)tid),
                                 .running = -1});
    }
}

bool hws_read_ftrace_packet(hws_proto packet, hws_ftrace_bundle *out, hws_ftrace_visitor visit, void *arg)
{
    hws_proto bundle = hws_proto_part(packet, PACKET_BUNDLE);
    int64_t cpu = hws_proto_number(bundle, BUNDLE_CPU);
    int64_t clock = hws_proto_number(bundle, BUNDLE_CLOCK);
    if (cpu < 0 || cpu >= HWS_MAX_CPUS)
        return false;
    *out = (hws_ftrace_bundle){(int)cpu, hws_proto_number(bundle, BUNDLE_LOST) > 0,
                               hws_proto_number(packet, PACKET_PREVIOUS_DROPPED) > 0,
                               clock > 0 && clock != CLOCK_MONOTONIC_RAW_ID};
    if (out->has_other_clock)
        return true;
    reading r = {out->cpu, 0, visit, arg};
    if (clock == CLOCK_MONOTONIC_RAW_ID)
        r.offset_ns = (uint64_t)hws_proto_number(bundle, BUNDLE_BOOT_TIME) -
                      (uint64_t)hws_proto_number(bundle, BUNDLE_OWN_TIME);
    for (hws_proto_field field; hws_proto_take(&bundle, &field);)
        if (field.id == BUNDLE_EVENT) {
            read_verbose(&r, field.content);
        } else if (field.id == BUNDLE_COMPACT) {
            read_compact_switches(&r, field.content);
            read_compact_wakings(&r, field.content);
        }
    return true;
}
