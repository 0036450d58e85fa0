/* Grouping CPUs into clusters. No one file gives the grouping on every machine, and an offline CPU has few
 * files or none, so what each CPU lacks is first filled in from the CPUs that must be like it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/context.h"
#include "core/source.h"
#include "core/topology/files.h"
#include "os/files.h"
#ifdef HWS_WITH_NAMES
#include "names/cores.h"
#endif

/* A file that failed to read, or came late, is not missed for longer than this. */
#define KNOWN_FOR_NS INT64_C(100000000)

typedef struct {
    hws_cpu_traits traits;
    unsigned first_cpu;
    uint32_t rank[4]; /* Compared in turn: lower is slower. */
} group;

/* The implementer and part of a MIDR, without its variant and revision. */
static uint32_t core_type(uint32_t midr)
{
    return midr & 0xff00fff0;
}

static bool is_little(uint32_t midr)
{
    static const uint32_t in_order_cores[] = {0x4100c050, 0x4100c070, 0x4100d030, 0x4100d040, 0x4100d050,
                                              0x4100d460, 0x4100d800, 0x4100d880, 0x4100d8a0, 0x4100d8f0,
                                              0x51008010, 0x51008030, 0x51008050};
    for (size_t at = 0; at < HWS_LENGTH(in_order_cores); at++)
        if (core_type(midr) == in_order_cores[at])
            return true;
    return false;
}

static void fill_in(hws_cpu_traits *cpu, const hws_cpu_traits *like)
{
    cpu->midr = cpu->midr != 0 ? cpu->midr : like->midr;
    cpu->max_khz = cpu->max_khz != 0 ? cpu->max_khz : like->max_khz;
    cpu->capacity = cpu->capacity != 0 ? cpu->capacity : like->capacity;
    cpu->pmu = cpu->pmu != 0 ? cpu->pmu : like->pmu;
}

static bool may_be(const hws_cpu_traits *cpu, const hws_cpu_traits *like)
{
    return (cpu->midr == 0 || core_type(cpu->midr) == core_type(like->midr)) &&
           (cpu->max_khz == 0 || cpu->max_khz == like->max_khz) &&
           (cpu->capacity == 0 || cpu->capacity == like->capacity) &&
           (cpu->pmu == 0 || cpu->pmu == like->pmu);
}

/* A clock domain lists its offline CPUs too. Where CPUs share domains, one that none claims is therefore of
 * another kind; elsewhere an offline CPU is taken to be like the nearest online one that it could be. */
static void complete(hws_cpu_traits *cpus, const hws_topology *topology)
{
    unsigned count = topology->cpu_count;
    bool shared_domains = false;
    for (unsigned cpu = 0; cpu < count; cpu++) {
        shared_domains |= cpus[cpu].domain != cpu;
        fill_in(&cpus[cpus[cpu].domain], &cpus[cpu]);
    }
    for (unsigned cpu = 0; cpu < count; cpu++)
        fill_in(&cpus[cpu], &cpus[cpus[cpu].domain]);
    for (unsigned cpu = 0; cpu < count && !shared_domains; cpu++)
        for (unsigned step = 2; !topology->online[cpu] && step < 2 * count; step++) {
            unsigned near = step % 2 == 0 ? cpu - step / 2 : cpu + step / 2;
            if (near < count && topology->online[near] && may_be(&cpus[cpu], &cpus[near])) {
                fill_in(&cpus[cpu], &cpus[near]);
                break;
            }
        }
}

/* Capacity varies a little among like cores, so it counts only where there is no clock to go by. */
static bool are_alike(const hws_cpu_traits *a, const hws_cpu_traits *b)
{
    return core_type(a->midr) == core_type(b->midr) && a->max_khz == b->max_khz &&
           (a->max_khz != 0 || a->capacity == b->capacity);
}

/* When there is no room for another, the group of the nearest clock will do. */
static unsigned group_for(const hws_cpu_traits *cpu, const group *groups, unsigned count)
{
    unsigned nearest = 0;
    for (unsigned at = 0; at < count; at++) {
        if (are_alike(cpu, &groups[at].traits))
            return at;
        if (llabs((long long)groups[at].traits.max_khz - cpu->max_khz) <
            llabs((long long)groups[nearest].traits.max_khz - cpu->max_khz))
            nearest = at;
    }
    return count < HWS_MAX_CLUSTERS ? count : nearest;
}

