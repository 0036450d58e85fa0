#include "proc/target/set.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/sampling/target.h"
#include "os/files.h"
#include "proc/target/lookout.h"
#include "proc/target/names.h"

#define SECOND_NS INT64_C(1000000000)

/* A process gets its name a moment after its id, so each new id is looked at twice, some looks apart. One
 * that is named later is found by the lookout, or else by a scan of all processes, which may take this share
 * of a core. Once the app runs, scans are rarer. */
enum { RECENT_LOOKS = 4, LATEST_IDS = 8, IDLE_PER_SCAN = 700, RARER_WHILE_RUNNING = 4 };
#define MOST_SCAN_PAUSE_NS (5 * SECOND_NS)

typedef struct hws_target_set {
    pthread_mutex_t lock;
    unsigned views;
    const hws_os *os;
    hws_output *output;
    hws_target target;
    hws_family family;
    hws_lookout lookout;
    int loadavg_fd;
    int newest_pids[RECENT_LOOKS + 1]; /* At the last looks, the latest first. */
    int64_t opened_ns;
    int64_t looked_ns;
    int64_t next_scan_ns;
} hws_target_set;

static bool is_app(const hws_target_set *set)
{
    return set->target.kind == HWS_TARGET_APP;
}

static void take_matches(hws_target_set *set, const hws_candidate_list *candidates)
{
    for (size_t at = 0; at < candidates->count; at++) {
        const hws_candidate *one = &candidates->items[at];
        hws_process_names names;
        if (one->stat.has_exited)
            continue;
        hws_read_process_names(set->os, one->pid, &one->stat, &names);
        hws_match match = hws_match_process(&names, set->target.name);
        hws_process *member = match != HWS_NO_MATCH ? hws_family_add(&set->family, one) : NULL;
        if (member != NULL) {
            member->is_root |= match == HWS_MATCHES;
            hws_set_target_found(set->output);
        } else {
            hws_lookout_consider(&set->lookout, one);
        }
    }
}

/* Descendants first: a worker that has its server's name has inherited that one's counters. */
static void take_in(hws_target_set *set, const hws_candidate_list *candidates)
{
    hws_family_adopt(&set->family, candidates);
    size_t before = set->family.census.count;
    if (is_app(set))
        take_matches(set, candidates);
    if (set->family.census.count > before)
        hws_family_adopt(&set->family, candidates);
}

static void scan(hws_target_set *set, int64_t now_ns)
{
    const hws_os *os = set->os;
    int64_t before_ns = os->now(os, CLOCK_THREAD_CPUTIME_ID);
    hws_candidate_list all = {.os = os};
    hws_visit_pids(os, "/proc", hws_add_candidate, &all);
    take_in(set, &all);
    free(all.items);
    int64_t pause_ns = IDLE_PER_SCAN * (os->now(os, CLOCK_THREAD_CPUTIME_ID) - before_ns);
    int64_t least_ns = set->newest_pids[0] != 0 ? SECOND_NS : HWS_TARGET_POLL_NS;
    pause_ns = pause_ns < least_ns ? least_ns : pause_ns < MOST_SCAN_PAUSE_NS ? pause_ns : MOST_SCAN_PAUSE_NS;
    bool is_routine = set->family.census.count > 0 && set->newest_pids[0] != 0;
    set->next_scan_ns = now_ns + pause_ns * (is_routine ? RARER_WHILE_RUNNING : 1);
}

static void look_at_new_ids(hws_target_set *set, int64_t now_ns)
{
    const int *newest = set->newest_pids;
    hws_candidate_list recent = {.os = set->os};
    if (hws_target_pid(set->output) == 0 || set->family.census.number % (RECENT_LOOKS + 1) == 0)
        hws_lookout_list_renamed(&set->lookout, now_ns, &recent);
    int again_after = newest[RECENT_LOOKS];
    int again_until = newest[RECENT_LOOKS - 1];
    /* Where names do not matter, only the very latest ids can have been missed, by being given out before
     * /proc showed them. */
    if (!is_app(set) && again_until - again_after > LATEST_IDS)
        again_after = again_until - LATEST_IDS;
    hws_visit_new_pids(set->os, again_after, again_until, hws_add_candidate, &recent);
    hws_visit_new_pids(set->os, newest[1], newest[0], hws_add_candidate, &recent);
    const hws_census *census = &set->family.census;
    uint32_t arrivals = census->arrivals;
    size_t first_new = census->count;
    take_in(set, &recent);
    /* One that has been passed over before may have had children since. */
    bool has_latecomer = false;
    for (size_t at = first_new; census->arrivals != arrivals && at < census->count; at++)
        has_latecomer |= census->processes[at].stat.started_ns + HWS_TICK_NS < set->looked_ns;
    if (has_latecomer) {
        recent.count = 0;
        hws_visit_pids(set->os, "/proc", hws_add_candidate, &recent);
        hws_family_adopt(&set->family, &recent);
    }
    free(recent.items);
}

