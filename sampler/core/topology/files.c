#include "core/topology/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/fail.h"
#include "core/lines.h"
#include "core/plausible.h"
#include "os/files.h"

#define PMU_FOLDER "/sys/bus/event_source/devices"

static const struct {
    const char *key;
    unsigned shift;
    uint32_t mask;
} midr_fields[] = {
    {"CPU implementer", 24, 0xff},
    {"CPU variant", 20, 0xf},
    {"CPU part", 4, 0xfff},
    {"CPU revision", 0, 0xf},
};

void hws_parse_cpuinfo(const char *text, hws_cpu_traits *cpus, hws_cpuinfo *info)
{
    uint32_t *midr = &info->only_midr;
    bool identified = true; /* Whether the processor before this one got an identification of its own. */
    for (const char *line = text; *line != '\0'; line = hws_next_line(line)) {
        const char *value = hws_value_of(line, "processor");
        unsigned long cpu = value != NULL ? strtoul(value, NULL, 10) : HWS_MAX_CPUS;
        if (cpu < HWS_MAX_CPUS) {
            cpus[cpu].present = true;
            midr = identified ? &cpus[cpu].midr : &info->only_midr;
            identified = false;
        }
        if ((value = hws_value_of(line, "model name")) != NULL)
            snprintf(info->model_name, sizeof info->model_name, "%.*s", hws_line_length(value), value);
        for (size_t at = 0; at < HWS_LENGTH(midr_fields); at++)
            if ((value = hws_value_of(line, midr_fields[at].key)) != NULL) {
                *midr |= 0xf0000 | ((uint32_t)strtoul(value, NULL, 0) & midr_fields[at].mask)
                                       << midr_fields[at].shift;
                identified = true;
            }
    }
}

static bool read_cpu_list(const hws_os *os, const char *name, bool *cpus)
{
    char text[4096];
    hws_read_text(os, text, sizeof text, HWS_CPU_FOLDER "/%s", name);
    return hws_parse_cpu_list(text, cpus, HWS_MAX_CPUS) > 0;
}

static void read_trait(const hws_os *os, unsigned cpu, const char *name, uint32_t *trait)
{
    int64_t value;
    if (hws_read_integer(os, &value, HWS_CPU_FOLDER "/cpu%u/%s", cpu, name) == 0 && value > 0)
        *trait = (uint32_t)value;
}

static void read_domain(const hws_os *os, unsigned cpu, hws_cpu_traits *cpus, unsigned count)
{
    char name[64];
    snprintf(name, sizeof name, "cpu%u/cpufreq/related_cpus", cpu);
    bool related[HWS_MAX_CPUS] = {false};
    if (!read_cpu_list(os, name, related))
        return;
    unsigned first = 0;
    while (!related[first])
        first++;
    for (unsigned other = first; other < count; other++)
        if (related[other])
            cpus[other].domain = first;
}

typedef struct {
    const hws_os *os;
    hws_cpu_traits *cpus;
    uint32_t count;
} pmu_listing;

/* Only a core's PMU has this file. */
static bool read_pmu(void *arg, const char *name)
{
    pmu_listing *l = arg;
    char text[4096];
    bool covered[HWS_MAX_CPUS] = {false};
    hws_read_text(l->os, text, sizeof text, PMU_FOLDER "/%s/cpus", name);
    l->count += hws_parse_cpu_list(text, covered, HWS_MAX_CPUS) > 0;
    for (unsigned cpu = 0; cpu < HWS_MAX_CPUS; cpu++)
        if (covered[cpu])
            l->cpus[cpu].pmu = l->count;
    return true;
}

void hws_read_cpu_files(const hws_os *os, hws_cpu_traits *cpus, hws_cpuinfo *info, hws_topology *topology)
{
    char *text = hws_read_whole_file(os, "/proc/cpuinfo");
    hws_parse_cpuinfo(text != NULL ? text : "", cpus, info);
    free(text);
    os->list_directory(os, PMU_FOLDER, read_pmu, &(pmu_listing){os, cpus});

    bool present[HWS_MAX_CPUS] = {false};
    if (!read_cpu_list(os, "present", present))
        read_cpu_list(os, "possible", present);
    bool online_is_listed = read_cpu_list(os, "online", topology->online);
    for (unsigned cpu = 0; cpu < HWS_MAX_CPUS; cpu++) {
        topology->online[cpu] |= !online_is_listed && cpus[cpu].present;
        cpus[cpu].present |= present[cpu] || topology->online[cpu];
        cpus[cpu].domain = cpu;
        topology->cpu_count = cpus[cpu].present ? cpu + 1 : topology->cpu_count;
    }
    for (unsigned cpu = 0; cpu < topology->cpu_count; cpu++) {
        read_trait(os, cpu, "regs/identification/midr_el1", &cpus[cpu].midr);
        uint32_t top = 0;
        read_trait(os, cpu, "cpufreq/cpuinfo_max_freq", &top);
        int64_t khz = hws_plausible(HWS_CPU_KILOHERTZ, top, NULL);
        cpus[cpu].max_khz = khz > 0 ? (uint32_t)khz : 0;
        read_trait(os, cpu, "cpu_capacity", &cpus[cpu].capacity);
        if (cpus[cpu].domain == cpu)
            read_domain(os, cpu, cpus, topology->cpu_count);
    }
}
