/* Counting on threads. Counters are inherited, so a total has new threads and children from their birth. */
#ifndef HWS_CPU_TASKS_H
#define HWS_CPU_TASKS_H

#include "cpu/survey.h"
#include "proc/target/set.h"

/* Whether a thread needs a site on each CPU for its counts to be scaled rightly. */
bool hws_threads_need_each_cpu(const hws_plan *plan);

/* Opens a site on each thread of the target's processes. */
hws_status hws_open_processes(hws_survey *survey, hws_target_view *view, hws_heirs heirs, hws_error *error);
/* Why a site with these heirs could not be opened on that process. */
hws_status hws_explain_process(const hws_os *os, int result, int pid, hws_heirs heirs, hws_error *error);
/* Every process that this user may count. */
hws_status hws_open_own_processes(hws_survey *survey, hws_error *error);

#endif
