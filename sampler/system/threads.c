/* The CPU time of each of the target's threads. A thread gets a stream of its own once it is busy, or from
 * its first work if every thread was asked for. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/lines.h"
#include "system/family.h"

enum { MAX_THREADS = 512, MAX_BUSY_STREAMS = 32, BUSY_SHARE = HWS_WHOLE / 10 };

typedef struct {
    int tid;
    int fd;
    bool in_ticks; /* The file is its stat, since the kernel keeps no schedstat. */
    bool has_had_stream;
    int64_t cpu_ns;
    int64_t read_ns; /* The end of the interval in which `cpu_ns` was read. */
    hws_ring *ring;
} thread;

typedef struct {
    hws_panel *panel;
    hws_family family;
    thread *threads; /* By tid. */
    size_t count;
    unsigned stream_count;
    bool has_overflowed;  /* From then on, a thread that is not known may still be old. */
    int64_t explained_ns; /* The family's CPU time at the last reading, plus its threads' since. */
    int listing_pid;
    int64_t listed_as_read_ns; /* 0 if the threads being listed are new, so that all their time counts. */
} thread_set;

static const hws_counter counters[] = {
    {"app.busiest_thread", HWS_GAUGE, "%", "Target",
     "The CPU time of the target's busiest thread, where 100% is one core.", NULL, "overview app.process"},
    {NULL},
};

static void open_threads(hws_panel *panel)
{
    thread_set *set = panel->self;
    set->panel = panel;
    if (hws_family_open(&set->family, panel))
        hws_panel_add(panel, "app.busiest_thread", NULL, HWS_PERCENT_SCALE, -1);
}

/* HWS_NOT_MEASURED once the thread has ended. */
static int64_t read_cpu_ns(const hws_os *os, const thread *t)
{
    if (t->in_ticks) {
        hws_process_stat stat;
        return hws_reread_process(os, t->fd, &stat) ? stat.cpu_ns : HWS_NOT_MEASURED;
    }
    char text[80];
    const char *at = text;
    int64_t cpu_ns;
    hws_reread_text(os, t->fd, text, sizeof text);
    return hws_take_number(&at, &cpu_ns) ? cpu_ns : HWS_NOT_MEASURED;
}

static void add_thread(void *arg, int tid)
{
    thread_set *set = arg;
    const hws_os *os = set->panel->request->os;
    size_t place = set->count;
    while (place > 0 && set->threads[place - 1].tid >= tid)
        place--;
    if (place < set->count && set->threads[place].tid == tid)
        return;
    if (set->count == MAX_THREADS) {
        set->has_overflowed = true;
        hws_add_note(set->panel->output, "Only 512 of the target's threads are watched at a time", NULL);
        return;
    }
    if (set->count == HWS_MANY_FILES)
        os->raise_descriptor_limit(os);
    thread t = {.tid = tid, .fd = hws_open_file(os, "/proc/%d/task/%d/schedstat", set->listing_pid, tid)};
    /* Some kernels have the file but leave it at zero. */
    if (t.fd < 0 || read_cpu_ns(os, &t) <= 0) {
        hws_close_file(os, &t.fd);
        t.fd = hws_open_file(os, "/proc/%d/task/%d/stat", set->listing_pid, tid);
        t.in_ticks = true;
    }
    if (t.fd < 0 || !HWS_GROW(set->threads, set->count)) {
        hws_close_file(os, &t.fd);
        return;
    }
    memmove(&set->threads[place + 1], &set->threads[place], (set->count++ - place) * sizeof t);
    t.read_ns = set->listed_as_read_ns;
    t.cpu_ns = t.read_ns != 0 ? read_cpu_ns(os, &t) : 0;
    set->threads[place] = t;
}

static void add_stream(thread_set *set, thread *t)
{
    const hws_panel *panel = set->panel;
    char part[HWS_PART_SIZE];
    char name[32];
    snprintf(part, sizeof part, "tid%d", t->tid);
    hws_read_text(panel->request->os, name, sizeof name, "/proc/%d/comm", t->tid);
    hws_stream_plan plan = {&(hws_column){"app.cpu_time", part}, 1, panel->period_ns, name};
    t->has_had_stream = true;
    set->stream_count++;
    hws_error error;
    if (hws_add_stream(panel->output, &plan, &t->ring, &error) == HWS_ERR_LIMIT)
        hws_add_note(panel->output, "Some threads have no series of their own: there are too many", NULL);
}

