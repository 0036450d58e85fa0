/* The threads that stacks are taken of: their names, and the wait that each is in.
 *
 * A stack is taken at every switch out for which the kernel's buffer has room, which bounds the cost. It is
 * kept until the switch in. A long wait's is unwound; a run of short waits is sampled, and one stack stands
 * for those since the last.
 *
 * Where the kernel gives none, a thread's is peeked at, and counts if the switch records later show one
 * wait around that look. */
#ifndef HWS_STACKS_THREADS_H
#define HWS_STACKS_THREADS_H

#include "perf/stack_queue.h"
#include "perf/tap.h"

#define HWS_SHORT_WAIT_NS INT64_C(2000000)

enum { HWS_THREAD_BUCKETS = 512 };

/* Start from {os, queue, names, peeks}. */
typedef struct hws_stack_threads {
    const hws_os *os;
    hws_stack_queue *queue;
    hws_record_ring *names;
    bool peeks; /* No sample precedes a switch out. */
    size_t count;
    size_t kept_bytes;
    struct hws_stack_thread *buckets[HWS_THREAD_BUCKETS];
} hws_stack_threads;

/* Makes sure that the session has the name of a thread that has a stack. */
void hws_thread_sampled(hws_stack_threads *threads, int pid, int tid, int64_t time_ns);
/* The same for a stack at a page fault. Gives the time since its last such. */
int64_t hws_thread_faulted(hws_stack_threads *threads, const hws_stack_sample *sample);
void hws_thread_born(hws_stack_threads *threads, int pid, int tid, int parent_tid);
void hws_thread_renamed(hws_stack_threads *threads, const hws_tapped_record *record, int tid,
                        const char *name);
void hws_thread_ended(hws_stack_threads *threads, int tid, int64_t time_ns);

/* The sample that precedes a switch out. */
void hws_thread_leaves(hws_stack_threads *threads, const hws_stack_sample *sample);
void hws_thread_switched(hws_stack_threads *threads, const hws_tapped_record *record);
/* Takes the stacks of a few threads that are blocked now and have none, each at most once in a wait. Gives
 * whether one is in a run of short waits, which wants another look after HWS_SHORT_WAIT_NS. */
bool hws_threads_peek(hws_stack_threads *threads, int64_t time_ns);
/* Passes on the brief waits that have gathered, and at the end the waits that are still open. */
void hws_threads_flush_waits(hws_stack_threads *threads, int64_t time_ns, bool is_last);
/* For when switches may have been lost. */
void hws_threads_forget_waits(hws_stack_threads *threads);
void hws_stack_threads_close(hws_stack_threads *threads);

#endif
