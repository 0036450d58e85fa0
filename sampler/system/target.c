/* The source that has no counters: it checks that the target exists, and follows its process for the others.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "proc/cgroup.h"
#include "proc/processes.h"
#include "system/apps.h"

#define POLL_NS INT64_C(100000000)

/* A process gets its name a moment after its id, so each new id is looked at twice, some polls apart. One
 * that is named much later, as by a script's exec or from Android's pool of spare processes, is found by a
 * scan of all processes, which may take this share of a core. */
enum { RECENT_POLLS = 4, IDLE_PER_SCAN = 700 };
#define LEAST_SCAN_PAUSE_NS INT64_C(1000000000)
#define MOST_SCAN_PAUSE_NS INT64_C(5000000000)

typedef struct {
    const hws_request *request;
    hws_output *output;
    int stat_fd; /* The process's, or -1 while there is none. */
    int loadavg_fd;
    int newest_pids[RECENT_POLLS + 1]; /* At the last polls, the latest first. */
    int64_t next_scan_ns;              /* 0 at the start of a wait. */
} follower;

static void list(const hws_query *query)
{
}

static void describe(const hws_context *context, hws_topic topic, const hws_target *target, hws_facts *facts)
{
    if (topic == HWS_TOPIC_APPS)
        hws_describe_apps(context->os, facts);
}

static void mark(const follower *f, int64_t time_ns, const char *what)
{
    char text[HWS_TEXT_SIZE];
    snprintf(text, sizeof text, "%.200s %s", f->request->target.name, what);
    hws_add_marker(f->output, time_ns, text);
}

static void scan(follower *f, hws_app_search *search, int64_t now_ns)
{
    const hws_os *os = f->request->os;
    int64_t before_ns = os->now(os, CLOCK_THREAD_CPUTIME_ID);
    hws_visit_pids(os, "/proc", hws_app_search_consider, search);
    int64_t pause_ns = IDLE_PER_SCAN * (os->now(os, CLOCK_THREAD_CPUTIME_ID) - before_ns);
    pause_ns = pause_ns < MOST_SCAN_PAUSE_NS ? pause_ns : MOST_SCAN_PAUSE_NS;
    f->next_scan_ns = now_ns + (pause_ns > LEAST_SCAN_PAUSE_NS ? pause_ns : LEAST_SCAN_PAUSE_NS);
}

static bool find_app(follower *f, int64_t now_ns)
{
    const hws_os *os = f->request->os;
    hws_app_search search = {os, f->request->target.name};
    int *newest = f->newest_pids;
    int newest_now = hws_newest_pid(os, f->loadavg_fd);
    for (int at = RECENT_POLLS; at >= 0; at--)
        newest[at] = at == 0 || f->next_scan_ns == 0 ? newest_now : newest[at - 1];
    if (now_ns >= f->next_scan_ns) {
        scan(f, &search, now_ns);
    } else if (newest_now != 0) {
        hws_visit_new_pids(os, newest[1], newest[0], hws_app_search_consider, &search);
        hws_visit_new_pids(os, newest[RECENT_POLLS], newest[RECENT_POLLS - 1], hws_app_search_consider,
                           &search);
    }
    if (search.pid == 0 || (f->stat_fd = hws_open_file(os, "/proc/%d/stat", search.pid)) < 0)
        return false;
    f->next_scan_ns = 0;
    hws_set_target_pid(f->output, search.pid);
    return true;
}

static hws_status check_process(follower *f, hws_error *error)
{
    const hws_target *target = &f->request->target;
    hws_process_stat stat;
    f->stat_fd = hws_open_file(f->request->os, "/proc/%d/stat", target->pid);
    if (f->stat_fd >= 0 && hws_reread_process(f->request->os, f->stat_fd, &stat) && !stat.has_exited)
        return HWS_OK;
    /* A launched command exists, even where /proc is another device's dump. */
    if (target->kind == HWS_TARGET_COMMAND)
        return HWS_OK;
    if (f->stat_fd < 0 && f->stat_fd != -ENOENT && f->stat_fd != -ESRCH)
        return hws_fail_system(error, HWS_ERR_NO_TARGET, -f->stat_fd, "cannot look at process %d",
                               target->pid);
    hws_set_error(error, HWS_ERR_NO_TARGET, 0, "there is no process %d", target->pid);
    hws_set_remedy(error, "`ps -A` shows the running ones; --app NAME waits for one to start");
    return HWS_ERR_NO_TARGET;
}

static hws_status open_target(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                              hws_error *error)
{
    hws_target_kind kind = request->target.kind;
    char folder[HWS_PATH_SIZE];
    if (kind == HWS_TARGET_CGROUP)
        return hws_find_cgroup(request->os, request->target.name, folder, error);
    if (kind != HWS_TARGET_PROCESS && kind != HWS_TARGET_COMMAND && kind != HWS_TARGET_APP)
        return HWS_OK;
    follower *f = *self = calloc(1, sizeof *f);
    if (f == NULL)
        return hws_fail_memory(error);
    *f = (follower){.request = request, .output = output, .stat_fd = -1, .loadavg_fd = -1};
    pace->poll_ns = POLL_NS;
    if (kind != HWS_TARGET_APP)
        return check_process(f, error);
    f->loadavg_fd = hws_open_file(request->os, "/proc/loadavg");
    if (!find_app(f, request->os->now(request->os, CLOCK_BOOTTIME))) {
        char cause[HWS_TEXT_SIZE];
        snprintf(cause, sizeof cause, "Waiting for %.200s, which was not running at the start",
                 request->target.name);
        hws_add_note(output, cause, NULL);
    }
    return HWS_OK;
}

static void poll_target(void *self, const hws_interval *interval)
{
    follower *f = self;
    const hws_os *os = f->request->os;
    bool is_app = f->request->target.kind == HWS_TARGET_APP;
    hws_process_stat stat;
    if (f->stat_fd >= 0 && (!hws_reread_process(os, f->stat_fd, &stat) || stat.has_exited)) {
        hws_close_file(os, &f->stat_fd);
        if (!is_app) {
            hws_set_target_ended(f->output);
            return;
        }
        hws_set_target_pid(f->output, 0);
        mark(f, interval->end_ns, "exited");
    }
    if (is_app && f->stat_fd < 0 && find_app(f, interval->end_ns))
        mark(f, interval->end_ns, "started");
}

static void close_target(void *self)
{
    follower *f = self;
    hws_close_file(f->request->os, &f->stat_fd);
    hws_close_file(f->request->os, &f->loadavg_fd);
    free(f);
}

const hws_source hws_target_source = {
    .name = "target",
    .always_open = true,
    .list = list,
    .describe = describe,
    .open = open_target,
    .poll = poll_target,
    .close = close_target,
};
