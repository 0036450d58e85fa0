/* The processes of a sampler's target: those that match, and unless `no_inherit` all their descendants. Every
 * source that measures processes joins this one set, so that all series cover the same. */
#ifndef HWS_PROC_TARGET_SET_H
#define HWS_PROC_TARGET_SET_H

#include "core/source.h"
#include "proc/target/family.h"

/* How often the set should be looked at. */
#define HWS_TARGET_POLL_NS INT64_C(100000000)

/* One source's hold on the set. All zero until it joins. */
typedef struct hws_target_view {
    struct hws_target_set *set;
    hws_census census; /* This source's own copy, as of its last look. */
} hws_target_view;

static inline bool hws_target_has_processes(const hws_target *target)
{
    return target->kind == HWS_TARGET_PROCESS || target->kind == HWS_TARGET_COMMAND ||
           target->kind == HWS_TARGET_APP;
}

/* From open(), for a target that has processes. Fails with HWS_ERR_NO_TARGET if a pid is not running. */
hws_status hws_target_join(hws_target_view *view, const hws_request *request, hws_output *output,
                           hws_error *error);
/* Not for the sampling thread. Brings the view up to date, reading /proc unless some source has done so
 * within `max_age_ns`. That also keeps hws_target_pid(), marks an app's starts and exits, and ends the
 * sampler when the last of its pids has exited. */
void hws_target_look(hws_target_view *view, int64_t max_age_ns);
/* Has `attach` open inherited events on every thread, and gives its result. A thread or child born meanwhile
 * has inherited them or not, and nothing tells which, so `attach` may be called again, and must then begin
 * afresh. */
int hws_target_attach(hws_target_view *view, int (*attach)(void *arg, const hws_id_list *threads), void *arg);
void hws_target_leave(hws_target_view *view);

#endif
