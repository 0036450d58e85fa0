/* A site is a plan's groups opened in one place: on a CPU, on a thread, or on a thread while it is on a CPU.
 * A lane is one open group. All figures here run from the start and never fall. */
#ifndef HWS_CPU_SITE_H
#define HWS_CPU_SITE_H

#include "cpu/plan.h"
#include "perf/descriptors.h"

typedef struct hws_place {
    int pid; /* As perf_event_open() takes these two. */
    int cpu;
    bool is_cgroup; /* `pid` is a cgroup's open folder. */
    bool is_uncore; /* Opens the uncore groups, and no others. */
    hws_heirs heirs;
    bool from_exec;
} hws_place;

typedef struct hws_member {
    int fd;
    int event; /* HWS_NONE for a dummy. */
    uint64_t value;
    uint64_t taken; /* How much of `value` the survey has. */
    double rate;    /* Recent events per ns. */
} hws_member;

typedef struct hws_lane {
    const hws_group *group;
    unsigned pmu;
    unsigned count;
    hws_member *members;
    uint64_t enabled;
    uint64_t running;
    uint64_t missed; /* Time in which it should have run, and other groups had the counters. */
    uint64_t taken_running;
    uint64_t taken_missed;
    uint64_t rated_ns; /* The running time behind its members' rates. */
    bool is_throttled; /* The kernel may have stopped it, unknown to its times. */
    bool has_gap;      /* It has been so since the survey last took its counts. */
} hws_lane;

/* An event that one kind of core lacks. */
typedef struct hws_absence {
    unsigned event;
    unsigned pmu;
} hws_absence;

typedef struct hws_site {
    hws_place place;
    hws_lane *lanes;
    unsigned lane_count;
    hws_absence *absences;
    size_t absence_count;
    bool is_up_to_date; /* Its last reading did not fail half way. */
    bool is_frozen;     /* Its CPU went offline, and it will not count again. */
} hws_site;

/* What read() gives, with room for a dummy and two timers after a group's events. */
typedef struct hws_group_reading {
    uint64_t count;
    uint64_t enabled;
    uint64_t running;
    uint64_t values[HWS_MAX_GROUP + 3];
} hws_group_reading;

/* Opens it disabled. Gives a negative errno, and then holds nothing. */
int hws_site_open(const hws_plan *plan, const hws_place *place, hws_site *site);
void hws_site_enable(const hws_os *os, const hws_site *site);
void hws_site_disable(const hws_os *os, const hws_site *site);
void hws_site_close(const hws_os *os, hws_site *site);

/* Brings its lanes up to date. False if the kernel could not answer just now. */
bool hws_site_read(const hws_os *os, hws_site *site);
/* The same for one lane of a whole CPU, from a reading that the kernel took itself. */
void hws_lane_load(hws_lane *lane, const hws_group_reading *reading);

#endif
