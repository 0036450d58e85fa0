/* Finding processes in /proc. */
#ifndef HWS_PROC_PROCESSES_H
#define HWS_PROC_PROCESSES_H

#include "hwscope/os.h"
#include "proc/text.h"

/* False if the process is gone. */
bool hws_read_process(const hws_os *os, int pid, hws_process_stat *stat);
/* The same from its open stat file, which never comes to mean another process. */
bool hws_reread_process(const hws_os *os, int fd, hws_process_stat *stat);
/* Its CPU clock, which any user may read, and which counts in ns where /proc counts in ticks. -EINVAL for a
 * thread or a process that is gone, and -ENOSYS where /proc is another device's dump. */
int64_t hws_process_cpu_ns(const hws_os *os, int pid);

typedef void (*hws_pid_visitor)(void *arg, int pid);

/* Visits the numbered entries of a folder: the processes in /proc, or the threads in /proc/PID/task. */
void hws_visit_pids(const hws_os *os, const char *folder, hws_pid_visitor visit, void *arg);
void hws_visit_threads(const hws_os *os, int pid, hws_pid_visitor visit, void *arg);

/* The id whose files in /proc show the process's arguments and memory: its own, unless its first thread has
 * exited. */
int hws_living_thread(const hws_os *os, int pid, const hws_process_stat *stat);
/* 0 if it is gone. */
int hws_process_of_thread(const hws_os *os, int tid);

/* Free `ids` with free(). */
typedef struct hws_id_list {
    int *ids;
    size_t count;
} hws_id_list;

bool hws_id_list_add(hws_id_list *list, int id);
/* Adds a process's threads. */
void hws_list_threads(const hws_os *os, int pid, hws_id_list *list);
/* Of every process but the kernel's own. */
hws_id_list hws_list_all_threads(const hws_os *os);
void hws_id_list_sort(hws_id_list *list);
/* In a sorted list. NULL if it is not there. */
const int *hws_id_list_find(const hws_id_list *list, int id);

typedef struct hws_candidate {
    int pid;
    hws_process_stat stat;
    /* Where it is known to have been another program: until when at least, and its CPU time by then at least.
     */
    int64_t other_until_ns;
    int64_t other_cpu_ns;
} hws_candidate;

/* Start from {os}, and free `items` with free(). */
typedef struct hws_candidate_list {
    const hws_os *os;
    hws_candidate *items;
    size_t count;
} hws_candidate_list;

/* An hws_pid_visitor for such a list. It passes over threads and the kernel's own processes. */
void hws_add_candidate(void *list, int pid);

/* The last id that the kernel gave out, from the open /proc/loadavg. 0 if that cannot be read. */
int hws_newest_pid(const hws_os *os, int loadavg_fd);
/* Visits at least the ids given out after one answer of hws_newest_pid() and up to a later one, which is much
 * cheaper than listing /proc. Most that are threads' or already gone are left out. */
void hws_visit_new_pids(const hws_os *os, int after, int newest, hws_pid_visitor visit, void *arg);

#endif
