/* Who had the CPUs in a stored session, and what the target's threads waited for. A failure sticks to the
 * reader. */
#ifndef SESSION_SCHEDULE_H
#define SESSION_SCHEDULE_H

#include "session/reader.h"
#include "storage/keyed_table.h"

typedef enum thread_state { THREAD_RUNNING, THREAD_RUNNABLE, THREAD_BLOCKED, THREAD_STATES } thread_state;

typedef struct schedule_thread {
    int32_t tid;
    int32_t pid;
    bool is_target;
    char name[64]; /* The last that each had. Empty if it is not known. */
    char process_name[64];
} schedule_thread;

typedef struct schedule {
    reader *source;
    bool has_switches;
    bool sees_all_cpus; /* Other processes' threads have running intervals too. */
    bool sees_wake_ups;
    keyed_table threads; /* Of schedule_thread, by tid. */
} schedule;

schedule schedule_open(reader *source);
void schedule_close(schedule *self);
/* NULL if the session does not know it. */
const schedule_thread *schedule_find_thread(const schedule *self, int32_t tid);

/* Where a target's thread has none, it did not exist or its switches were lost. One longer than 2 s comes in
 * pieces. */
typedef struct thread_interval {
    time_range time;
    int32_t tid;
    thread_state state;
    int32_t cpu;   /* Where it ran, or went on to run after this wait. -1 if that is not known. */
    int32_t waker; /* The thread that ended a blocked interval. 0 for an interrupt, or where wake-ups are not
                      seen. */
    bool is_target;
    /* The wake-up was not seen, so the border between blocked and runnable is the wait's share of the
     * kernel's total for about 25 ms. The two together are exact. */
    bool is_estimated;
} thread_interval;

/* Those that lie at least partly in the range, whole. Each thread's come in order. False stops the visit. */
typedef bool (*interval_visitor)(void *arg, const thread_interval *interval);
void schedule_intervals(const schedule *self, time_range range, interval_visitor visit, void *arg);

/* Some of a thread's time, all within the range. */
typedef struct thread_share {
    time_range time;
    int32_t tid;
    int32_t cpu;
    bool is_target;
    bool is_estimated;
    int64_t ns[THREAD_STATES];
} thread_share;

/* Shares, in no order, that add up to the range exactly, at a cost that hardly grows with it. One that holds
 * several intervals spans about `resolution_ns` at most. */
typedef void (*share_visitor)(void *arg, const thread_share *share);
void schedule_shares(const schedule *self, time_range range, int64_t resolution_ns, share_visitor visit,
                     void *arg);

typedef struct thread_total {
    schedule_thread thread;
    int64_t ns[THREAD_STATES];
    bool is_estimated;
} thread_total;

/* The target's threads that lived in the range, the most running time first. Free them. */
thread_total *schedule_thread_totals(const schedule *self, time_range range, size_t *count);

typedef struct process_total {
    int32_t pid; /* 0 for busy time that no process was seen to use: interrupts, and those that lived only
                    briefly. */
    char name[64];
    bool is_target;
    int64_t cpu_ns;
} process_total;

/* Every process that ran, the most time first. Free them. Exact if `sees_all_cpus`. Otherwise they come from
 * /proc, every 100 ms beside switches and else every 2 s, and a look that the range cuts is shared out. */
process_total *schedule_process_totals(const schedule *self, time_range range, size_t *count);

#endif
