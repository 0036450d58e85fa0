#include "cpu/plan.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "cpu/topdown.h"
#include "os/files.h"
#include "perf/descriptors.h"

enum { UNPLACED = -1, LEFT_OUT = -2 };

typedef struct {
    hws_plan *plan;
    int *group_of; /* For each event. */
    bool out_of_memory;
} planner;

static bool share_a_pmu(const hws_perf_event *a, const hws_perf_event *b)
{
    return a->by == b->by && (a->by == HWS_BY_KERNEL || a->by == HWS_BY_CORE || a->type == b->type);
}

/* Opening proves little: the kernel's check leaves out a disabled leader, and the counters that a watchdog or
 * a vendor's governor holds. A pinned group that does not fit, though, reads as the end of the file. */
static bool runs_on(const hws_plan *plan, const hws_group *group, unsigned pmu)
{
    const hws_access *access = &plan->access;
    const hws_os *os = access->cores.os;
    int cpu = hws_access_is_cpu_wide(access) ? access->cores.pmus[pmu].online_cpu : -1;
    if (group->first->by == HWS_BY_UNCORE)
        cpu = hws_uncore_first_cpu(group->first);
    int fds[HWS_MAX_GROUP];
    unsigned count = 0;
    bool runs = true;
    for (unsigned at = 0; runs && at < group->count; at++) {
        const hws_perf_event *event = &plan->events[group->members[at]];
        if (event->by == HWS_BY_CORE && (event->pmus >> pmu & 1) == 0)
            continue;
        struct perf_event_attr attributes =
            hws_event_attributes(&access->cores, event, pmu, access->user_only);
        attributes.pinned = count == 0;
        fds[count] = hws_perf_open(os, attributes, cpu < 0 ? 0 : -1, cpu, count == 0 ? -1 : fds[0], 0);
        runs = fds[count++] >= 0;
    }
    uint64_t reading[3 + HWS_MAX_GROUP];
    runs = runs && (count == 0 || hws_perf_read(os, fds[0], reading, sizeof reading));
    while (count > 0)
        hws_close_file(os, &fds[--count]);
    return runs;
}

static bool runs(const hws_plan *plan, const hws_group *group)
{
    hws_counted_by by = group->first->by;
    if (group->count == 1 || by == HWS_BY_KERNEL || by == HWS_BY_FREE_COUNTER)
        return true;
    for (unsigned pmu = 0; pmu < (by == HWS_BY_CORE ? plan->access.cores.pmu_count : 1); pmu++)
        if (!runs_on(plan, group, pmu))
            return false;
    return true;
}

/* Puts all of a bundle's unplaced events of `like`'s PMU into one group, or none of them. An index of
 * group_count stands for a new group. */
static bool try_placing(planner *p, const hws_bundle *bundle, const hws_perf_event *like, size_t index)
{
    hws_plan *plan = p->plan;
    hws_group group = index < plan->group_count ? plan->groups[index] : (hws_group){.first = like};
    for (size_t at = 0; at < bundle->count; at++) {
        size_t event = bundle->counters[at];
        if (p->group_of[event] != UNPLACED || !share_a_pmu(&plan->events[event], like))
            continue;
        if (group.count == HWS_MAX_GROUP)
            return false;
        group.members[group.count++] = (uint16_t)event;
        group.pmus |= plan->events[event].pmus;
    }
    if (!runs(plan, &group))
        return false;
    if (index == plan->group_count && !HWS_GROW(plan->groups, plan->group_count)) {
        p->out_of_memory = true;
        return false;
    }
    plan->group_count += index == plan->group_count;
    plan->groups[index] = group;
    for (unsigned at = 0; at < group.count; at++)
        p->group_of[group.members[at]] = (int)index;
    return true;
}

/* Beside a partner that has its place already, else in that PMU's newest group, else in a new one. */
static bool place_together(planner *p, const hws_bundle *bundle, const hws_perf_event *like)
{
    const hws_plan *plan = p->plan;
    int beside = -1;
    for (size_t at = 0; beside < 0 && at < bundle->count; at++)
        if (share_a_pmu(&plan->events[bundle->counters[at]], like))
            beside = p->group_of[bundle->counters[at]];
    int newest = (int)plan->group_count - 1;
    while (newest >= 0 && !share_a_pmu(plan->groups[newest].first, like))
        newest--;
    return (beside >= 0 && try_placing(p, bundle, like, (size_t)beside)) ||
           (newest >= 0 && newest != beside && try_placing(p, bundle, like, (size_t)newest)) ||
           try_placing(p, bundle, like, plan->group_count);
}

