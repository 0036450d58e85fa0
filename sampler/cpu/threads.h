/* A stream for each thread of the target, from when it is first seen. These have counters of their own, since
 * the total's are inherited and cannot tell threads apart. */
#ifndef HWS_CPU_THREADS_H
#define HWS_CPU_THREADS_H

#include "cpu/survey.h"
#include "proc/target/family.h"

typedef struct hws_threads {
    const hws_plan *plan;
    hws_output *output;
    struct hws_thread *first; /* Atomic. The list only grows. */
    unsigned count;
    bool is_full; /* No descriptors are left, until a thread ends. */
} hws_threads;

/* Gets ready to count a launched command's first thread from its exec. */
void hws_threads_expect_exec(hws_threads *threads, int pid);
/* Begins streams for the new threads of these processes, and ends those of threads that have gone. */
void hws_threads_follow(hws_threads *threads, const hws_census *census, const hws_interval *interval);
void hws_threads_tick(hws_threads *threads, const hws_interval *interval);
void hws_threads_free(hws_threads *threads);

#endif
