/* The source of CPU counters: perf events, for any target. */
#include <stdlib.h>

#include "cpu/kernel_timing.h"
#include "cpu/listing.h"
#include "cpu/tasks.h"
#include "cpu/threads.h"
#include "cpu/whole_cpus.h"
#include "os/files.h"

/* How soon a CPU that has come back is noticed, and a new thread or app. */
#define CPU_POLL_NS INT64_C(100000000)
#define SLOWEST_CPU_POLL_NS INT64_C(500000000)
#define TASK_POLL_NS INT64_C(50000000)
/* For when only the last poll matters. */
#define RARE_POLL_NS INT64_C(60000000000)

typedef struct {
    const hws_request *request;
    hws_output *output;
    hws_plan plan;
    hws_survey survey; /* Either of these two may stay all zero, and then has nothing to read. */
    hws_survey uncore;
    hws_kernel_timing *timing; /* Reads `survey` in place of tick(), unless NULL. */
    hws_threads threads;
    bool follows_threads;
    int cgroup_fd;
    hws_target_view view;
    hws_heirs heirs;
    uint32_t arrivals; /* Of the census whose threads have sites. */
} cpu_source;

static bool is_used(const hws_survey *survey)
{
    return survey->os != NULL;
}

static hws_layout layout_for(const cpu_source *self)
{
    const hws_cores *cores = &self->plan.access.cores;
    bool per_cpu = self->request->per_cpu;
    bool is_cpu_wide = hws_access_is_cpu_wide(&self->plan.access);
    hws_layout layout = {.on_each_cpu = is_cpu_wide || per_cpu || hws_threads_need_each_cpu(&self->plan),
                         .shows_cpus = per_cpu};
    bool pmus_tell_clusters = true;
    for (unsigned pmu = 0; pmu < cores->pmu_count; pmu++)
        pmus_tell_clusters &= cores->pmus[pmu].cluster >= 0;
    layout.shows_clusters = cores->topology.cluster_count > 1 && (layout.on_each_cpu || pmus_tell_clusters);
    return layout;
}

static hws_status open_target(cpu_source *self, hws_error *error)
{
    const hws_target *target = &self->request->target;
    hws_survey *survey = &self->survey;
    hws_place place = {.cpu = -1};
    switch (self->plan.access.route) {
    case HWS_TARGET_CGROUP:
    case HWS_TARGET_SYSTEM:
        return hws_open_missing_cpus(survey, self->cgroup_fd, error);
    case HWS_TARGET_DEFAULT:
        return hws_open_own_processes(survey, error);
    case HWS_TARGET_PROCESS:
        return hws_open_processes(survey, &self->view, self->heirs, error);
    case HWS_TARGET_APP:
        return HWS_OK;
    case HWS_TARGET_COMMAND:
        place = (hws_place){.pid = target->pid, .cpu = -1, .heirs = self->heirs, .from_exec = true};
        break;
    case HWS_TARGET_THREAD:
        break;
    }
    int result = hws_survey_open(survey, place);
    return result == 0 ? HWS_OK : hws_explain_process(survey->os, result, place.pid, place.heirs, error);
}

/* A command has no descendants yet, so all inherit its counters. */
static bool needs_target_set(const hws_request *request)
{
    return hws_target_has_processes(&request->target) &&
           (request->target.kind != HWS_TARGET_COMMAND || request->per_thread);
}

