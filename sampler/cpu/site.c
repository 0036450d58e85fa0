#include "cpu/site.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

#include "core/array.h"
#include "os/files.h"

static bool is_whole_cpu(const hws_place *place)
{
    return (place->pid == -1 || place->is_cgroup) && !place->is_uncore;
}

static bool is_thread_on_cpu(const hws_place *place)
{
    return place->pid >= 0 && !place->is_cgroup && place->cpu >= 0;
}

static int add_member(const hws_plan *plan, const hws_place *place, hws_lane *lane, int event)
{
    const hws_access *access = &plan->access;
    const hws_os *os = access->cores.os;
    struct perf_event_attr attributes =
        hws_event_attributes(&access->cores, event != HWS_NONE ? &plan->events[event] : &hws_dummy_event,
                             lane->pmu, access->user_only);
    bool leads = lane->count == 0;
    if (leads && event == HWS_NONE && place->pid == -1)
        attributes.config = PERF_COUNT_SW_CPU_CLOCK;
    attributes.disabled = leads;
    attributes.enable_on_exec = leads && place->from_exec;
    hws_perf_set_heirs(&attributes, place->heirs);
    /* A timer may join the group later, and a group has one clock. */
    attributes.use_clockid = is_whole_cpu(place);
    attributes.clockid = is_whole_cpu(place) ? CLOCK_MONOTONIC : 0;
    int fd = hws_perf_open(os, attributes, place->pid, place->cpu, leads ? -1 : lane->members[0].fd,
                           place->is_cgroup ? PERF_FLAG_PID_CGROUP : 0);
    if (fd >= 0)
        lane->members[lane->count++] = (hws_member){.fd = fd, .event = event};
    return fd < 0 ? fd : 0;
}

static int add_absence(hws_site *site, hws_absence absence)
{
    if (!HWS_GROW(site->absences, site->absence_count))
        return -ENOMEM;
    site->absences[site->absence_count++] = absence;
    return 0;
}

/* With no group, the lane is a dummy alone. */
static int add_lane(const hws_plan *plan, hws_site *site, const hws_group *group, unsigned pmu)
{
    unsigned count = group != NULL ? group->count : 0;
    hws_member *members = HWS_GROW(site->lanes, site->lane_count) ? calloc(count + 2, sizeof *members) : NULL;
    if (members == NULL)
        return -ENOMEM;
    hws_lane *lane = &site->lanes[site->lane_count++];
    *lane = (hws_lane){.group = group, .pmu = pmu, .members = members};
    /* On Linux 6.12 a timer that joins a running software group starts only if a cpu-clock leads that. */
    bool is_led_by_clock = site->place.pid == -1 && group != NULL && group->first->by == HWS_BY_KERNEL;
    int result = is_led_by_clock ? add_member(plan, &site->place, lane, HWS_NONE) : 0;
    for (unsigned at = 0; result == 0 && at < count; at++) {
        const hws_perf_event *event = &plan->events[group->members[at]];
        bool is_absent = event->by == HWS_BY_CORE && (event->pmus >> pmu & 1) == 0;
        if (!is_absent)
            result = add_member(plan, &site->place, lane, group->members[at]);
        /* Where sysfs is closed, only this shows that one kind of core lacks an event. */
        is_absent |=
            result == -ENOENT && event->by == HWS_BY_CORE && site->place.cpu >= 0 && !site->place.is_cgroup;
        if (is_absent)
            result = event->names_pmu ? 0 : add_absence(site, (hws_absence){group->members[at], pmu});
    }
    if (result == 0 && group == NULL)
        result = add_member(plan, &site->place, lane, HWS_NONE);
    /* The one sign that a CPU has been offline is that its groups have fallen apart, which takes two. */
    if (result == 0 && is_whole_cpu(&site->place) && site->lane_count == 1 && lane->count == 1)
        result = add_member(plan, &site->place, lane, HWS_NONE);
    if (lane->count == 0)
        free(site->lanes[--site->lane_count].members);
    return result;
}

static int add_lanes(const hws_plan *plan, hws_site *site, hws_counted_by by)
{
    const hws_cores *cores = &plan->access.cores;
    int cpu = site->place.cpu;
    int result = 0;
    for (size_t at = 0; result == 0 && at < plan->group_count; at++) {
        const hws_group *group = &plan->groups[at];
        if (group->first->by != by || (by == HWS_BY_UNCORE && !hws_uncore_is_read_on(group->first, cpu)))
            continue;
        if (by != HWS_BY_CORE || cpu >= 0)
            result = add_lane(plan, site, group, cpu >= 0 ? cores->pmu_of[cpu] : 0);
        else
            for (unsigned pmu = 0; result == 0 && pmu < cores->pmu_count; pmu++)
                result = add_lane(plan, site, group, pmu);
    }
    return result;
}

static int add_all_lanes(const hws_plan *plan, hws_site *site)
{
    if (site->place.is_uncore)
        return add_lanes(plan, site, HWS_BY_UNCORE);
    int result = add_lanes(plan, site, HWS_BY_KERNEL);
    if (result == 0)
        result = add_lanes(plan, site, HWS_BY_FREE_COUNTER);
    if (result == 0 && site->lane_count == 0 && is_thread_on_cpu(&site->place))
        result = add_lane(plan, site, NULL, 0);
    if (result == 0)
        result = add_lanes(plan, site, HWS_BY_CORE);
    /* Something must tell whether what this CPU lacks is missed. */
    return result == 0 && site->lane_count == 0 && site->absence_count > 0 ? add_lane(plan, site, NULL, 0)
                                                                           : result;
}

