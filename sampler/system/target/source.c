/* The source of app.*. It is open even when none of them is wanted: it checks that the target exists, and
 * keeps the set of its processes up to date. */
#include <stdlib.h>

#include "core/plausible.h"
#include "os/files.h"
#include "proc/cgroup.h"
#include "proc/target/set.h"
#include "system/target/apps.h"
#include "system/target/cpu_time.h"
#include "system/target/memory.h"
#include "system/target/threads.h"

#define THREADS_PERIOD_NS INT64_C(500000000)

#define GROUP "Target"
#define PRESET "app.process"
#define IN_OVERVIEW "overview " PRESET

enum { CPU_TIME, CPU_UTIL, USER_TIME, SYSTEM_TIME };

static const hws_counter counters[] = {
    [CPU_TIME] = {"app.cpu_time", HWS_COUNT, "ns", GROUP,
                  "The CPU time of the target's processes. Its parts are threads.", NULL, PRESET},
    [CPU_UTIL] = {"app.cpu_util", HWS_DERIVED, "%", GROUP, "The target's CPU time, where 100% is one core.",
                  "app.cpu_time / seconds / 10000000", IN_OVERVIEW},
    [USER_TIME] = {"app.user_time", HWS_COUNT, "ns", GROUP, "The target's CPU time in user mode.", NULL,
                   PRESET},
    [SYSTEM_TIME] = {"app.system_time", HWS_COUNT, "ns", GROUP, "The target's CPU time in the kernel.", NULL,
                     PRESET},
    {"app.rss", HWS_GAUGE, "bytes", GROUP,
     "The target's resident memory. What its processes share counts once.", NULL, IN_OVERVIEW,
     .traits = HWS_PEAK_MATTERS},
    {"app.threads", HWS_GAUGE, "", GROUP, "How many threads the target has.", NULL, PRESET},
    {"app.busiest_thread", HWS_GAUGE, "%", GROUP,
     "The CPU time of the target's busiest thread, where 100% is one core.", NULL, IN_OVERVIEW},
};

static const hws_preset presets[] = {{PRESET, "The target's CPU time, memory and busiest threads."}, {NULL}};

/* When rows are due. */
typedef struct {
    int64_t period_ns;
    int64_t due_ns;
} rhythm;

typedef struct {
    const hws_request *request;
    int64_t poll_ns;
    int64_t polled_ns;
    rhythm rows;
    rhythm thread_rows;

    hws_target_view view; /* These four stay closed for a cgroup. */
    hws_cpu_time time;
    hws_resident_memory memory;
    hws_thread_times threads;

    int cgroup_fd;
    int64_t cgroup_ns;
    hws_row_writer cgroup_rows;
} target_source;

static bool has_cgroup_time(const hws_os *os, const hws_target *target)
{
    int fd = target->kind == HWS_TARGET_CGROUP && target->name != NULL
                 ? hws_open_cgroup_cpu_time(os, target->name)
                 : -1;
    bool has_file = fd >= 0;
    hws_close_file(os, &fd);
    return has_file;
}

static void list(const hws_query *query)
{
    for (size_t at = 0; at < HWS_LENGTH(counters); at++) {
        hws_counter counter = counters[at];
        if ((at == USER_TIME || at == SYSTEM_TIME) && query->target->kind == HWS_TARGET_COMMAND)
            counter.presets = IN_OVERVIEW;
        if (!hws_query_wants(query, counter.name, counter.presets))
            continue;
        if (!hws_target_has_processes(query->target) &&
            !(at <= CPU_UTIL && has_cgroup_time(query->context->os, query->target))) {
            counter.status = HWS_ERR_UNSUPPORTED;
            counter.reason = "the target is not a process";
            counter.remedy = "choose an app, a process or a command as the target";
            counter.presets = PRESET; /* The overview need not say so. */
        }
        hws_offer(query, &counter);
    }
}

static void describe(const hws_context *context, hws_topic topic, const hws_target *target, hws_facts *facts)
{
    if (topic == HWS_TOPIC_APPS)
        hws_describe_apps(context->os, facts);
}

static hws_status open_cgroup(target_source *source, hws_output *output, hws_error *error)
{
    const hws_request *request = source->request;
    char folder[HWS_PATH_SIZE];
    hws_status status = hws_find_cgroup(request->os, request->target.name, folder, error);
    if (status != HWS_OK || request->counter_count == 0)
        return status;
    if ((source->cgroup_fd = hws_open_cgroup_cpu_time(request->os, request->target.name)) < 0)
        return hws_fail_system(error, HWS_ERR_SYSTEM, -source->cgroup_fd,
                               "cannot read the cgroup's CPU time");
    hws_stream_plan plan = {&(hws_column){counters[CPU_TIME].name}, 1, source->rows.period_ns};
    return hws_add_stream(output, &plan, &source->cgroup_rows.ring, error);
}

