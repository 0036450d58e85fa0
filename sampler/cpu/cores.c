#include "cpu/cores.h"

#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/files.h"

/* A core PMU is the one called "cpu", or one that names its `cpus`. The others have a `cpumask`. */
static bool add_if_core_pmu(void *arg, const char *name)
{
    hws_cores *cores = arg;
    int64_t type;
    char list[1024];
    if (strlen(name) >= HWS_PMU_NAME_SIZE ||
        hws_read_integer(cores->os, &type, HWS_PMU_FOLDER "/%s/type", name) != 0)
        return true;
    cores->lacks_pmu |= type == PERF_TYPE_SOFTWARE;
    if (hws_read_text(cores->os, list, sizeof list, HWS_PMU_FOLDER "/%s/cpus", name) <= 0 &&
        strcmp(name, "cpu") != 0)
        return true;

    bool served[HWS_MAX_CPUS] = {false};
    hws_parse_cpu_list(list, served, HWS_MAX_CPUS);
    for (unsigned cpu = 0; cpu < HWS_MAX_CPUS; cpu++)
        if (served[cpu])
            cores->pmu_of[cpu] = (uint8_t)cores->pmu_count;
    hws_core_pmu *pmu = &cores->pmus[cores->pmu_count++];
    snprintf(pmu->name, sizeof pmu->name, "%s", name);
    pmu->type = (uint32_t)type;
    return cores->pmu_count < HWS_MAX_CORE_PMUS;
}

static void match_with_cpus(hws_cores *cores, unsigned index)
{
    const hws_topology *topology = &cores->topology;
    hws_core_pmu *pmu = &cores->pmus[index];
    pmu->is_arm = strncmp(pmu->name, "arm", 3) == 0;
    pmu->cluster = pmu->online_cpu = -1;
    bool first = true;
    for (unsigned cpu = 0; cpu < topology->cpu_count; cpu++) {
        int cluster = (int)topology->cluster_of[cpu];
        if (cores->pmu_of[cpu] != index || cluster < 0)
            continue;
        uint32_t midr = topology->clusters[cluster].midr;
        pmu->is_arm |= pmu->name[0] == '\0' && midr != 0;
        pmu->midr = first || pmu->midr == midr ? midr : 0;
        pmu->cluster = first || pmu->cluster == cluster ? cluster : -1;
        if (pmu->online_cpu < 0 && topology->online[cpu])
            pmu->online_cpu = (int)cpu;
        first = false;
    }
}

hws_status hws_cores_read(const hws_context *context, hws_cores *cores, hws_error *error)
{
    *cores = (hws_cores){.os = context->os};
    hws_status status = hws_topology_read(context, &cores->topology, error);
    cores->os->list_directory(cores->os, HWS_PMU_FOLDER, add_if_core_pmu, cores);
    cores->lacks_pmu &= cores->pmu_count == 0;
    if (cores->pmu_count == 0)
        cores->pmus[cores->pmu_count++].type = PERF_TYPE_RAW;
    for (unsigned index = 0; index < cores->pmu_count; index++)
        match_with_cpus(cores, index);
    return status;
}

typedef struct {
    const hws_os *os;
    hws_core_pmu *pmu;
} common_event_scan;

static bool note_common_event(void *arg, const char *name)
{
    const common_event_scan *scan = arg;
    char terms[32];
    hws_read_text(scan->os, terms, sizeof terms, HWS_PMU_FOLDER "/%s/events/%s", scan->pmu->name, name);
    if (strncmp(terms, "event=", 6) == 0) {
        uint64_t code = strtoull(terms + 6, NULL, 0);
        if (hws_is_common_arm_event(code))
            scan->pmu->common_events[code >> 14] |= UINT64_C(1) << (code & 63);
    }
    return true;
}

static bool may_have_event(const hws_os *os, hws_core_pmu *pmu, unsigned code)
{
    if (!hws_is_common_arm_event(code))
        return true;
    if (!pmu->has_read_common_events) {
        char folder[HWS_PATH_SIZE];
        snprintf(folder, sizeof folder, HWS_PMU_FOLDER "/%s/events", pmu->name);
        os->list_directory(os, folder, note_common_event, &(common_event_scan){os, pmu});
        pmu->has_read_common_events = true;
    }
    return pmu->common_events[0] == 0 || (pmu->common_events[code >> 14] >> (code & 63) & 1) != 0;
}

unsigned hws_pmus_with_arm_event(hws_cores *cores, unsigned code)
{
    unsigned pmus = 0;
    for (unsigned index = 0; index < cores->pmu_count; index++)
        if (cores->pmus[index].is_arm && may_have_event(cores->os, &cores->pmus[index], code))
            pmus |= 1U << index;
    return pmus;
}