int hws_site_open(const hws_plan *plan, const hws_place *place, hws_site *site)
{
    const hws_os *os = plan->access.cores.os;
    /* A child born while a group is half open inherits half of it, and the group can then not be read. */
    int result = -EAGAIN;
    for (int tries = 0; result == -EAGAIN && tries < 8; tries++) {
        hws_site opened = {.place = *place};
        result = add_all_lanes(plan, &opened);
        if (result == 0 && place->heirs != HWS_NO_HEIRS && !hws_site_read(os, &opened))
            result = -EAGAIN;
        if (result != 0)
            hws_site_close(os, &opened);
        *site = opened;
    }
    return result;
}

/* Last to first, and reading goes first to last: no lane then has had less time than the first. */
void hws_site_enable(const hws_os *os, const hws_site *site)
{
    for (unsigned at = site->lane_count; !site->place.from_exec && at-- > 0;)
        os->ioctl(os, site->lanes[at].members[0].fd, PERF_EVENT_IOC_ENABLE, 0);
}

void hws_site_disable(const hws_os *os, const hws_site *site)
{
    for (unsigned at = 0; at < site->lane_count; at++)
        os->ioctl(os, site->lanes[at].members[0].fd, PERF_EVENT_IOC_DISABLE, 0);
}

void hws_site_close(const hws_os *os, hws_site *site)
{
    for (hws_lane *lane = site->lanes; site->lane_count > 0; site->lane_count--, lane++) {
        while (lane->count > 0)
            hws_close_file(os, &lane->members[--lane->count].fd);
        free(lane->members);
    }
    free(site->lanes);
    free(site->absences);
    site->lanes = NULL;
    site->absences = NULL;
    site->absence_count = 0;
}

/* While a child exits, older kernels count it twice for a moment. */
static void raise_to(uint64_t *figure, uint64_t value)
{
    *figure = value > *figure ? value : *figure;
}

static void load_counts(hws_lane *lane, const hws_group_reading *reading)
{
    raise_to(&lane->enabled, reading->enabled);
    raise_to(&lane->running, reading->running);
    for (unsigned at = 0; at < lane->count && at < reading->count; at++)
        raise_to(&lane->members[at].value, reading->values[at]);
}

static uint64_t shortfall(uint64_t due, uint64_t ran)
{
    return due > ran ? due - ran : 0;
}

void hws_lane_load(hws_lane *lane, const hws_group_reading *reading)
{
    load_counts(lane, reading);
    raise_to(&lane->missed, shortfall(reading->enabled, reading->running));
}

static bool read_lane(const hws_os *os, hws_site *site, hws_lane *lane)
{
    hws_group_reading reading;
    if (!hws_perf_read(os, lane->members[0].fd, &reading, sizeof reading))
        return false;
    load_counts(lane, &reading);
    site->is_frozen |= is_whole_cpu(&site->place) && reading.count < lane->count;
    for (unsigned at = (unsigned)reading.count; at < lane->count; at++)
        if (hws_perf_read(os, lane->members[at].fd, &reading, sizeof reading))
            raise_to(&lane->members[at].value, reading.values[0]);
    return true;
}

/* Two lanes' times come from two readings of the clock: under 1% apart is no sign of multiplexing. */
static uint64_t clear_shortfall(uint64_t due, uint64_t ran)
{
    return shortfall(due, ran) > due / 100 ? due - ran : 0;
}

/* A thread's group is "enabled" also while the thread is on another CPU or kind of core, which is not
 * multiplexing. On one CPU, the first lane is never multiplexed and so tells the thread's time there. On all
 * CPUs, the one group's lanes together should have run all the time. */
static void find_missed(hws_site *site)
{
    hws_lane *end = site->lanes + site->lane_count;
    hws_lane *first = site->lanes;
    while (first < end && (first->group == NULL || first->group->first->by == HWS_BY_KERNEL ||
                           first->group->first->by == HWS_BY_FREE_COUNTER))
        first++;
    if (end - first > 1 && first[0].group == first[1].group) {
        uint64_t ran = 0;
        uint64_t missed = 0;
        hws_lane *busiest = first;
        for (hws_lane *lane = first; lane < end; lane++) {
            ran += lane->running;
            missed += lane->missed;
            if (lane->running - lane->taken_running > busiest->running - busiest->taken_running)
                busiest = lane;
        }
        busiest->missed += shortfall(clear_shortfall(first->enabled, ran), missed);
        return;
    }
    for (hws_lane *lane = first; lane < end; lane++)
        raise_to(&lane->missed, is_thread_on_cpu(&site->place)
                                    ? clear_shortfall(site->lanes[0].running, lane->running)
                                    : shortfall(lane->enabled, lane->running));
}

bool hws_site_read(const hws_os *os, hws_site *site)
{
    bool was_whole = site->is_up_to_date;
    site->is_up_to_date = false;
    for (hws_lane *lane = site->lanes; lane < site->lanes + site->lane_count; lane++) {
        const uint64_t *time = is_thread_on_cpu(&site->place) ? &lane->running : &lane->enabled;
        uint64_t before = *time;
        if (!read_lane(os, site, lane))
            return false;
        /* Most of an app's threads are asleep, which the first lane tells. */
        if (lane == site->lanes && *time == before && was_whole && !is_whole_cpu(&site->place))
            break;
    }
    site->is_up_to_date = true;
    if (site->lane_count > 0)
        find_missed(site);
    return true;
}