static hws_status open_processes(target_source *source, hws_output *output, hws_error *error)
{
    const hws_request *request = source->request;
    hws_status status = hws_target_join(&source->view, request, output, error);
    if (status == HWS_OK)
        status = hws_cpu_time_open(&source->time, request, output, source->rows.period_ns, error);
    if (status == HWS_OK)
        status = hws_resident_memory_open(&source->memory, request, output, source->rows.period_ns, error);
    if (status == HWS_OK)
        status =
            hws_thread_times_open(&source->threads, request, output, source->thread_rows.period_ns, error);
    return status;
}

static hws_status open_target(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                              hws_error *error)
{
    bool is_cgroup = request->target.kind == HWS_TARGET_CGROUP;
    if (!is_cgroup && !hws_target_has_processes(&request->target))
        return HWS_OK;
    target_source *source = *self = calloc(1, sizeof *source);
    if (source == NULL)
        return hws_fail_memory(error);
    /* A long interval is a whole number of polls. */
    int64_t period_ns = request->interval_ns > HWS_TARGET_POLL_NS ? request->interval_ns : HWS_TARGET_POLL_NS;
    int64_t poll_ns = is_cgroup ? period_ns : period_ns / (period_ns / HWS_TARGET_POLL_NS);
    int64_t threads_ns = THREADS_PERIOD_NS / poll_ns * poll_ns;
    *source = (target_source){
        .request = request,
        .poll_ns = poll_ns,
        .rows = {period_ns},
        .thread_rows = {request->per_thread && period_ns < threads_ns ? period_ns : threads_ns},
        .cgroup_fd = -1};
    pace->poll_ns = is_cgroup && request->counter_count == 0 ? 0 : poll_ns;
    return is_cgroup ? open_cgroup(source, output, error) : open_processes(source, output, error);
}

static hws_status start_target(void *self, int64_t start_ns, hws_error *error)
{
    target_source *source = self;
    if (source == NULL)
        return HWS_OK;
    source->polled_ns = source->cgroup_rows.since_ns = start_ns;
    source->rows.due_ns = start_ns + source->rows.period_ns;
    source->thread_rows.due_ns = start_ns + source->thread_rows.period_ns;
    if (source->cgroup_fd >= 0)
        source->cgroup_ns = hws_read_cgroup_cpu_ns(source->request->os, source->cgroup_fd);
    if (source->view.set == NULL)
        return HWS_OK;
    hws_target_look(&source->view, 0);
    hws_cpu_time_start(&source->time, &source->view.census, start_ns);
    hws_resident_memory_start(&source->memory, &source->view.census, start_ns);
    hws_thread_times_start(&source->threads, &source->view.census, start_ns);
    return HWS_OK;
}

static bool is_due(const target_source *source, rhythm *beat, const hws_interval *interval)
{
    if (!interval->last && source->request->interval_ns != 0 &&
        interval->end_ns < beat->due_ns - source->poll_ns / 2)
        return false;
    beat->due_ns = interval->end_ns + beat->period_ns;
    return true;
}

/* What a total gained before a suspend is kept, in a row that skips the time asleep. */
static void skip_suspend(target_source *source, const hws_interval *interval)
{
    hws_row_writer *writers[] = {&source->cgroup_rows, &source->time.rows, &source->memory.rows,
                                 &source->threads.busiest};
    for (size_t at = 0; at < HWS_LENGTH(writers); at++)
        writers[at]->since_ns += interval->start_ns - source->polled_ns;
    source->polled_ns = interval->end_ns;
}

static void poll_target(void *self, const hws_interval *interval)
{
    target_source *source = self;
    skip_suspend(source, interval);
    bool ends_row = is_due(source, &source->rows, interval);
    if (source->view.set == NULL) {
        int64_t used_ns =
            hws_growth(&source->cgroup_ns, hws_read_cgroup_cpu_ns(source->request->os, source->cgroup_fd));
        hws_write_row(&source->cgroup_rows, &used_ns, 1, interval->end_ns);
        return;
    }
    hws_target_look(&source->view, 0);
    const hws_census *census = &source->view.census;
    hws_cpu_time_read(&source->time, census, interval, ends_row);
    if (is_due(source, &source->thread_rows, interval))
        hws_thread_times_read(&source->threads, census, interval);
    hws_resident_memory_read(&source->memory, census, interval, ends_row);
}

static void close_target(void *self)
{
    target_source *source = self;
    hws_thread_times_close(&source->threads);
    hws_resident_memory_close(&source->memory);
    hws_cpu_time_close(&source->time);
    hws_target_leave(&source->view);
    hws_close_file(source->request->os, &source->cgroup_fd);
    free(source);
}

const hws_source hws_target_source = {
    .name = "target",
    .presets = presets,
    .always_open = true,
    .list = list,
    .describe = describe,
    .open = open_target,
    .start = start_target,
    .poll = poll_target,
    .close = close_target,
};
