/* Watches the few processes that are likeliest to take another name long after their birth: shells, which may
 * exec, and forks that have not, such as Android's spare app processes. */
#ifndef HWS_PROC_TARGET_LOOKOUT_H
#define HWS_PROC_TARGET_LOOKOUT_H

#include "proc/processes.h"

enum { HWS_MAX_WATCHED = 16 };

/* Start from {os, looked_ns}. */
typedef struct hws_lookout {
    const hws_os *os;
    int64_t looked_ns;
    size_t count;
    struct hws_watched {
        int pid;
        int comm_fd;
        int64_t started_ns;
        int64_t cpu_ns;
        char name[32];
    } watched[HWS_MAX_WATCHED];
} hws_lookout;

/* Watches it if it is such a process, and one of the youngest. */
void hws_lookout_consider(hws_lookout *lookout, const hws_candidate *process);
/* Adds to the list those whose name has changed since the call before, and watches them no longer. */
void hws_lookout_list_renamed(hws_lookout *lookout, int64_t now_ns, hws_candidate_list *list);
void hws_lookout_close(hws_lookout *lookout);

#endif
