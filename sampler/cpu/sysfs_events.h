/* Events that the kernel describes in files: those of any PMU in sysfs, and tracepoints. The parsers fill in
 * `event` and fail as hws_event_parse() does. */
#ifndef HWS_CPU_SYSFS_EVENTS_H
#define HWS_CPU_SYSFS_EVENTS_H

#include "cpu/event.h"

/* PMU/TERMS/, where TERMS is like "event=0x11,long" or names one of the PMU's events. */
hws_status hws_parse_pmu_event(hws_cores *cores, const char *pmu, const char *terms, hws_perf_event *event,
                               hws_error *error);
/* An event that some PMU lists, named without that PMU. */
hws_status hws_parse_listed_event(hws_cores *cores, const char *name, hws_perf_event *event,
                                  hws_error *error);
hws_status hws_parse_tracepoint(const hws_os *os, const char *system, const char *name, hws_perf_event *event,
                                hws_error *error);

/* A core PMU's events by their bare names, once each, and the others' as PMU/NAME/. */
void hws_visit_listed_events(hws_cores *cores, hws_event_name_visitor visit, void *arg);

#endif