static void place(planner *p, const hws_bundle *bundle)
{
    for (size_t at = 0; at < bundle->count; at++) {
        size_t event = bundle->counters[at];
        if (p->group_of[event] == UNPLACED && !place_together(p, bundle, &p->plan->events[event]))
            place_together(p, &(hws_bundle){&event, 1}, &p->plan->events[event]);
    }
}

/* The largest go first, and the next join the group of an input that they share while it has room. So the
 * four parts of top-down, which add up only when counted as one, fill a group before anything else can. */
static void place_bundles(planner *p, const hws_request *request)
{
    for (size_t size = HWS_MAX_GROUP; size > 1; size--)
        for (size_t at = 0; at < request->bundle_count; at++)
            if (request->bundles[at].count == size)
                place(p, &request->bundles[at]);
}

static void note_caveats(const hws_cores *cores, const hws_perf_event *event, hws_output *output)
{
    const char *caveat = NULL;
    if (event->is_unconfirmed)
        caveat = "is not measured until it has counted once: the core does not say whether it has it";
    else if (event->by == HWS_BY_CORE && !event->names_pmu && event->pmus != hws_all_pmus(cores))
        caveat = "is counted on some kinds of core only: its total is not measured while others run, but its "
                 "clusters are";
    char note[HWS_TEXT_SIZE];
    if (caveat != NULL && snprintf(note, sizeof note, "%s %s", event->name, caveat) > 0)
        hws_add_note(output, note, NULL);
}

/* Firmware or a hypervisor can leave a PMU open but switched off. Only the one under this thread is tried. */
static bool is_pmu_silent(hws_access *access)
{
    const hws_os *os = access->cores.os;
    hws_perf_event cycles;
    bool is_silent = false;
    hws_event_parse(&access->cores, "cycles", &cycles, NULL);
    for (unsigned pmu = 0; pmu < access->cores.pmu_count; pmu++) {
        int fd = hws_perf_open(os, hws_event_attributes(&access->cores, &cycles, pmu, access->user_only), 0,
                               -1, -1, 0);
        struct {
            uint64_t count, enabled, running, cycles;
        } reading;
        is_silent |= fd >= 0 && hws_perf_read(os, fd, &reading, sizeof reading) && reading.running > 0 &&
                     reading.cycles == 0;
        hws_close_file(os, &fd);
    }
    return is_silent;
}

static void doubt_silent_pmu(hws_plan *plan, hws_output *output)
{
    if (hws_plan_groups_by(plan, HWS_BY_CORE) == 0 || !is_pmu_silent(&plan->access))
        return;
    for (size_t at = 0; at < plan->event_count; at++)
        plan->events[at].is_unconfirmed |= plan->events[at].by == HWS_BY_CORE;
    hws_note_silent_pmu(output);
}

void hws_note_silent_pmu(hws_output *output)
{
    hws_add_note(output, "Hardware events are not measured where the PMU counted nothing on a core that ran",
                 "the firmware or hypervisor has switched it off; the preset cpu.software needs none");
}

hws_status hws_plan_make(const hws_request *request, hws_output *output, hws_plan *plan, hws_error *error)
{
    hws_access *access = &plan->access;
    hws_access_find(request->context, &request->target, access);
    plan->event_count = request->counter_count;
    plan->events = calloc(plan->event_count, sizeof *plan->events);
    planner p = {.plan = plan, .group_of = calloc(plan->event_count, sizeof *p.group_of)};
    p.out_of_memory = plan->events == NULL || p.group_of == NULL;
    for (size_t at = 0; !p.out_of_memory && at < plan->event_count; at++) {
        hws_error why = {0};
        why.status = hws_access_try(access, request->counters[at], &plan->events[at], &why);
        p.group_of[at] = why.status == HWS_OK ? UNPLACED : LEFT_OUT;
        if (why.status != HWS_OK)
            hws_leave_out(output, request->counters[at], &why);
        else
            note_caveats(&access->cores, &plan->events[at], output);
        for (unsigned pmu = 0; plan->events[at].counts_slots && pmu < access->cores.pmu_count; pmu++)
            plan->issue_widths[pmu] = hws_issue_width(&access->cores, pmu);
    }
    if (!p.out_of_memory)
        place_bundles(&p, request);
    for (size_t at = 0; !p.out_of_memory && at < plan->event_count; at++)
        place(&p, &(hws_bundle){&at, 1});
    doubt_silent_pmu(plan, output);
    free(p.group_of);
    return p.out_of_memory ? hws_fail_memory(error) : HWS_OK;
}

void hws_plan_free(hws_plan *plan)
{
    free(plan->events);
    free(plan->groups);
}

size_t hws_plan_groups_by(const hws_plan *plan, hws_counted_by by)
{
    size_t count = 0;
    for (size_t at = 0; at < plan->group_count; at++)
        count += plan->groups[at].first->by == by;
    return count;
}
