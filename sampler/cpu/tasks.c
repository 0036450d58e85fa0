#include "cpu/tasks.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "os/files.h"

enum { MAX_GENERATIONS = 32 };

static bool add_if_number(void *arg, const char *name)
{
    hws_thread_list *list = arg;
    int id = (int)strtol(name, NULL, 10);
    if (id > 0 && HWS_GROW(list->tids, list->count))
        list->tids[list->count++] = id;
    return true;
}

static void add_threads(const hws_os *os, int pid, unsigned generations, hws_thread_list *list)
{
    char folder[32];
    snprintf(folder, sizeof folder, "/proc/%d/task", pid);
    size_t first = list->count;
    os->list_directory(os, folder, add_if_number, list);
    for (size_t at = first, end = list->count; generations > 0 && at < end; at++) {
        char *children = hws_read_whole_file(os, "%s/%d/children", folder, list->tids[at]);
        char *rest = children;
        for (long child; rest != NULL && (child = strtol(rest, &rest, 10)) > 0;)
            add_threads(os, (int)child, generations - 1, list);
        free(children);
    }
}

static int compare_ids(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

hws_thread_list hws_list_threads(const hws_os *os, int pid, bool descend)
{
    hws_thread_list list = {0};
    add_threads(os, pid, descend ? MAX_GENERATIONS : 0, &list);
    if (list.count > 0)
        qsort(list.tids, list.count, sizeof *list.tids, compare_ids);
    return list;
}

const int *hws_thread_list_find(const hws_thread_list *list, int tid)
{
    return list->count > 0 ? bsearch(&tid, list->tids, list->count, sizeof tid, compare_ids) : NULL;
}

/* With one lane for each kind of core, a thread's time on each kind is known only while those lanes are all
 * there is. And where sysfs is closed, only naming a CPU reaches that CPU's PMU. */
bool hws_threads_need_each_cpu(const hws_plan *plan)
{
    const hws_cores *cores = &plan->access.cores;
    size_t groups = hws_plan_groups_by(plan, HWS_BY_CORE);
    if (groups > 0 && cores->pmus[0].name[0] == '\0')
        return cores->topology.cluster_count > 1;
    for (size_t at = 0; at < plan->group_count; at++)
        if (plan->groups[at].first->by == HWS_BY_CORE && plan->groups[at].pmus != hws_all_pmus(cores))
            return true;
    return groups > 1 && cores->pmu_count > 1;
}

/* Threads may end meanwhile. Gives -ESRCH if none is left. */
static int open_threads(hws_meter *meter, const hws_thread_list *threads, bool skips_denied)
{
    int outcome = -ESRCH;
    for (size_t at = 0; at < threads->count; at++) {
        int result =
            hws_meter_open(meter, (hws_place){.pid = threads->tids[at], .cpu = -1, .inherits = true});
        bool is_denied = result == -EACCES || result == -EPERM;
        if (result == 0)
            outcome = 0;
        else if (result != -ESRCH && !(is_denied && skips_denied))
            return result;
    }
    return outcome;
}

static bool has_new_threads(const hws_os *os, int pid, const hws_thread_list *known)
{
    hws_thread_list now = hws_list_threads(os, pid, false);
    bool any_new = false;
    for (size_t at = 0; at < now.count; at++)
        any_new |= hws_thread_list_find(known, now.tids[at]) == NULL;
    free(now.tids);
    return any_new;
}

/* A thread born meanwhile has inherited counters or not, and nothing tells which: so begin again. */
hws_status hws_open_process(hws_meter *meter, int pid, hws_error *error)
{
    int result = 0;
    bool is_unsure = true;
    for (int tries = 0; result == 0 && is_unsure && tries < 4; tries++) {
        hws_meter_discard(meter);
        hws_thread_list threads = hws_list_threads(meter->os, pid, false);
        result = open_threads(meter, &threads, false);
        is_unsure = has_new_threads(meter->os, pid, &threads);
        free(threads.tids);
    }
    if (result == 0)
        return HWS_OK;
    hws_meter_discard(meter);
    return hws_access_explain(meter->os, result, pid, error);
}

hws_status hws_open_own_processes(hws_meter *meter, hws_error *error)
{
    const hws_os *os = meter->os;
    hws_thread_list processes = {0};
    hws_thread_list threads = {0};
    os->list_directory(os, "/proc", add_if_number, &processes);
    /* All are listed before any is opened, or a new child could be counted twice. */
    for (size_t at = 0; at < processes.count; at++)
        add_threads(os, processes.tids[at], 0, &threads);
    int result = open_threads(meter, &threads, true);
    free(processes.tids);
    free(threads.tids);
    return result == 0 ? HWS_OK : hws_access_explain(os, result == -ESRCH ? -EACCES : result, -1, error);
}
