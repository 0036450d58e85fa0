/* What the kernel lets this user count for a target, found by trying, and what to say when it refuses. */
#ifndef HWS_CPU_ACCESS_H
#define HWS_CPU_ACCESS_H

#include "cpu/event.h"

typedef struct hws_access {
    hws_cores cores;
    /* The target's kind. HWS_TARGET_DEFAULT stays only where the system is closed to this user, and then
     * stands for the user's own processes. */
    hws_target_kind route;
    bool user_only;
    hws_error refusal; /* Its status is HWS_OK unless nothing can be counted. */
} hws_access;

void hws_access_find(const hws_context *context, const hws_target *target, hws_access *access);

static inline bool hws_access_is_cpu_wide(const hws_access *access)
{
    return access->route == HWS_TARGET_SYSTEM || access->route == HWS_TARGET_CGROUP;
}

/* Parses a name and tries the event, leaving in `event->pmus` those that count it. Fails as
 * hws_event_parse() does. */
hws_status hws_access_try(hws_access *access, const char *name, hws_perf_event *event, hws_error *error);

/* Why perf_event_open() gave this negative errno for process `pid`, or for a whole CPU if that is -1. */
hws_status hws_access_explain(const hws_os *os, int result, int pid, hws_error *error);

/* What this route cannot see, and how to see it. False when it sees all. */
bool hws_access_limits(const hws_access *access, hws_error *limits);

#endif
