/* From an event's name, in perf's syntax, to what perf_event_open() needs. */
#ifndef HWS_CPU_EVENT_H
#define HWS_CPU_EVENT_H

#include <linux/perf_event.h>

#include "cpu/cores.h"

/* Leaves room in a series' name for a suffix and a part. */
enum { HWS_EVENT_NAME_SIZE = HWS_NAME_SIZE - 24 };

#define HWS_READ_FORMAT (PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

/* Who does the counting. */
typedef enum hws_counted_by {
    HWS_BY_KERNEL,       /* Software events and tracepoints. */
    HWS_BY_CORE,         /* Each core's PMU, which has few counters. */
    HWS_BY_FREE_COUNTER, /* A register of each core that always runs, such as x86's msr/tsc/. */
    HWS_BY_UNCORE        /* A PMU that cores share. It cannot tell programs apart. */
} hws_counted_by;

typedef struct hws_perf_event {
    char name[HWS_EVENT_NAME_SIZE]; /* In full, as in "cpu.cycles:u". */
    hws_counted_by by;
    uint32_t type;
    uint64_t config[3];
    bool user, kernel;    /* The modes that its name asks for. Neither: all that may be counted. */
    bool only_in_kernel;  /* It would read 0 with user mode alone. */
    bool is_unconfirmed;  /* The core does not say whether it has it. */
    bool always_counts;   /* Cycles and instructions: a core that runs cannot have none. */
    bool names_pmu;       /* So the other kinds of core are no part of its total. */
    unsigned proven_pmus; /* Atomic: those on which it has counted something. */
    bool counts_slots;    /* Cycles, multiplied by the core's issue width. */
    unsigned pmus;        /* HWS_BY_CORE: those that count it. */
    uint16_t arm_code;    /* What a generic event is on Arm, or 0. */
    char cpumask[128];    /* HWS_BY_UNCORE: the CPUs to open it on. */
    double scale;         /* 0 means 1. */
    char unit[16];
    const char *group; /* These three may be NULL. */
    const char *description;
    const char *presets;
} hws_perf_event;

/* Gives HWS_ERR_UNKNOWN_COUNTER for what is no event's name. After any other failure `event` still describes
 * the event, which this machine does not have. */
hws_status hws_event_parse(hws_cores *cores, const char *typed, hws_perf_event *event, hws_error *error);

/* Calls `visit` with the name of every event worth listing here, without its domain. */
typedef void (*hws_event_name_visitor)(void *arg, const char *name, const char *presets);
void hws_visit_event_names(hws_cores *cores, bool presets_only, hws_event_name_visitor visit, void *arg);

/* The attributes that count the event. `pmu` matters for HWS_BY_CORE alone. */
struct perf_event_attr hws_event_attributes(const hws_cores *cores, const hws_perf_event *event, unsigned pmu,
                                            bool user_only);

/* The first CPU of an uncore event's cpumask, and whether the mask holds a CPU. */
int hws_uncore_first_cpu(const hws_perf_event *event);
bool hws_uncore_is_read_on(const hws_perf_event *event, int cpu);

/* Counts nothing, but keeps time and can hold a group together. */
extern const hws_perf_event hws_dummy_event;

#endif
