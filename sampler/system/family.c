#include "system/family.h"

#include <stdlib.h>
#include <string.h>

#include "core/array.h"

enum { MAX_MEMBERS = 256 };

static bool has_children(const hws_family *family)
{
    return family->panel->request->target.kind == HWS_TARGET_COMMAND;
}

bool hws_family_open(hws_family *family, hws_panel *panel)
{
    *family = (hws_family){.panel = panel};
    hws_target_kind kind = panel->request->target.kind;
    if (has_children(family)) {
        family->loadavg_fd = hws_panel_open_file(panel, "/proc", "loadavg");
        family->newest_pid = panel->request->target.pid;
    }
    return kind == HWS_TARGET_PROCESS || kind == HWS_TARGET_COMMAND || kind == HWS_TARGET_APP;
}

static bool is_member(const hws_family *family, int pid)
{
    for (size_t at = 0; at < family->count; at++)
        if (family->members[at].pid == pid)
            return true;
    return false;
}

static void add_member(hws_family *family, int pid)
{
    if (family->count == MAX_MEMBERS) {
        hws_add_note(family->panel->output, "Only 256 of the command's processes are watched at a time",
                     NULL);
        return;
    }
    const hws_os *os = family->panel->request->os;
    if (family->count == HWS_MANY_FILES)
        os->raise_descriptor_limit(os);
    int fd = HWS_GROW(family->members, family->count) ? hws_open_file(os, "/proc/%d/stat", pid) : -1;
    if (fd >= 0)
        family->members[family->count++] = (hws_member){.pid = pid, .stat_fd = fd};
}

static void adopt(void *arg, int pid)
{
    hws_family *family = arg;
    hws_process_stat stat;
    if (hws_read_process(family->panel->request->os, pid, &stat) && !stat.is_thread &&
        is_member(family, stat.parent) && !is_member(family, pid))
        add_member(family, pid);
}

/* Any user may read another process's CPU clock, which counts in ns where /proc counts in ticks. */
static bool read_member(const hws_os *os, hws_member *member)
{
    hws_process_stat stat;
    if (!hws_reread_process(os, member->stat_fd, &stat))
        return false;
    int cpu_clock = -8 * member->pid - 6; /* What clock_getcpuclockid() gives. */
    int64_t exact_ns = os->sysroot == NULL ? os->now(os, cpu_clock) : -1;
    stat.cpu_ns = exact_ns >= 0 ? exact_ns : stat.cpu_ns;
    member->stat = stat;
    return true;
}

bool hws_family_refresh(hws_family *family)
{
    const hws_os *os = family->panel->request->os;
    int root = hws_target_pid(family->panel->output);
    bool is_new = root != family->root;
    if (is_new) {
        hws_family_close(family);
        if ((family->root = root) != 0)
            add_member(family, root);
    }
    if (has_children(family)) {
        int newest = hws_newest_pid(os, family->loadavg_fd);
        hws_visit_new_pids(os, family->newest_pid, newest, adopt, family);
        family->newest_pid = newest;
    }
    /* Parents are read first, so a child that is reaped meanwhile is missed for one reading and never counted
     * twice. */
    for (size_t at = 0; at < family->count;) {
        hws_member *member = &family->members[at];
        if (read_member(os, member)) {
            at++;
            continue;
        }
        if (!member->has_heir)
            family->departed_ns += member->stat.cpu_ns + member->stat.reaped_ns;
        hws_close_file(os, &member->stat_fd);
        memmove(member, member + 1, (--family->count - at) * sizeof *member);
    }
    for (size_t at = 0; at < family->count; at++)
        family->members[at].has_heir = is_member(family, family->members[at].stat.parent);
    return is_new;
}

int64_t hws_family_cpu_ns(const hws_family *family)
{
    int64_t total = has_children(family) ? family->departed_ns : 0;
    for (size_t at = 0; at < family->count; at++)
        total +=
            family->members[at].stat.cpu_ns + (has_children(family) ? family->members[at].stat.reaped_ns : 0);
    return total;
}

void hws_family_close(hws_family *family)
{
    for (size_t at = 0; at < family->count; at++)
        hws_close_file(family->panel->request->os, &family->members[at].stat_fd);
    free(family->members);
    family->members = NULL;
    family->count = 0;
}

bool hws_member_predates(const hws_member *member, const hws_interval *interval)
{
    return interval->end_ns == interval->start_ns ||
           member->stat.started_ns + HWS_TICK_NS < interval->start_ns;
}
