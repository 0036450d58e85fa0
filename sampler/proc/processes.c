#include "proc/processes.h"

#include <string.h>

#include "core/lines.h"
#include "os/files.h"

enum { STAT_SIZE = 1024, MOST_PROBES = 256 };

bool hws_read_process(const hws_os *os, int pid, hws_process_stat *stat)
{
    char text[STAT_SIZE];
    hws_read_text(os, text, sizeof text, "/proc/%d/stat", pid);
    return hws_parse_process_stat(text, stat);
}

bool hws_reread_process(const hws_os *os, int fd, hws_process_stat *stat)
{
    char text[STAT_SIZE];
    hws_reread_text(os, fd, text, sizeof text);
    return hws_parse_process_stat(text, stat);
}

typedef struct {
    hws_pid_visitor visit;
    void *arg;
    int after; /* Where the ids have wrapped around, this is above `newest`. */
    int newest;
} pid_listing;

static bool visit_entry(void *arg, const char *name)
{
    const pid_listing *l = arg;
    int64_t pid;
    if (hws_take_number(&name, &pid) &&
        (l->after < l->newest ? pid > l->after && pid <= l->newest : pid > l->after || pid <= l->newest))
        l->visit(l->arg, (int)(pid & INT32_MAX));
    return true;
}

void hws_visit_pids(const hws_os *os, const char *folder, hws_pid_visitor visit, void *arg)
{
    os->list_directory(os, folder, visit_entry, &(pid_listing){visit, arg, 0, INT32_MAX});
}

int hws_newest_pid(const hws_os *os, int loadavg_fd)
{
    char text[128];
    hws_reread_text(os, loadavg_fd, text, sizeof text);
    const char *last_field = strrchr(text, ' ');
    int64_t pid;
    return hws_take_number(&last_field, &pid) ? (int)(pid & INT32_MAX) : 0;
}

void hws_visit_new_pids(const hws_os *os, int after, int newest, hws_pid_visitor visit, void *arg)
{
    if (newest == 0 || newest < after || newest - after > MOST_PROBES)
        os->list_directory(os, "/proc", visit_entry, &(pid_listing){visit, arg, after, newest});
    else
        while (after < newest)
            visit(arg, ++after);
}
