#include "proc/target/family.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/array.h"
#include "hwscope/command.h"
#include "os/descriptors.h"
#include "os/files.h"
#include "os/zombie.h"

enum { MOST_PASSES = 4, MOST_ANCESTORS = 64, ENVIRONMENT_SIZE = 256 * 1024 };

hws_process *hws_census_find(const hws_census *census, int pid)
{
    for (size_t at = 0; at < census->count; at++)
        if (census->processes[at].pid == pid)
            return &census->processes[at];
    return NULL;
}

hws_id_list hws_census_threads(const hws_os *os, const hws_census *census)
{
    hws_id_list threads = {0};
    for (size_t at = 0; at < census->count; at++)
        if (!census->processes[at].stat.has_exited)
            hws_list_threads(os, census->processes[at].pid, &threads);
    hws_id_list_sort(&threads);
    return threads;
}

static int64_t total_ns(const hws_family *family, const hws_process *member)
{
    return member->stat.cpu_ns + (family->inherits ? member->stat.reaped_ns : 0);
}

static int64_t system_ns(const hws_family *family, const hws_process *member)
{
    return member->stat.system_ns + (family->inherits ? member->stat.reaped_system_ns : 0);
}

/* A command's launcher is told in microseconds what /proc has in ticks. */
static void refine_command(const hws_family *family, hws_process_stat *stat)
{
    hws_zombie_usage usage;
    if (family->os->sysroot != NULL || (!family->inherits && stat->reaped_faults > 0) ||
        !hws_read_zombie(family->command, &usage))
        return;
    int64_t reaped_ns = usage.user_ns + usage.system_ns - stat->cpu_ns;
    stat->reaped_ns = stat->reaped_faults > 0 && reaped_ns > 0 ? reaped_ns : 0;
    /* What microseconds leave over must not pass for the only time in user mode. */
    int64_t rest_ns = stat->cpu_ns + stat->reaped_ns - usage.user_ns;
    stat->system_ns = usage.system_ns > 0 && rest_ns > usage.system_ns ? rest_ns : usage.system_ns;
    stat->reaped_system_ns = 0;
}

static bool read_member(const hws_family *family, hws_process *member)
{
    const hws_os *os = family->os;
    int64_t exact_ns = hws_process_cpu_ns(os, member->pid);
    hws_process_stat stat;
    bool is_there = member->stat_fd >= 0 ? hws_reread_process(os, member->stat_fd, &stat)
                                         : hws_read_process(os, member->pid, &stat);
    if (!is_there || stat.started_ns != member->stat.started_ns)
        return false;
    stat.cpu_ns = exact_ns > stat.cpu_ns ? exact_ns : stat.cpu_ns;
    if (member->pid == family->command && stat.has_exited)
        refine_command(family, &stat);
    member->stat = stat;
    return true;
}

static bool is_born_to_member(const hws_family *family, const hws_process_stat *stat)
{
    return family->inherits && hws_census_find(&family->census, stat->parent) != NULL;
}

/* What it has used under its new name still counts, as far as that can be told. */
static void leave_out_past(hws_family *family, hws_process *member, const hws_candidate *process)
{
    int64_t now_ns = family->os->now(family->os, CLOCK_BOOTTIME);
    read_member(family, member);
    member->counted_from_ns = process->other_until_ns != 0 ? process->other_until_ns : now_ns;
    int64_t recent_ns = member->stat.cpu_ns - process->other_cpu_ns;
    recent_ns = recent_ns < now_ns - member->counted_from_ns ? recent_ns : now_ns - member->counted_from_ns;
    family->settled_ns -= total_ns(family, member) - recent_ns;
    family->settled_system_ns -= system_ns(family, member);
}

static hws_process *add_member(hws_family *family, const hws_candidate *process)
{
    const hws_os *os = family->os;
    hws_census *census = &family->census;
    if (census->count == HWS_MAX_PROCESSES || !HWS_GROW(census->processes, census->count)) {
        census->is_partial = true;
        return NULL;
    }
    hws_process *member = &census->processes[census->count++];
    int fd = hws_keep_descriptor(os, hws_open_file(os, "/proc/%d/stat", process->pid), HWS_CONVENIENT);
    *member = (hws_process){.pid = process->pid,
                            .is_old = process->stat.started_ns + HWS_TICK_NS <= family->old_before_ns,
                            .joined_at = census->number + 1,
                            .stat = process->stat,
                            .stat_fd = fd >= 0 ? fd : -1};
    member->counted_from_ns = process->stat.started_ns;
    if (member->is_old)
        leave_out_past(family, member, process);
    member->reaped_before_ns = member->stat.reaped_ns;
    return member;
}

hws_process *hws_family_add(hws_family *family, const hws_candidate *process)
{
    hws_process *member = hws_census_find(&family->census, process->pid);
    if (member != NULL)
        return member;
    family->census.arrivals += !is_born_to_member(family, &process->stat);
    return add_member(family, process);
}

/* The kernel gives an orphan to the first process, or to one of its ancestors that has asked for that. */
static bool is_above_command(hws_family *family, int pid)
{
    hws_id_list *above = &family->above_command;
    hws_process_stat stat = {.parent = family->command};
    if (above->count == 0 && hws_id_list_add(above, 1)) {
        while (above->count < MOST_ANCESTORS && hws_read_process(family->os, stat.parent, &stat) &&
               stat.parent > 1 && hws_id_list_add(above, stat.parent))
            continue;
        hws_id_list_sort(above);
    }
    return hws_id_list_find(above, pid) != NULL;
}