static void record_thread(thread_set *set, thread *t, int64_t used_ns, const hws_interval *interval)
{
    const hws_request *request = set->panel->request;
    bool is_busy = hws_share(used_ns, interval->end_ns - interval->start_ns) >= BUSY_SHARE;
    if (!t->has_had_stream && hws_request_has(request, "app.cpu_time") &&
        (request->per_thread ? used_ns > 0 : is_busy && set->stream_count < MAX_BUSY_STREAMS))
        add_stream(set, t);
    int64_t *row = t->ring != NULL ? hws_row_begin(t->ring) : NULL;
    if (row != NULL) {
        *row = used_ns;
        hws_row_commit(t->ring, interval->start_ns, interval->end_ns);
    }
}

/* Reads the threads that have not been read in this interval, and drops those that have ended. Gives the most
 * that one used. */
static int64_t read_known(thread_set *set, const hws_interval *interval)
{
    const hws_os *os = set->panel->request->os;
    int64_t most_ns = HWS_NOT_MEASURED;
    size_t kept = 0;
    for (size_t at = 0; at < set->count; at++) {
        thread t = set->threads[at];
        if (t.read_ns != interval->end_ns) {
            int64_t used_ns = hws_growth(&t.cpu_ns, read_cpu_ns(os, &t));
            t.read_ns = interval->end_ns;
            if (used_ns >= 0) {
                set->explained_ns += used_ns;
                record_thread(set, &t, used_ns, interval);
            }
            most_ns = used_ns > most_ns ? used_ns : most_ns;
        }
        if (t.cpu_ns != HWS_NOT_MEASURED) {
            set->threads[kept++] = t;
            continue;
        }
        hws_close_file(os, &t.fd);
        if (t.ring != NULL)
            hws_end_stream(t.ring);
    }
    set->count = kept;
    return most_ns;
}

static void list_threads(thread_set *set, const hws_interval *interval, bool family_is_new)
{
    for (size_t at = 0; at < set->family.count; at++) {
        const hws_member *member = &set->family.members[at];
        char folder[HWS_PATH_SIZE];
        snprintf(folder, sizeof folder, "/proc/%d/task", member->pid);
        set->listing_pid = member->pid;
        bool may_be_old = set->has_overflowed || (family_is_new && hws_member_predates(member, interval));
        set->listed_as_read_ns = may_be_old ? interval->end_ns : 0;
        hws_visit_pids(set->panel->request->os, folder, add_thread, set);
    }
}

/* Listing a process's threads costs more than reading them all, so it waits until their number is wrong. */
static void read_threads(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    thread_set *set = panel->self;
    bool family_is_new = hws_family_refresh(&set->family);
    if (family_is_new)
        set->explained_ns = 0;
    int64_t most_ns = read_known(set, interval);
    int64_t expected = 0;
    for (size_t at = 0; at < set->family.count; at++)
        expected += set->family.members[at].stat.threads;
    if (family_is_new || expected != (int64_t)set->count) {
        list_threads(set, interval, family_is_new);
        int64_t most_of_new_ns = read_known(set, interval);
        most_ns = most_of_new_ns > most_ns ? most_of_new_ns : most_ns;
    }
    /* Threads that have ended cannot be read, and one of them may have been the busiest. */
    int64_t total_ns = hws_family_cpu_ns(&set->family);
    bool has_baseline =
        set->family.count > 0 && !(family_is_new && hws_member_predates(set->family.members, interval));
    int64_t unseen_ns = has_baseline ? total_ns - set->explained_ns : 0;
    set->explained_ns = total_ns;
    if (set->has_overflowed || unseen_ns <= most_ns + 2 * HWS_TICK_NS)
        values[0] = hws_share(most_ns, interval->end_ns - interval->start_ns);
}

static void close_threads(hws_panel *panel)
{
    thread_set *set = panel->self;
    for (size_t at = 0; at < set->count; at++)
        hws_close_file(panel->request->os, &set->threads[at].fd);
    free(set->threads);
    hws_family_close(&set->family);
}

const hws_sensor hws_threads_sensor = {
    .counters = counters,
    .missing = HWS_NO_PROCESS,
    .remedy = HWS_NO_PROCESS_REMEDY,
    .size = sizeof(thread_set),
    .period_ns = 500 * HWS_MS,
    .shortest_ns = 3 * HWS_TICK_NS,
    .open = open_threads,
    .read = read_threads,
    .close = close_threads,
};
