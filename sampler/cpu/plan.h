/* Which events are counted together. The kernel runs a group whole or not at all, and takes turns among
 * groups when a PMU has too few counters for all. */
#ifndef HWS_CPU_PLAN_H
#define HWS_CPU_PLAN_H

#include "cpu/access.h"

enum { HWS_MAX_GROUP = 64 };

typedef struct hws_group {
    const hws_perf_event *first; /* The others are counted by the same PMU. */
    unsigned pmus;               /* HWS_BY_CORE: those that count any of its events. */
    unsigned count;
    uint16_t members[HWS_MAX_GROUP]; /* Indexes into the plan's events. */
} hws_group;

typedef struct hws_plan {
    hws_access access;
    hws_perf_event *events; /* One for each of the request's counters. */
    size_t event_count;
    hws_group *groups; /* An event that could not be had is in none. */
    size_t group_count;
    unsigned issue_widths[HWS_MAX_CORE_PMUS];
} hws_plan;

/* Leaves out, with its reason, each counter that cannot be had. */
hws_status hws_plan_make(const hws_request *request, hws_output *output, hws_plan *plan, hws_error *error);
void hws_plan_free(hws_plan *plan);

void hws_note_silent_pmu(hws_output *output);

size_t hws_plan_groups_by(const hws_plan *plan, hws_counted_by by);

#endif