static void find_newcomers(hws_target_set *set, int64_t now_ns)
{
    int *newest = set->newest_pids;
    memmove(newest + 1, newest, RECENT_LOOKS * sizeof *newest);
    newest[0] = hws_newest_pid(set->os, set->loadavg_fd);
    /* A newcomer's time counts from its birth if it can be given to the time that it belongs to: always in
     * the gap while an app is waited for, and otherwise if it is young. */
    int64_t from_ns =
        set->looked_ns - (set->family.census.count == 0 ? MOST_SCAN_PAUSE_NS + SECOND_NS
                                                        : (RECENT_LOOKS + 1) * HWS_TARGET_POLL_NS);
    set->family.old_before_ns = from_ns > set->opened_ns ? from_ns : set->opened_ns;
    /* An Android app may not read the newest id. */
    if (now_ns >= set->next_scan_ns && (is_app(set) || newest[0] == 0))
        scan(set, now_ns);
    else if (newest[0] != 0)
        look_at_new_ids(set, now_ns);
}

/* The oldest root that runs, or 0. */
static int main_pid(const hws_census *census)
{
    const hws_process *oldest = NULL;
    for (size_t at = 0; at < census->count; at++) {
        const hws_process *one = &census->processes[at];
        if (one->is_root && !one->stat.has_exited &&
            (oldest == NULL || one->stat.started_ns < oldest->stat.started_ns))
            oldest = one;
    }
    return oldest != NULL ? oldest->pid : 0;
}

static void mark(const hws_target_set *set, hws_marker_kind kind, int64_t time_ns)
{
    char text[HWS_TEXT_SIZE];
    snprintf(text, sizeof text, "%.200s %s", set->target.name,
             kind == HWS_MARKER_TARGET_STARTED ? "started" : "exited");
    hws_add_own_marker(set->output, kind, time_ns, text);
}

static void follow_main_process(hws_target_set *set, int64_t now_ns)
{
    const hws_census *census = &set->family.census;
    int before = hws_target_pid(set->output);
    int pid = main_pid(census);
    if (pid == before)
        return;
    if (!is_app(set) && pid == 0) {
        hws_set_target_ended(set->output);
        return;
    }
    hws_set_target_pid(set->output, pid);
    bool is_restart = pid != 0 && hws_census_find(census, pid)->joined_at == census->number;
    if (is_app(set) && before != 0 && (pid == 0 || is_restart))
        mark(set, HWS_MARKER_TARGET_EXITED, now_ns);
    if (is_app(set) && pid != 0 && (before == 0 || is_restart))
        mark(set, HWS_MARKER_TARGET_STARTED, now_ns);
    if (pid == 0 && set->next_scan_ns > now_ns + SECOND_NS)
        set->next_scan_ns = now_ns + SECOND_NS;
}

static void update(hws_target_set *set, int64_t now_ns)
{
    if (set->family.inherits || is_app(set))
        find_newcomers(set, now_ns);
    hws_family_read(&set->family);
    set->looked_ns = now_ns;
    /* A launched command exists even where /proc is another device's dump. */
    if (set->target.kind != HWS_TARGET_COMMAND || set->family.census.count > 0 || set->os->sysroot == NULL)
        follow_main_process(set, now_ns);
    if (set->family.census.is_partial)
        hws_add_note(set->output, "app.* is not measured: the target has more than 4096 processes",
                     "measure its cgroup instead");
}

static hws_status add_root(hws_target_set *set, int pid, hws_error *error)
{
    const hws_os *os = set->os;
    hws_candidate root = {.pid = pid};
    bool runs = pid > 0 && hws_read_process(os, pid, &root.stat) && !root.stat.has_exited;
    if (runs && root.stat.is_thread)
        runs = hws_read_process(os, root.pid = hws_process_of_thread(os, pid), &root.stat);
    if (runs) {
        hws_process *member = hws_family_add(&set->family, &root);
        if (member != NULL)
            member->is_root = true;
        return member != NULL ? HWS_OK : hws_fail_memory(error);
    }
    if (set->target.kind == HWS_TARGET_COMMAND)
        return HWS_OK;
    int fd = hws_open_file(os, "/proc/%d/stat", pid);
    if (fd < 0 && fd != -ENOENT && fd != -ESRCH)
        return hws_fail_system(error, HWS_ERR_NO_TARGET, -fd, "cannot look at process %d", pid);
    hws_close_file(os, &fd);
    hws_set_error(error, HWS_ERR_NO_TARGET, 0, "there is no process %d", pid);
    hws_set_remedy(error, "`ps -A` shows the running ones; a target that is named as an app is waited for");
    return HWS_ERR_NO_TARGET;
}

