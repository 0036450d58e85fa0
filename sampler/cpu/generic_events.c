#include "cpu/generic_events.h"

#include <linux/perf_event.h>
#include <stddef.h>

#include "names/text.h"

#define HARDWARE(id) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id
#define SOFTWARE(id) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id
#define CACHE(cache, operation, result)                                                                      \
    PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 |              \
                            PERF_COUNT_HW_CACHE_RESULT_##result << 16

const hws_generic_event hws_generic_events[] = {
    {"cycles", HARDWARE(CPU_CYCLES), 0x11, HWS_TEXT("Clock cycles in which the core was not asleep."),
     "cycles", "overview cpu.core"},
    {"instructions", HARDWARE(INSTRUCTIONS), 0x08, HWS_TEXT("Instructions that ran to completion."), NULL,
     "overview cpu.core"},
    {"branches", HARDWARE(BRANCH_INSTRUCTIONS), 0x21, HWS_TEXT("Branch instructions that ran to completion."),
     NULL, "cpu.branch"},
    {"branch-misses", HARDWARE(BRANCH_MISSES), 0x10, HWS_TEXT("Branches that were predicted wrongly."), NULL,
     "cpu.branch"},
    {"cache-references", HARDWARE(CACHE_REFERENCES), 0x04,
     HWS_TEXT("Cache accesses: level 1 data on Arm, the last level on x86.")},
    {"cache-misses", HARDWARE(CACHE_MISSES), 0x03,
     HWS_TEXT("Cache misses: level 1 data on Arm, the last level on x86.")},
    {"stalled-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND), 0x23,
     HWS_TEXT("Cycles with no instruction ready to issue."), "cycles"},
    {"stalled-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND), 0x24,
     HWS_TEXT("Cycles in which instructions waited for data or a unit."), "cycles"},
    {"bus-cycles", HARDWARE(BUS_CYCLES), 0x1d, HWS_TEXT("Cycles of the core's bus interface."), "cycles"},
    {"ref-cycles", HARDWARE(REF_CPU_CYCLES), 0,
     HWS_TEXT("Cycles at a fixed rate, whatever the core's clock."), "cycles"},

    {"task-clock", SOFTWARE(TASK_CLOCK), 0, HWS_TEXT("Time on a CPU. For the whole system, idle time too."),
     "ns", "cpu.software"},
    {"cpu-clock", SOFTWARE(CPU_CLOCK), 0,
     HWS_TEXT("Time on a CPU, by that CPU's clock. For the whole system, idle time too."), "ns"},
    {"context-switches", SOFTWARE(CONTEXT_SWITCHES), 0,
     HWS_TEXT("Times that a CPU changed from one thread to another."), NULL, "overview cpu.software"},
    {"cpu-migrations", SOFTWARE(CPU_MIGRATIONS), 0, HWS_TEXT("Times that a thread moved to another CPU."),
     NULL, "cpu.software"},
    {"page-faults", SOFTWARE(PAGE_FAULTS), 0,
     HWS_TEXT("Accesses to memory that the kernel had to map first."), NULL, "overview cpu.software"},
    {"minor-faults", SOFTWARE(PAGE_FAULTS_MIN), 0, HWS_TEXT("Page faults served from memory."), NULL,
     "cpu.software"},
    {"major-faults", SOFTWARE(PAGE_FAULTS_MAJ), 0, HWS_TEXT("Page faults that waited for storage or swap."),
     NULL, "cpu.software"},
    {"alignment-faults", SOFTWARE(ALIGNMENT_FAULTS), 0,
     HWS_TEXT("Unaligned accesses that the kernel completed.")},
    {"emulation-faults", SOFTWARE(EMULATION_FAULTS), 0, HWS_TEXT("Instructions that the kernel emulated.")},
    {"cgroup-switches", PERF_TYPE_SOFTWARE, 11, 0,
     HWS_TEXT("Context switches to a thread of another cgroup.")},
    {"dummy", SOFTWARE(DUMMY), 0, HWS_TEXT("A placeholder that counts nothing.")},
    {"bpf-output", SOFTWARE(BPF_OUTPUT), 0,
     HWS_TEXT("A channel for BPF programs; it counts nothing by itself.")},

    {"L1-dcache-loads", CACHE(L1D, READ, ACCESS), 0x04,
     HWS_TEXT("Level 1 data cache reads. On Arm, writes too.")},
    {"L1-dcache-load-misses", CACHE(L1D, READ, MISS), 0x03, HWS_TEXT("Level 1 data cache read misses.")},
    {"L1-dcache-stores", CACHE(L1D, WRITE, ACCESS), 0, HWS_TEXT("Level 1 data cache writes.")},
    {"L1-dcache-store-misses", CACHE(L1D, WRITE, MISS), 0, HWS_TEXT("Level 1 data cache write misses.")},
    {"L1-dcache-prefetches", CACHE(L1D, PREFETCH, ACCESS), 0, HWS_TEXT("Level 1 data cache prefetches.")},
    {"L1-dcache-prefetch-misses", CACHE(L1D, PREFETCH, MISS), 0,
     HWS_TEXT("Level 1 data cache prefetch misses.")},
    {"L1-icache-loads", CACHE(L1I, READ, ACCESS), 0x14, HWS_TEXT("Level 1 instruction cache reads.")},
    {"L1-icache-load-misses", CACHE(L1I, READ, MISS), 0x01,
     HWS_TEXT("Level 1 instruction cache read misses.")},
    {"LLC-loads", CACHE(LL, READ, ACCESS), 0x36, HWS_TEXT("Last level cache reads.")},
    {"LLC-load-misses", CACHE(LL, READ, MISS), 0x37, HWS_TEXT("Last level cache read misses.")},
    {"LLC-stores", CACHE(LL, WRITE, ACCESS), 0, HWS_TEXT("Last level cache writes.")},
    {"LLC-store-misses", CACHE(LL, WRITE, MISS), 0, HWS_TEXT("Last level cache write misses.")},
    {"LLC-prefetches", CACHE(LL, PREFETCH, ACCESS), 0, HWS_TEXT("Last level cache prefetches.")},
    {"LLC-prefetch-misses", CACHE(LL, PREFETCH, MISS), 0, HWS_TEXT("Last level cache prefetch misses.")},
    {"dTLB-loads", CACHE(DTLB, READ, ACCESS), 0x25, HWS_TEXT("Data TLB reads. On Arm, writes too.")},
    {"dTLB-load-misses", CACHE(DTLB, READ, MISS), 0x05, HWS_TEXT("Data TLB read misses.")},
    {"dTLB-stores", CACHE(DTLB, WRITE, ACCESS), 0, HWS_TEXT("Data TLB writes.")},
    {"dTLB-store-misses", CACHE(DTLB, WRITE, MISS), 0, HWS_TEXT("Data TLB write misses.")},
    {"iTLB-loads", CACHE(ITLB, READ, ACCESS), 0x26, HWS_TEXT("Instruction TLB reads.")},
    {"iTLB-load-misses", CACHE(ITLB, READ, MISS), 0x02, HWS_TEXT("Instruction TLB read misses.")},
    {"branch-loads", CACHE(BPU, READ, ACCESS), 0x12, HWS_TEXT("Branch predictor reads.")},
    {"branch-load-misses", CACHE(BPU, READ, MISS), 0x10, HWS_TEXT("Branch predictor read misses.")},
    {"node-loads", CACHE(NODE, READ, ACCESS), 0, HWS_TEXT("Local memory reads.")},
    {"node-load-misses", CACHE(NODE, READ, MISS), 0, HWS_TEXT("Local memory read misses.")},
    {"node-stores", CACHE(NODE, WRITE, ACCESS), 0, HWS_TEXT("Local memory writes.")},
    {"node-store-misses", CACHE(NODE, WRITE, MISS), 0, HWS_TEXT("Local memory write misses.")},
    {NULL},
};
