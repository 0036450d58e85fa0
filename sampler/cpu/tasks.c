#include "cpu/tasks.h"

#include <errno.h>
#include <stdlib.h>

/* With one lane for each kind of core, a thread's time on each kind is known only while those lanes are all
 * there is. And where sysfs is closed, only naming a CPU reaches that CPU's PMU. */
bool hws_threads_need_each_cpu(const hws_plan *plan)
{
    const hws_cores *cores = &plan->access.cores;
    size_t groups = hws_plan_groups_by(plan, HWS_BY_CORE);
    if (groups > 0 && cores->pmus[0].name[0] == '\0')
        return cores->topology.cluster_count > 1;
    for (size_t at = 0; at < plan->group_count; at++)
        if (plan->groups[at].first->by == HWS_BY_CORE && plan->groups[at].pmus != hws_all_pmus(cores))
            return true;
    return groups > 1 && cores->pmu_count > 1;
}

hws_status hws_explain_process(const hws_os *os, int result, int pid, hws_heirs heirs, hws_error *error)
{
    if (result != -EINVAL || heirs != HWS_NEW_THREADS)
        return hws_access_explain(os, result, pid, error);
    hws_set_error(error, HWS_ERR_UNSUPPORTED, 0, "this kernel cannot count new threads without new children");
    hws_set_remedy(error, "include the target's descendants, or use Linux 5.13 or later");
    return HWS_ERR_UNSUPPORTED;
}

/* Threads may end meanwhile. Gives -ESRCH if none is left. */
static int open_threads(hws_survey *survey, const hws_id_list *threads, hws_heirs heirs, bool skips_denied)
{
    int outcome = -ESRCH;
    for (size_t at = 0; at < threads->count; at++) {
        int result = hws_survey_open(survey, (hws_place){.pid = threads->ids[at], .cpu = -1, .heirs = heirs});
        bool is_denied = result == -EACCES || result == -EPERM;
        if (result == 0)
            outcome = 0;
        else if (result != -ESRCH && !(is_denied && skips_denied))
            return result;
    }
    return outcome;
}

typedef struct {
    hws_survey *survey;
    hws_heirs heirs;
} attempt;

static int try_threads(void *arg, const hws_id_list *threads)
{
    const attempt *one = arg;
    hws_survey_discard(one->survey);
    return open_threads(one->survey, threads, one->heirs, false);
}

hws_status hws_open_processes(hws_survey *survey, hws_target_view *view, hws_heirs heirs, hws_error *error)
{
    int result = hws_target_attach(view, try_threads, &(attempt){survey, heirs});
    if (result == 0)
        return HWS_OK;
    hws_survey_discard(survey);
    if (result == -ESRCH)
        return hws_fail(error, HWS_ERR_NO_TARGET, "the target has exited");
    return hws_explain_process(survey->os, result, 1, heirs, error);
}

hws_status hws_open_own_processes(hws_survey *survey, hws_error *error)
{
    const hws_os *os = survey->os;
    /* All are listed before any is opened, or a new child could be counted twice. */
    hws_id_list threads = hws_list_all_threads(os);
    int result = open_threads(survey, &threads, HWS_NEW_THREADS_AND_CHILDREN, true);
    free(threads.ids);
    return result == 0 ? HWS_OK : hws_access_explain(os, result == -ESRCH ? -EACCES : result, -1, error);
}
