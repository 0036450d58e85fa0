/* The records that tell who had the CPUs, and what a target's threads waited for. */
#ifndef HWSCOPE_SCHEDULE_H
#define HWSCOPE_SCHEDULE_H

#include "hwscope/records.h"

/* The numbers are stored in sessions. */
typedef enum hws_wait {
    HWS_WAIT_UNWATCHED = 0, /* Not the target's thread. The record is only its time on the CPU. */
    HWS_WAIT_PREEMPTED = 1, /* It was runnable all along. */
    HWS_WAIT_WOKEN = 2,     /* It was blocked, and then runnable from its wake-up. */
    HWS_WAIT_ESTIMATED = 3, /* The same, but `runnable` is its share of the kernel's total for a few waits. */
    HWS_WAIT_BLOCKED = 4    /* It has not woken by the record's end. */
} hws_wait;

/* One turn of a thread: a wait, then `running` ns on `cpu` up to the record's end. A long turn comes in
 * several records. `runnable` is how long before running it woke. `waker` is the waking thread's id less its
 * own, or 0 for none that is known, as when an interrupt woke it. `cpu` is -1 if it did not run. */
enum {
    HWS_SWITCH_THREAD,
    HWS_SWITCH_CPU,
    HWS_SWITCH_WAIT,
    HWS_SWITCH_RUNNING,
    HWS_SWITCH_RUNNABLE,
    HWS_SWITCH_WAKER,
    HWS_SWITCH_FIELDS
};
HWS_DATA const hws_record_kind hws_switch_records;

/* A moment at which a thread of the switch records was found, or had a new name. */
enum {
    HWS_TASK_THREAD,
    HWS_TASK_PROCESS,
    HWS_TASK_IS_TARGET,
    HWS_TASK_NAME,
    HWS_TASK_PROCESS_NAME,
    HWS_TASK_FIELDS
};
HWS_DATA const hws_record_kind hws_task_records;

/* One at the start of the switch records: whether they hold other processes too, and the moments of waking.
 */
enum { HWS_REACH_ALL_CPUS, HWS_REACH_WAKE_UPS, HWS_REACH_FIELDS };
HWS_DATA const hws_record_kind hws_reach_records;

/* Where the switches of other processes cannot be seen: the ns that one used between two looks at /proc.
 * Process 0 is the CPUs' busy time that no process was seen to use, which can be negative in one record. */
enum { HWS_USAGE_PROCESS, HWS_USAGE_IS_TARGET, HWS_USAGE_NAME, HWS_USAGE_TIME, HWS_USAGE_FIELDS };
HWS_DATA const hws_record_kind hws_usage_records;

#endif