static hws_status open_survey(cpu_source *self, hws_pace *pace, hws_error *error)
{
    const hws_request *request = self->request;
    hws_target_kind route = self->plan.access.route;
    hws_layout layout = layout_for(self);
    hws_status status = hws_survey_init(&self->survey, &self->plan, &layout, error);
    if (status == HWS_OK && route == HWS_TARGET_CGROUP)
        status = hws_cgroup_open(request->os, request->target.name, &self->cgroup_fd, error);
    if (status == HWS_OK && needs_target_set(request))
        status = hws_target_join(&self->view, request, self->output, error);
    if (status == HWS_OK)
        status = open_target(self, error);
    if (status != HWS_OK)
        return status;

    self->follows_threads = request->per_thread && hws_target_has_processes(&request->target);
    if (self->follows_threads && route == HWS_TARGET_COMMAND)
        hws_threads_expect_exec(&self->threads, request->target.pid);
    if (route == HWS_TARGET_SYSTEM)
        self->timing =
            hws_kernel_timing_new(&self->survey, self->output, request->interval_ns, &pace->poll_ns);
    pace->ticks = self->timing == NULL;
    if (self->timing == NULL && hws_access_is_cpu_wide(&self->plan.access))
        pace->poll_ns = request->interval_ns < CPU_POLL_NS ? CPU_POLL_NS : SLOWEST_CPU_POLL_NS;
    else if (self->follows_threads || route == HWS_TARGET_APP)
        pace->poll_ns = TASK_POLL_NS;
    else if (self->timing == NULL && hws_plan_groups_by(&self->plan, HWS_BY_CORE) > 0)
        pace->poll_ns = RARE_POLL_NS;
    return hws_table_publish(&self->survey.table, self->output, NULL, error);
}

static hws_status open_uncore(cpu_source *self, hws_error *error)
{
    hws_layout layout = {.is_uncore = true, .on_each_cpu = true};
    hws_status status = hws_survey_init(&self->uncore, &self->plan, &layout, error);
    if (status == HWS_OK)
        status = hws_open_uncore(&self->uncore, error);
    return status == HWS_OK ? hws_table_publish(&self->uncore.table, self->output, NULL, error) : status;
}

static void tell_what_is_counted(const cpu_source *self)
{
    static const char *const scopes[] = {
        [HWS_TARGET_DEFAULT] = "own processes", [HWS_TARGET_SYSTEM] = "system",
        [HWS_TARGET_PROCESS] = "process",       [HWS_TARGET_COMMAND] = "command",
        [HWS_TARGET_APP] = "process",           [HWS_TARGET_CGROUP] = "cgroup",
        [HWS_TARGET_THREAD] = "thread"};
    const hws_access *access = &self->plan.access;
    hws_output *output = self->output;
    const hws_os *os = self->request->os;
    hws_add_condition(output, "cpu_route", os->user_id(os) == 0 ? "root" : "direct");
    hws_add_condition(output, "cpu_scope", scopes[access->route]);
    hws_add_condition(output, "cpu_modes", access->user_only ? "user" : "user and kernel");
    hws_add_condition(output, "cpu_timing", self->timing != NULL ? "kernel" : "thread");
    hws_error limits;
    if (hws_access_limits(access, &limits))
        hws_add_note(output, limits.cause, limits.remedy);
    if (is_used(&self->uncore) && access->route != HWS_TARGET_SYSTEM)
        hws_add_note(output, "A PMU that cores share counts the whole system, whatever the target", NULL);
    if (self->request->per_thread && !self->follows_threads)
        hws_add_note(output, "CPU events per thread need a process, an app or a command as the target", NULL);
}

static hws_status open_cpu(const hws_request *request, hws_output *output, hws_pace *pace, void **out,
                           hws_error *error)
{
    cpu_source *self = *out = calloc(1, sizeof *self);
    if (self == NULL)
        return hws_fail_memory(error);
    self->request = request;
    self->output = output;
    self->threads = (hws_threads){.plan = &self->plan, .output = output};
    self->heirs = request->no_inherit ? HWS_NEW_THREADS : HWS_NEW_THREADS_AND_CHILDREN;
    self->cgroup_fd = -1;
    /* A program that counts its own thread needs few descriptors, and may rely on the limit for select(). */
    if (request->target.kind != HWS_TARGET_THREAD)
        request->os->raise_descriptor_limit(request->os);

    hws_status status = hws_plan_make(request, output, &self->plan, error);
    size_t uncore_groups = hws_plan_groups_by(&self->plan, HWS_BY_UNCORE);
    if (status == HWS_OK && self->plan.group_count > uncore_groups)
        status = open_survey(self, pace, error);
    if (status == HWS_OK && uncore_groups > 0)
        status = open_uncore(self, error);
    pace->ticks |= uncore_groups > 0;
    if (status == HWS_OK)
        tell_what_is_counted(self);
    return status;
}

