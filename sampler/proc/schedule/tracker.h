/* Turns a scheduler's events, from perf or from a trace, into switch and task records. Times are on
 * CLOCK_BOOTTIME. */
#ifndef HWS_PROC_SCHEDULE_TRACKER_H
#define HWS_PROC_SCHEDULE_TRACKER_H

#include "hwscope/schedule.h"
#include "proc/target/set.h"

typedef enum hws_sched_event_kind {
    HWS_SCHED_IN,        /* The thread gets `cpu`. */
    HWS_SCHED_PREEMPTED, /* It loses `cpu`, and stays runnable. */
    HWS_SCHED_BLOCKS,    /* It gives `cpu` up. */
    HWS_SCHED_WAKES,     /* By the thread `other`, or 0. */
    HWS_SCHED_BORN,      /* To the thread `other`. */
    HWS_SCHED_EXITS,
    HWS_SCHED_NAMED,
    HWS_SCHED_DELAY /* From hws_tracker_read_delays(). */
} hws_sched_event_kind;

typedef struct hws_sched_event {
    int64_t time_ns;
    hws_sched_event_kind kind;
    int cpu;
    int tid; /* 0 is the idle task. -1, when leaving a CPU, is whoever had it. */
    int pid; /* 0 if it is not known. */
    int64_t other;
    char name[16]; /* May be empty but for HWS_SCHED_NAMED. */
} hws_sched_event;

typedef struct hws_tracker hws_tracker;

typedef struct hws_tracker_plan {
    const hws_request *request;
    hws_output *output;
    const hws_census *census; /* The source's own, which it keeps up to date. Empty if there is no target. */
    bool sees_all_cpus;
    bool sees_wake_ups;
} hws_tracker_plan;

/* Close it whether or not this succeeds. */
hws_status hws_tracker_open(const hws_tracker_plan *plan, hws_tracker **out, hws_error *error);
void hws_tracker_close(hws_tracker *self); /* Accepts NULL. */

void hws_tracker_start(hws_tracker *self, int64_t start_ns);
/* In order of time. */
void hws_tracker_take(hws_tracker *self, const hws_sched_event *event);
/* Events between these times are missing. Threads have no state there, and the caller passes none of that
 * time. */
void hws_tracker_skip(hws_tracker *self, int64_t from_ns, int64_t to_ns);
/* After each batch, when all events up to this time have been taken. The last ends every record. */
void hws_tracker_settle(hws_tracker *self, int64_t until_ns, bool is_last);

/* Without wake-ups: reads how long the threads that have slept have waited for a CPU in all. Each reading is
 * an event, to be taken in its turn among the others. */
void hws_tracker_read_delays(hws_tracker *self, void (*add)(void *arg, const hws_sched_event *event),
                             void *arg);

#endif
