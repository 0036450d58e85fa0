#include "proc/target/lookout.h"

#include <string.h>

#include "os/descriptors.h"
#include "os/files.h"

static bool may_be_renamed(const hws_process_stat *stat)
{
    size_t length = strlen(stat->name);
    return stat->is_unexecuted_fork || (length >= 2 && strcmp(stat->name + length - 2, "sh") == 0);
}

static void forget(hws_lookout *lookout, size_t at)
{
    hws_close_file(lookout->os, &lookout->watched[at].comm_fd);
    lookout->watched[at] = lookout->watched[--lookout->count];
}

void hws_lookout_consider(hws_lookout *lookout, const hws_candidate *process)
{
    const hws_os *os = lookout->os;
    if (!may_be_renamed(&process->stat))
        return;
    size_t oldest = 0;
    for (size_t at = 0; at < lookout->count; at++) {
        if (lookout->watched[at].pid == process->pid)
            return;
        oldest = lookout->watched[at].started_ns < lookout->watched[oldest].started_ns ? at : oldest;
    }
    if (lookout->count == HWS_MAX_WATCHED) {
        if (process->stat.started_ns <= lookout->watched[oldest].started_ns)
            return;
        forget(lookout, oldest);
    }
    struct hws_watched *one = &lookout->watched[lookout->count];
    one->pid = process->pid;
    one->comm_fd = hws_keep_descriptor(os, hws_open_file(os, "/proc/%d/comm", process->pid), HWS_CONVENIENT);
    one->started_ns = process->stat.started_ns;
    one->cpu_ns = process->stat.cpu_ns;
    memcpy(one->name, process->stat.name, sizeof one->name);
    lookout->count += one->comm_fd >= 0;
}

void hws_lookout_list_renamed(hws_lookout *lookout, int64_t now_ns, hws_candidate_list *list)
{
    for (size_t at = lookout->count; at-- > 0;) {
        const struct hws_watched *one = &lookout->watched[at];
        char name[sizeof one->name];
        bool is_there = hws_reread_text(lookout->os, one->comm_fd, name, sizeof name) >= 0;
        if (is_there && strcmp(name, one->name) == 0)
            continue;
        size_t added = list->count;
        if (is_there)
            hws_add_candidate(list, one->pid);
        if (list->count > added) {
            list->items[added].other_until_ns = lookout->looked_ns;
            list->items[added].other_cpu_ns = one->cpu_ns;
        }
        forget(lookout, at);
    }
    lookout->looked_ns = now_ns;
}

void hws_lookout_close(hws_lookout *lookout)
{
    while (lookout->count > 0)
        forget(lookout, 0);
}