static int compare_groups(const void *left, const void *right)
{
    const group *a = left;
    const group *b = right;
    for (size_t at = 0; at < HWS_LENGTH(a->rank); at++)
        if (a->rank[at] != b->rank[at])
            return a->rank[at] < b->rank[at] ? -1 : 1;
    return (int)a->first_cpu - (int)b->first_cpu;
}

/* Capacity and core type count only if they are known of every group. A group with no clock is wholly
 * offline, which is what phones do to their fastest. */
static void sort_slowest_first(group *groups, unsigned count)
{
    bool capacities = true;
    bool types = true;
    for (unsigned at = 0; at < count; at++) {
        capacities &= groups[at].traits.capacity != 0;
        types &= groups[at].traits.midr != 0;
    }
    for (group *g = groups; g < groups + count; g++) {
        g->rank[0] = capacities ? g->traits.capacity : 0;
        g->rank[1] = types && !is_little(g->traits.midr);
        g->rank[2] = g->traits.max_khz != 0 ? g->traits.max_khz : UINT32_MAX;
        g->rank[3] = types ? g->traits.midr & 0xfff0 : 0;
    }
    qsort(groups, count, sizeof *groups, compare_groups);
}

static void make_clusters(const hws_cpu_traits *cpus, uint32_t only_midr, hws_topology *topology)
{
    group groups[HWS_MAX_CLUSTERS];
    unsigned count = 0;
    for (unsigned cpu = 0; cpu < topology->cpu_count; cpu++)
        if (cpus[cpu].present && group_for(&cpus[cpu], groups, count) == count)
            groups[count++] = (group){.traits = cpus[cpu], .first_cpu = cpu};
    sort_slowest_first(groups, count);
    for (unsigned cpu = 0; cpu < topology->cpu_count; cpu++)
        if (cpus[cpu].present)
            topology->cluster_of[cpu] = (int8_t)group_for(&cpus[cpu], groups, count);
    topology->cluster_count = count;
    for (unsigned at = 0; at < count; at++) {
        hws_cluster *cluster = &topology->clusters[at];
        cluster->midr = groups[at].traits.midr == 0 && count == 1 ? only_midr : groups[at].traits.midr;
        cluster->max_khz = groups[at].traits.max_khz;
#ifdef HWS_WITH_NAMES
        snprintf(cluster->core, sizeof cluster->core, "%s", hws_core_name(cluster->midr));
#endif
    }
}

static hws_status read_afresh(const hws_context *context, hws_topology *out, hws_error *error)
{
    memset(out, 0, sizeof *out);
    memset(out->cluster_of, -1, sizeof out->cluster_of);
    hws_cpu_traits *cpus = calloc(HWS_MAX_CPUS, sizeof *cpus);
    if (cpus == NULL)
        return hws_fail_memory(error);
    hws_cpuinfo info = {0};
    hws_read_cpu_files(context->os, cpus, &info, out);
    complete(cpus, out);
    make_clusters(cpus, info.only_midr, out);
    free(cpus);
    for (unsigned at = 0; at < out->cluster_count; at++)
        if (out->clusters[at].midr == 0 && info.only_midr == 0)
            snprintf(out->clusters[at].core, sizeof out->clusters[at].core, "%s", info.model_name);
    if (out->cpu_count == 0)
        return hws_fail(error, HWS_ERR_UNSUPPORTED,
                        "neither /sys/devices/system/cpu nor /proc/cpuinfo lists a CPU");
    return HWS_OK;
}

/* Opening one sampler asks several times, and each answer takes four files for each CPU. */
hws_status hws_topology_read(const hws_context *context, hws_topology *out, hws_error *error)
{
    const hws_os *os = context->os;
    hws_shared *shared = hws_context_shared(context);
    hws_known_topology found = {.until_ns = os->now(os, CLOCK_MONOTONIC)};
    bool can_tell =
        hws_read_text(os, found.online, sizeof found.online, "/sys/devices/system/cpu/online") > 0;
    pthread_mutex_lock(&shared->topology_lock);
    bool is_known = can_tell && found.until_ns < shared->topology.until_ns &&
                    strcmp(found.online, shared->topology.online) == 0;
    if (is_known)
        *out = shared->topology.cpus;
    pthread_mutex_unlock(&shared->topology_lock);
    hws_status status = is_known ? HWS_OK : read_afresh(context, out, error);
    if (is_known || status != HWS_OK)
        return status;
    found.cpus = *out;
    found.until_ns += KNOWN_FOR_NS;
    pthread_mutex_lock(&shared->topology_lock);
    shared->topology = found;
    pthread_mutex_unlock(&shared->topology_lock);
    return HWS_OK;
}
