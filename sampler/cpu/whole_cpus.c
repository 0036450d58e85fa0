#include "cpu/whole_cpus.h"

#include <errno.h>

#include "proc/cgroup.h"

hws_status hws_cgroup_open(const hws_os *os, const char *path, int *fd, hws_error *error)
{
    char folder[HWS_PATH_SIZE];
    hws_status status = hws_find_cgroup(os, path, folder, error);
    if (status == HWS_OK && (*fd = hws_open_file(os, "%s", folder)) < 0)
        return hws_fail_system(error, HWS_ERR_DENIED, -*fd, "cannot open %s", folder);
    return status;
}

/* Version 2 gives its cgroups that controller only once any other has been switched on. */
static hws_status explain(const hws_survey *survey, int result, int cgroup_fd, hws_error *error)
{
    if (cgroup_fd < 0 || (result != -EBADF && result != -ENOENT))
        return hws_access_explain(survey->os, result, -1, error);
    hws_set_error(error, HWS_ERR_UNSUPPORTED, 0, "that cgroup has no perf_event controller");
    hws_set_remedy(error, "name one below /sys/fs/cgroup/perf_event, or one of version 2 after "
                          "`echo +pids | sudo tee /sys/fs/cgroup/cgroup.subtree_control`");
    return HWS_ERR_UNSUPPORTED;
}

hws_status hws_open_missing_cpus(hws_survey *survey, int cgroup_fd, hws_error *error)
{
    const hws_topology *topology = &survey->table.plan->access.cores.topology;
    bool has_site[HWS_MAX_CPUS] = {false};
    hws_survey_sweep(survey);
    for (const hws_post *post = survey->posts; post != NULL; post = post->next)
        if (hws_post_state_of(post) != HWS_POST_VACANT)
            has_site[post->site.place.cpu] = true;
    char list[4096] = "";
    bool is_online[HWS_MAX_CPUS] = {false};
    /* Backwards, which leaves the survey's list in order. */
    for (int cpu = (int)topology->cpu_count - 1; cpu >= 0; cpu--) {
        if (has_site[cpu] || topology->cluster_of[cpu] < 0)
            continue;
        if (list[0] == '\0' &&
            hws_read_text(survey->os, list, sizeof list, "/sys/devices/system/cpu/online") > 0)
            hws_parse_cpu_list(list, is_online, HWS_MAX_CPUS);
        if (list[0] != '\0' && !is_online[cpu])
            continue;
        int result =
            hws_survey_open(survey, (hws_place){.pid = cgroup_fd, .cpu = cpu, .is_cgroup = cgroup_fd >= 0});
        if (result != 0 && result != -ENODEV)
            return explain(survey, result, cgroup_fd, error);
    }
    return HWS_OK;
}

hws_status hws_open_uncore(hws_survey *survey, hws_error *error)
{
    const hws_plan *plan = survey->table.plan;
    bool is_used[HWS_MAX_CPUS] = {false};
    for (size_t at = 0; at < plan->group_count; at++)
        hws_parse_cpu_list(plan->groups[at].first->cpumask, is_used, HWS_MAX_CPUS);
    int result = 0;
    for (int cpu = 0; result == 0 && cpu < HWS_MAX_CPUS; cpu++)
        if (is_used[cpu])
            result = hws_survey_open(survey, (hws_place){.pid = -1, .cpu = cpu, .is_uncore = true});
    return result == 0 ? HWS_OK : hws_access_explain(survey->os, result, -1, error);
}