static bool is_marked(hws_family *family, const hws_candidate *process)
{
    const hws_process *command = hws_census_find(&family->census, family->command);
    if (command == NULL || process->stat.started_ns < command->stat.started_ns ||
        !is_above_command(family, process->stat.parent))
        return false;
    char mark[sizeof HWS_COMMAND_VARIABLE + 16];
    size_t size = (size_t)snprintf(mark, sizeof mark, HWS_COMMAND_VARIABLE "=%d", family->command) + 1;
    char *text = malloc(ENVIRONMENT_SIZE);
    long length = text != NULL
                      ? hws_read_text(family->os, text, ENVIRONMENT_SIZE, "/proc/%d/environ", process->pid)
                      : -1;
    bool is_found = length > 0 && memmem(text, (size_t)length + 1, mark, size) != NULL;
    free(text);
    return is_found;
}

/* Only its leader's descendants are in a session. A group may also hold the rest of its leader's pipeline,
 * but those have a parent. */
static bool is_orphan_of_member(hws_family *family, const hws_candidate *process)
{
    const hws_process_stat *stat = &process->stat;
    return hws_census_find(&family->census, stat->session) != NULL ||
           (stat->parent == 1 && hws_census_find(&family->census, stat->group) != NULL) ||
           is_marked(family, process);
}

void hws_family_adopt(hws_family *family, const hws_candidate_list *candidates)
{
    /* Whoever measures the shell that it was started from does not mean itself. */
    int own_pid = family->os->sysroot == NULL ? getpid() : 0;
    bool has_grown = family->inherits && family->census.count > 0;
    /* Where the ids have wrapped around, a child is listed before its parent. */
    for (bool is_first = true; has_grown; is_first = false) {
        has_grown = false;
        for (const hws_candidate *one = candidates->items;
             one != NULL && one < candidates->items + candidates->count; one++)
            if (one->pid != own_pid && hws_census_find(&family->census, one->pid) == NULL &&
                (is_born_to_member(family, &one->stat) || (is_first && is_orphan_of_member(family, one))))
                has_grown |= add_member(family, one) != NULL;
    }
}

static void drop_member(hws_family *family, size_t index)
{
    hws_census *census = &family->census;
    hws_process *member = &census->processes[index];
    hws_process *heir = family->inherits ? hws_census_find(census, member->stat.parent) : NULL;
    int64_t taken_over_ns = member->stat.reaped_ns - member->reaped_before_ns;
    int64_t left_ns =
        total_ns(family, member) + (member->owed_ns > taken_over_ns ? member->owed_ns - taken_over_ns : 0);
    if (heir != NULL && !heir->stat.disowns_children) {
        heir->owed_ns += left_ns;
    } else {
        family->settled_ns += left_ns;
        family->settled_system_ns += system_ns(family, member);
        census->unseen_exits += member->stat.has_exited ? 0 : member->stat.threads;
    }
    hws_close_file(family->os, &member->stat_fd);
    memmove(member, member + 1, (--census->count - index) * sizeof *member);
}

/* Parents are read before their children. So if no child has gone or is going, none is in its parent's total
 * as well as in its own, nor in neither. */
static bool read_members(hws_family *family)
{
    hws_census *census = &family->census;
    bool has_gone[HWS_MAX_PROCESSES];
    bool is_steady = true;
    size_t count = census->count;
    for (size_t at = 0; at < count; at++) {
        has_gone[at] = !read_member(family, &census->processes[at]);
        is_steady &= !has_gone[at] && !census->processes[at].stat.is_being_reaped;
    }
    for (size_t at = count; at-- > 0;)
        if (has_gone[at])
            drop_member(family, at);
    return is_steady;
}

/* A newcomer can be the parent of a member. Ids that have been reused could make a circle, hence the limit.
 */
static void put_parents_first(hws_census *census)
{
    for (size_t at = 0, swaps = 0; at < census->count && swaps < HWS_MAX_PROCESSES;) {
        hws_process child = census->processes[at];
        hws_process *parent = hws_census_find(census, child.stat.parent);
        if (parent == NULL || parent <= &census->processes[at]) {
            at++;
            continue;
        }
        census->processes[at] = *parent;
        *parent = child;
        swaps++;
    }
}

void hws_family_read(hws_family *family)
{
    hws_census *census = &family->census;
    census->number++;
    if (family->ordered_arrivals != census->arrivals)
        put_parents_first(census);
    family->ordered_arrivals = census->arrivals;
    for (int passes = 1; !read_members(family); passes++)
        if (passes == MOST_PASSES)
            return;
    census->cpu_ns = family->settled_ns;
    census->system_ns = family->settled_system_ns;
    for (size_t at = 0; at < census->count; at++) {
        hws_process *member = &census->processes[at];
        int64_t unclaimed_ns = member->owed_ns - (member->stat.reaped_ns - member->reaped_before_ns);
        /* It never waited for them after all. */
        if (unclaimed_ns > 2 * HWS_TICK_NS) {
            family->settled_ns += unclaimed_ns;
            census->cpu_ns += unclaimed_ns;
            census->unseen_exits++;
        }
        member->owed_ns = 0;
        member->reaped_before_ns = member->stat.reaped_ns;
        census->cpu_ns += total_ns(family, member);
        census->system_ns += system_ns(family, member);
    }
}

void hws_family_close(hws_family *family)
{
    for (size_t at = 0; at < family->census.count; at++)
        hws_close_file(family->os, &family->census.processes[at].stat_fd);
    free(family->census.processes);
    free(family->above_command.ids);
    family->census = (hws_census){0};
}
