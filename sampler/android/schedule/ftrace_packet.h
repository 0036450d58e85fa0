/* Reads the packets of perfetto's source linux.ftrace. Each holds a run of one CPU's events, in a verbose
 * form or, from Android 11, a compact one. */
#ifndef HWS_ANDROID_SCHEDULE_FTRACE_PACKET_H
#define HWS_ANDROID_SCHEDULE_FTRACE_PACKET_H

#include "android/protobuf.h"

typedef enum hws_ftrace_kind {
    HWS_FTRACE_SWITCH,  /* To `tid`. `detail` is the state in which the thread before is left. */
    HWS_FTRACE_WAKING,  /* `detail` is 1 if the running thread is known to have done it, and not an interrupt.
                         */
    HWS_FTRACE_NEW_TASK /* `detail` is clone()'s flags. */
} hws_ftrace_kind;

typedef struct hws_ftrace_event {
    int64_t time_ns; /* On CLOCK_BOOTTIME. */
    int64_t detail;
    hws_ftrace_kind kind;
    int cpu;
    int tid;
    int running; /* The thread that had the CPU. -1 in the compact form, which leaves it to the switches. */
    char name[16];
} hws_ftrace_event;

typedef struct hws_ftrace_bundle {
    int cpu;
    bool follows_loss;    /* The kernel's buffer overflowed before these events. */
    bool follows_drop;    /* Packets before this one, of any CPU, were lost. A trace's first says so too. */
    bool has_other_clock; /* Its times cannot be placed, and no events are given. */
} hws_ftrace_bundle;

typedef void (*hws_ftrace_visitor)(void *arg, const hws_ftrace_event *event);

/* The events come by kind, not in order of time. False for another packet. */
bool hws_read_ftrace_packet(hws_proto packet, hws_ftrace_bundle *out, hws_ftrace_visitor visit, void *arg);

#endif
