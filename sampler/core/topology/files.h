/* What /sys and /proc/cpuinfo say of each CPU. */
#ifndef HWS_CORE_TOPOLOGY_FILES_H
#define HWS_CORE_TOPOLOGY_FILES_H

#include "hwscope/topology.h"

#define HWS_CPU_FOLDER "/sys/devices/system/cpu"

/* 0 is unknown. */
typedef struct hws_cpu_traits {
    bool present;
    uint32_t midr;
    uint32_t max_khz;
    uint32_t capacity;
    uint32_t pmu;    /* The same for CPUs that one PMU covers. Arm's list their offline CPUs too. */
    unsigned domain; /* The first CPU that shares its clock. */
} hws_cpu_traits;

typedef struct hws_cpuinfo {
    uint32_t only_midr; /* Old kernels print one identification for all CPUs, whatever their types. */
    char model_name[48];
} hws_cpuinfo;

/* `cpus` has HWS_MAX_CPUS entries, which start as zero. */
void hws_parse_cpuinfo(const char *text, hws_cpu_traits *cpus, hws_cpuinfo *info);
/* Also sets the topology's `cpu_count` and `online`. */
void hws_read_cpu_files(const hws_os *os, hws_cpu_traits *cpus, hws_cpuinfo *info, hws_topology *topology);

#endif
