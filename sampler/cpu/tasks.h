/* Counting on threads. Counters are inherited, so a total has new threads and children from their birth. */
#ifndef HWS_CPU_TASKS_H
#define HWS_CPU_TASKS_H

#include "cpu/meter.h"

typedef struct hws_thread_list {
    int *tids; /* Ascending. Free it with free(). */
    size_t count;
} hws_thread_list;

/* The threads of a process, and with `descend` those of its descendants too. */
hws_thread_list hws_list_threads(const hws_os *os, int pid, bool descend);
const int *hws_thread_list_find(const hws_thread_list *list, int tid);

/* Whether a thread needs a site on each CPU for its counts to be scaled rightly. */
bool hws_threads_need_each_cpu(const hws_plan *plan);

hws_status hws_open_process(hws_meter *meter, int pid, hws_error *error);
/* Every process that this user may count. */
hws_status hws_open_own_processes(hws_meter *meter, hws_error *error);

#endif
