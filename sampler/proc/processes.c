#include "proc/processes.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/lines.h"
#include "os/files.h"

enum { STAT_SIZE = 1024, MOST_PROBES = 2048 };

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

int64_t hws_process_cpu_ns(const hws_os *os, int pid)
{
    /* The clock that clock_getcpuclockid() gives. */
    return os->sysroot == NULL ? os->now(os, -8 * pid - 6) : -ENOSYS;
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

void hws_visit_threads(const hws_os *os, int pid, hws_pid_visitor visit, void *arg)
{
    char folder[32];
    snprintf(folder, sizeof folder, "/proc/%d/task", pid);
    hws_visit_pids(os, folder, visit, arg);
}

int hws_living_thread(const hws_os *os, int pid, const hws_process_stat *stat)
{
    hws_id_list threads = {0};
    if (stat->first_thread_has_exited && !stat->has_exited)
        hws_list_threads(os, pid, &threads);
    int living = pid;
    for (size_t at = 0; living == pid && at < threads.count; at++)
        living = threads.ids[at];
    free(threads.ids);
    return living;
}

int hws_process_of_thread(const hws_os *os, int tid)
{
    char text[STAT_SIZE];
    hws_read_text(os, text, sizeof text, "/proc/%d/status", tid);
    const char *value = hws_find_value(text, "Tgid");
    int64_t pid;
    return hws_take_number(&value, &pid) ? (int)(pid & INT32_MAX) : 0;
}

bool hws_id_list_add(hws_id_list *list, int id)
{
    if (!HWS_GROW(list->ids, list->count))
        return false;
    list->ids[list->count++] = id;
    return true;
}

static void add_id(void *list, int id)
{
    hws_id_list_add(list, id);
}

void hws_list_threads(const hws_os *os, int pid, hws_id_list *list)
{
    hws_visit_threads(os, pid, add_id, list);
}

static int compare_ids(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

void hws_id_list_sort(hws_id_list *list)
{
    if (list->count > 0)
        qsort(list->ids, list->count, sizeof *list->ids, compare_ids);
}

const int *hws_id_list_find(const hws_id_list *list, int id)
{
    return list->count > 0 ? bsearch(&id, list->ids, list->count, sizeof id, compare_ids) : NULL;
}

void hws_add_candidate(void *list, int pid)
{
    hws_candidate_list *to = list;
    hws_candidate one = {.pid = pid};
    if (hws_read_process(to->os, pid, &one.stat) && !one.stat.is_thread && !one.stat.is_kernel &&
        HWS_GROW(to->items, to->count))
        to->items[to->count++] = one;
}

hws_id_list hws_list_all_threads(const hws_os *os)
{
    hws_candidate_list processes = {.os = os};
    hws_id_list threads = {0};
    hws_visit_pids(os, "/proc", hws_add_candidate, &processes);
    for (size_t at = 0; at < processes.count; at++)
        hws_list_threads(os, processes.items[at].pid, &threads);
    free(processes.items);
    return threads;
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
    if (newest < after || newest - after > MOST_PROBES) {
        os->list_directory(os, "/proc", visit_entry, &(pid_listing){visit, arg, after, newest});
        return;
    }
    /* Most ids are gone by now, which the clock tells far sooner than /proc. */
    while (after++ < newest)
        if (hws_process_cpu_ns(os, after) != -EINVAL)
            visit(arg, after);
}