/* A newcomer may be an orphan that has inherited counters after all, so all sites are replaced. */
static void follow_app(cpu_source *self)
{
    hws_survey *survey = &self->survey;
    const hws_census *census = &self->view.census;
    hws_survey_sweep(survey);
    if (census->arrivals == self->arrivals && census->count > 0)
        return;
    hws_error why = {0};
    hws_status status =
        census->count > 0 ? hws_open_processes(survey, &self->view, self->heirs, &why) : HWS_OK;
    hws_survey_release(survey);
    self->arrivals = census->arrivals;
    if (status != HWS_OK && status != HWS_ERR_NO_TARGET)
        hws_add_note(self->output, why.cause, why.remedy);
}

static void follow_cpus(cpu_source *self)
{
    hws_error why = {0};
    if (hws_open_missing_cpus(&self->survey, self->cgroup_fd, &why) != HWS_OK)
        hws_add_note(self->output, why.cause, why.remedy);
}

static hws_status start_cpu(void *arg, int64_t start_ns, hws_error *error)
{
    cpu_source *self = arg;
    hws_target_kind route = self->plan.access.route;
    self->survey.table.since_ns = self->uncore.table.since_ns = start_ns;
    if (self->view.set != NULL)
        hws_target_look(&self->view, HWS_TARGET_POLL_NS);
    if (is_used(&self->survey) && route == HWS_TARGET_APP)
        follow_app(self);
    hws_survey_enable(&self->uncore);
    if (self->timing != NULL)
        hws_kernel_timing_start(self->timing, start_ns);
    else
        hws_survey_enable(&self->survey);
    if (self->follows_threads && route != HWS_TARGET_COMMAND)
        hws_threads_follow(&self->threads, &self->view.census, &(hws_interval){start_ns, start_ns});
    return HWS_OK;
}

static void tick_cpu(void *arg, const hws_interval *interval)
{
    cpu_source *self = arg;
    if (self->timing == NULL)
        hws_survey_tick(&self->survey, interval);
    hws_survey_tick(&self->uncore, interval);
    hws_threads_tick(&self->threads, interval);
}

static void poll_cpu(void *arg, const hws_interval *interval)
{
    cpu_source *self = arg;
    /* The target's source looks at every poll of its own, where it is built in. */
    if (self->view.set != NULL && !interval->last)
        hws_target_look(&self->view, self->follows_threads ? TASK_POLL_NS / 2 : 2 * HWS_TARGET_POLL_NS);
    if (self->follows_threads)
        hws_threads_follow(&self->threads, &self->view.census, interval);
    if (self->timing != NULL)
        hws_kernel_timing_drain(self->timing, interval);
    if (__atomic_exchange_n(&self->survey.table.has_met_silence, false, __ATOMIC_RELAXED))
        hws_note_silent_pmu(self->output);
    if (interval->last)
        return;
    if (hws_access_is_cpu_wide(&self->plan.access))
        follow_cpus(self);
    else if (self->plan.access.route == HWS_TARGET_APP)
        follow_app(self);
    if (self->timing != NULL)
        hws_kernel_timing_wind(self->timing);
    else
        hws_survey_enable(&self->survey);
}

static void close_cpu(void *arg)
{
    cpu_source *self = arg;
    hws_kernel_timing_free(self->timing);
    hws_threads_free(&self->threads);
    hws_survey_free(&self->uncore);
    hws_survey_free(&self->survey);
    hws_close_file(self->request->os, &self->cgroup_fd);
    hws_target_leave(&self->view);
    hws_plan_free(&self->plan);
    free(self);
}

const hws_source hws_cpu_source = {
    .name = "cpu",
    .presets = hws_cpu_presets,
    .list = hws_cpu_list,
    .describe = hws_cpu_describe,
    .open = open_cpu,
    .start = start_cpu,
    .tick = tick_cpu,
    .poll = poll_cpu,
    .close = close_cpu,
};
