/* The threads that a tracker knows, by id, with their names. */
#ifndef HWS_PROC_SCHEDULE_THREADS_H
#define HWS_PROC_SCHEDULE_THREADS_H

#include "core/source.h"
#include "hwscope/schedule.h"

/* A wait, and the run that follows it. Times are whole microseconds from the start. */
typedef struct hws_turn {
    hws_wait wait;
    int cpu;
    int waker;
    int64_t began_ns;
    int64_t woke_ns; /* These two only once they have happened. */
    int64_t ran_ns;
    int64_t ended_ns;
} hws_turn;

typedef enum hws_thread_phase {
    HWS_UNTRACKED,
    HWS_FOUND_READY, /* Running or runnable, as /proc said. Its next event tells which. */
    HWS_WAITING,
    HWS_RUNNING
} hws_thread_phase;

typedef struct hws_tracked_thread {
    int tid;
    int pid;
    bool is_target;
    bool is_announced; /* Its task record is up to date. */
    bool has_exited;
    char name[16];
    hws_thread_phase phase;
    hws_turn turn;
    int64_t seen_ns;
    /* A wake-up can come just before the switch that it undoes. */
    int64_t early_wake_ns;

    hws_turn *held; /* Ended turns that wait for their share of the kernel's total delay. */
    size_t held_count;
    bool wants_delay;
    bool has_delay;
    int64_t explained_ns; /* The part of that total which has been put down to some turn. */
    struct hws_tracked_thread *next;
} hws_tracked_thread;

enum { HWS_THREAD_BUCKETS = 4096 };

/* Start from {os, ring}. */
typedef struct hws_thread_table {
    const hws_os *os;
    hws_record_ring *ring; /* Of task records. */
    hws_tracked_thread *buckets[HWS_THREAD_BUCKETS];
} hws_thread_table;

hws_tracked_thread *hws_thread_table_find(const hws_thread_table *table, int tid);
/* `pid` may be 0. NULL when memory runs out. */
hws_tracked_thread *hws_thread_table_add(hws_thread_table *table, int tid, int pid);
/* Visits each, and frees those for which `keeps` gives false. */
void hws_thread_table_sweep(hws_thread_table *table, bool (*keeps)(void *arg, hws_tracked_thread *thread),
                            void *arg);
/* Writes its task record, if that is due. */
void hws_thread_table_announce(hws_thread_table *table, hws_tracked_thread *thread, int64_t time_ns);

/* Whether /proc says that it is running or runnable, and where it last ran. False if it has gone. */
bool hws_read_thread_state(const hws_os *os, const hws_tracked_thread *thread, bool *is_ready, int *cpu);
/* How long a thread has waited for a CPU in all, or HWS_NOT_MEASURED. */
int64_t hws_read_run_delay(const hws_os *os, int pid, int tid);
/* The kernel keeps 15 bytes of a name, and on Android the last 15. This gives a longer one from the command
 * line. */
void hws_read_process_name(const hws_os *os, int pid, char *name, size_t size);

#endif
