/* The machine's CPUs and the PMUs inside them: one PMU, or one for each kind of core. */
#ifndef HWS_CPU_CORES_H
#define HWS_CPU_CORES_H

#include "core/source.h"

#define HWS_PMU_FOLDER "/sys/bus/event_source/devices"

enum { HWS_MAX_CORE_PMUS = 8, HWS_PMU_NAME_SIZE = 64, HWS_KUNPENG_920 = 0x48d01 };

typedef struct hws_core_pmu {
    char name[HWS_PMU_NAME_SIZE]; /* Empty when sysfs shows none, and the kernel is left to choose. */
    uint32_t type;
    bool is_arm;
    uint32_t midr;  /* 0 when unknown, or when it serves several kinds of core. */
    int cluster;    /* -1 when it serves several. */
    int online_cpu; /* -1 when all its CPUs are offline. */
    bool has_read_common_events;
    uint64_t common_events[2];
} hws_core_pmu;

typedef struct hws_cores {
    const hws_os *os;
    hws_topology topology;
    bool lacks_pmu; /* Sysfs can be read, and shows none. */
    unsigned pmu_count;
    hws_core_pmu pmus[HWS_MAX_CORE_PMUS];
    uint8_t pmu_of[HWS_MAX_CPUS];
} hws_cores;

hws_status hws_cores_read(const hws_context *context, hws_cores *cores, hws_error *error);

/* A set of core PMUs has a bit for each. */
static inline unsigned hws_all_pmus(const hws_cores *cores)
{
    return (1U << cores->pmu_count) - 1;
}

/* A core's implementer and part, as in 0x41d0c. */
static inline uint32_t hws_core_model(uint32_t midr)
{
    return (midr >> 24) << 12 | (midr >> 4 & 0xfff);
}

/* An Arm core says which of these events it has. Any other code opens, and counts 0 where it is missing. */
static inline bool hws_is_common_arm_event(uint64_t code)
{
    return (code & ~UINT64_C(0x403f)) == 0;
}

/* The core PMUs that have this Arm event, or that cannot tell. */
unsigned hws_pmus_with_arm_event(hws_cores *cores, unsigned code);

#endif