static hws_status find_first_members(hws_target_set *set, const hws_request *request, hws_error *error)
{
    hws_census *census = &set->family.census;
    hws_status status = is_app(set) ? HWS_OK : add_root(set, set->target.pid, error);
    for (size_t at = 0; status == HWS_OK && set->target.kind == HWS_TARGET_PROCESS && at < request->pid_count;
         at++)
        status = add_root(set, request->pids[at], error);
    if (status != HWS_OK)
        return status;
    if (is_app(set) || (set->target.kind == HWS_TARGET_PROCESS && set->family.inherits))
        scan(set, set->opened_ns);
    if (census->count > 0) {
        hws_set_target_pid(set->output, main_pid(census));
    } else if (is_app(set)) {
        char cause[HWS_TEXT_SIZE];
        snprintf(cause, sizeof cause, "Waiting for %.200s, which was not running at the start",
                 set->target.name);
        hws_add_note(set->output, cause, NULL);
    }
    hws_family_read(&set->family);
    return HWS_OK;
}

static hws_status open_set(hws_target_set *set, const hws_request *request, hws_output *output,
                           hws_error *error)
{
    const hws_os *os = request->os;
    int64_t now_ns = os->now(os, CLOCK_BOOTTIME);
    *set = (hws_target_set){
        .os = os,
        .output = output,
        .target = request->target,
        .family = {.os = os,
                   .inherits = !request->no_inherit,
                   .command = request->target.kind == HWS_TARGET_COMMAND ? request->target.pid : 0},
        .lookout = {os, now_ns},
        .loadavg_fd = hws_open_file(os, "/proc/loadavg"),
        .opened_ns = now_ns,
        .looked_ns = now_ns,
    };
    pthread_mutex_init(&set->lock, NULL);
    int newest = hws_newest_pid(os, set->loadavg_fd);
    for (int at = 0; at <= RECENT_LOOKS; at++)
        set->newest_pids[at] = newest;
    return find_first_members(set, request, error);
}

hws_status hws_target_join(hws_target_view *view, const hws_request *request, hws_output *output,
                           hws_error *error)
{
    hws_target_set **shared = hws_target_set_of(output);
    hws_status status = HWS_OK;
    if (*shared == NULL) {
        if ((*shared = malloc(sizeof **shared)) == NULL)
            return hws_fail_memory(error);
        status = open_set(*shared, request, output, error);
    }
    view->set = *shared;
    view->set->views++;
    return status;
}

static void copy_census(hws_census *copy, const hws_census *census)
{
    hws_process *processes = copy->processes;
    if (census->count > copy->count &&
        (processes = realloc(processes, census->count * sizeof *processes)) == NULL) {
        copy->is_partial = true;
        return;
    }
    *copy = *census;
    copy->processes = processes;
    if (census->count > 0)
        memcpy(processes, census->processes, census->count * sizeof *processes);
}

void hws_target_look(hws_target_view *view, int64_t max_age_ns)
{
    hws_target_set *set = view->set;
    pthread_mutex_lock(&set->lock);
    int64_t now_ns = set->os->now(set->os, CLOCK_BOOTTIME);
    if (now_ns - set->looked_ns >= max_age_ns)
        update(set, now_ns);
    if (view->census.number != set->family.census.number)
        copy_census(&view->census, &set->family.census);
    pthread_mutex_unlock(&set->lock);
}

static hws_id_list threads_now(hws_target_view *view)
{
    hws_target_look(view, 0);
    return hws_census_threads(view->set->os, &view->census);
}

int hws_target_attach(hws_target_view *view, int (*attach)(void *arg, const hws_id_list *threads), void *arg)
{
    enum { MOST_TRIES = 4 };
    int result = 0;
    hws_id_list threads = threads_now(view);
    bool is_unsure = true;
    for (int tries = 0; result == 0 && is_unsure && tries < MOST_TRIES; tries++) {
        result = attach(arg, &threads);
        hws_id_list after = threads_now(view);
        is_unsure = false;
        for (size_t at = 0; at < after.count; at++)
            is_unsure |= hws_id_list_find(&threads, after.ids[at]) == NULL;
        free(threads.ids);
        threads = after;
    }
    free(threads.ids);
    return result;
}

void hws_target_leave(hws_target_view *view)
{
    hws_target_set *set = view->set;
    free(view->census.processes);
    *view = (hws_target_view){0};
    if (set == NULL || --set->views > 0)
        return;
    *hws_target_set_of(set->output) = NULL;
    hws_family_close(&set->family);
    hws_lookout_close(&set->lookout);
    hws_close_file(set->os, &set->loadavg_fd);
    pthread_mutex_destroy(&set->lock);
    free(set);
}
