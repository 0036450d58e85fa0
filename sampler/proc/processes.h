/* Finding processes in /proc. */
#ifndef HWS_PROC_PROCESSES_H
#define HWS_PROC_PROCESSES_H

#include "hwscope/os.h"
#include "proc/text.h"

/* False if the process is gone. */
bool hws_read_process(const hws_os *os, int pid, hws_process_stat *stat);
/* The same from its open stat file, which never comes to mean another process. */
bool hws_reread_process(const hws_os *os, int fd, hws_process_stat *stat);

typedef void (*hws_pid_visitor)(void *arg, int pid);

/* Visits the numbered entries of a folder: the processes in /proc, or the threads in /proc/PID/task. */
void hws_visit_pids(const hws_os *os, const char *folder, hws_pid_visitor visit, void *arg);

/* The last id that the kernel gave out, from the open /proc/loadavg. 0 if that cannot be read. */
int hws_newest_pid(const hws_os *os, int loadavg_fd);
/* Visits at least the ids given out after one answer of hws_newest_pid() and up to a later one, which is much
 * cheaper than listing /proc. They may be threads', or already gone. */
void hws_visit_new_pids(const hws_os *os, int after, int newest, hws_pid_visitor visit, void *arg);

#endif
