#include "system/target/threads.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "core/lines.h"
#include "os/descriptors.h"
#include "os/files.h"
#include "system/sensor.h"

/* A thread matters if it is busy in one row, or has done a share of all the work. The second kind has more
 * room, so that early bursts cannot crowd out the hottest. */
enum { MAX_THREADS = 8192, MOST_BUSY_STREAMS = 32, MOST_STREAMS = 256, BUSY_ONE_IN = 10, HOT_ONE_IN = 20 };
#define LEAST_HOT_NS (2 * HWS_TICK_NS)
/* The kernel adds to a running thread's time only at its ticks. */
#define SHORTEST_ROW_NS (3 * HWS_TICK_NS)

typedef struct hws_timed_thread {
    int pid;
    int tid;
    int fd;          /* -1 when descriptors are scarce. */
    bool in_ticks;   /* Its file is stat, since the kernel keeps no schedstat. */
    bool is_read;    /* In this row. */
    bool has_worked; /* In the last row in which it was read. */
    bool has_had_stream;
    int64_t cpu_ns;
    int64_t total_ns; /* Since the start. */
    int64_t known_from_ns;
    hws_ring *ring;
} thread;

/* One reading of all threads. */
typedef struct {
    hws_thread_times *times;
    int64_t start_ns;
    int64_t end_ns;
    int64_t most_ns;
    int64_t sum_ns;
    int pid;     /* These two are of the process being listed. */
    bool is_old; /* What its threads have used so far lies before the row. */
} reading;

hws_status hws_thread_times_open(hws_thread_times *times, const hws_request *request, hws_output *output,
                                 int64_t period_ns, hws_error *error)
{
    *times = (hws_thread_times){.request = request,
                                .output = output,
                                .period_ns = period_ns,
                                .has_parts = hws_request_has(request, "app.cpu_time")};
    bool has_busiest = hws_request_has(request, "app.busiest_thread");
    times->is_wanted = has_busiest || (request->per_thread && times->has_parts);
    hws_stream_plan plan = {&(hws_column){"app.busiest_thread", NULL, HWS_PERCENT_SCALE}, 1, period_ns};
    return has_busiest ? hws_add_stream(output, &plan, &times->busiest.ring, error) : HWS_OK;
}

static int open_file(const hws_os *os, const thread *t)
{
    return hws_open_file(os, "/proc/%d/task/%d/%s", t->pid, t->tid, t->in_ticks ? "stat" : "schedstat");
}

/* HWS_NOT_MEASURED once the thread has ended. */
static int64_t read_cpu_ns(const hws_os *os, const thread *t)
{
    int fd = t->fd >= 0 ? t->fd : open_file(os, t);
    char text[80];
    const char *at = text;
    int64_t cpu_ns = HWS_NOT_MEASURED;
    hws_process_stat stat;
    if (fd >= 0 && t->in_ticks)
        cpu_ns = hws_reread_process(os, fd, &stat) ? stat.cpu_ns : HWS_NOT_MEASURED;
    else if (fd >= 0 && (hws_reread_text(os, fd, text, sizeof text) <= 0 || !hws_take_number(&at, &cpu_ns)))
        cpu_ns = HWS_NOT_MEASURED;
    if (t->fd < 0)
        hws_close_file(os, &fd);
    return cpu_ns;
}

static void add_thread(void *arg, int tid)
{
    const reading *r = arg;
    hws_thread_times *times = r->times;
    const hws_os *os = times->request->os;
    size_t place = times->count;
    while (place > 0 && times->threads[place - 1].tid >= tid)
        place--;
    if (place < times->count && times->threads[place].tid == tid)
        return;
    if (times->count == MAX_THREADS || !HWS_GROW(times->threads, times->count)) {
        times->has_overflowed = true;
        hws_add_note(times->output,
                     "app.busiest_thread is not measured: the target has more than 8192 threads", NULL);
        return;
    }
    bool is_old = r->is_old || times->has_overflowed;
    thread t = {.pid = r->pid,
                .tid = tid,
                .fd = -1,
                .is_read = is_old,
                .known_from_ns = is_old ? r->end_ns : times->start_ns};
    /* Some kernels have schedstat but leave it at zero, as all do until the thread has run. */
    int64_t own_ns = 0;
    if ((t.cpu_ns = read_cpu_ns(os, &t)) == 0)
        hws_read_integer(os, &own_ns, "/proc/self/schedstat");
    if (t.cpu_ns <= 0 && own_ns == 0) {
        t.in_ticks = true;
        t.cpu_ns = read_cpu_ns(os, &t);
    }
    if (t.cpu_ns < 0)
        return;
    t.cpu_ns = is_old ? t.cpu_ns : 0;
    int fd = hws_keep_descriptor(os, open_file(os, &t), HWS_CONVENIENT);
    t.fd = fd >= 0 ? fd : -1;
    memmove(&times->threads[place + 1], &times->threads[place], (times->count++ - place) * sizeof t);
    times->threads[place] = t;
}

static bool matters(const reading *r, const thread *t, int64_t used_ns)
{
    const hws_thread_times *times = r->times;
    if (times->request->per_thread)
        return t->total_ns > 0;
    int64_t row_ns = r->end_ns - r->start_ns;
    bool is_busy = row_ns > SHORTEST_ROW_NS && used_ns >= row_ns / BUSY_ONE_IN;
    bool is_hot = t->total_ns >= LEAST_HOT_NS && t->total_ns >= times->total_ns / HOT_ONE_IN;
    return (is_busy && times->stream_count < MOST_BUSY_STREAMS) ||
           (is_hot && times->stream_count < MOST_STREAMS);
}

static void add_stream(const reading *r, thread *t, int64_t earlier_ns)
{
    hws_thread_times *times = r->times;
    char part[24];
    char name[32];
    snprintf(part, sizeof part, "tid%d", t->tid);
    hws_read_text(times->request->os, name, sizeof name, "/proc/%d/task/%d/comm", t->pid, t->tid);
    hws_stream_plan plan = {&(hws_column){"app.cpu_time", part}, 1, times->period_ns, name};
    t->has_had_stream = true;
    times->stream_count++;
    hws_error error;
    if (hws_add_stream(times->output, &plan, &t->ring, &error) == HWS_ERR_LIMIT)
        hws_add_note(times->output, "Some threads have no series of their own: there are too many", NULL);
    if (t->known_from_ns < r->start_ns)
        hws_write_row(&(hws_row_writer){t->ring, t->known_from_ns}, &earlier_ns, 1, r->start_ns);
}

static void read_thread(reading *r, thread *t)
{
    int64_t used_ns = hws_growth(&t->cpu_ns, read_cpu_ns(r->times->request->os, t));
    t->is_read = true;
    t->has_worked = used_ns > 0;
    if (used_ns < 0)
        return;
    t->total_ns += used_ns;
    r->sum_ns += used_ns;
    r->most_ns = used_ns > r->most_ns ? used_ns : r->most_ns;
    if (!t->has_had_stream && r->times->has_parts && matters(r, t, used_ns))
        add_stream(r, t, t->total_ns - used_ns);
    hws_write_row(&(hws_row_writer){t->ring, r->start_ns}, &used_ns, 1, r->end_ns);
}

/* Reads the threads that have not been read in this row, and drops those that have ended. */
static void read_known(reading *r, bool quiet_ones_too)
{
    hws_thread_times *times = r->times;
    size_t kept = 0;
    for (size_t at = 0; at < times->count; at++) {
        thread t = times->threads[at];
        if (!t.is_read && (quiet_ones_too || t.has_worked || t.ring != NULL))
            read_thread(r, &t);
        if (t.cpu_ns != HWS_NOT_MEASURED) {
            times->threads[kept++] = t;
            continue;
        }
        hws_close_file(times->request->os, &t.fd);
        if (t.ring != NULL)
            hws_end_stream(t.ring);
    }
    times->count = kept;
}

static void list_threads(reading *r, const hws_census *census)
{
    for (size_t at = 0; at < census->count; at++) {
        const hws_process *process = &census->processes[at];
        r->pid = process->pid;
        r->is_old =
            r->start_ns == r->end_ns || (process->is_old && process->joined_at > r->times->census_number);
        hws_visit_threads(r->times->request->os, process->pid, add_thread, r);
    }
}

static void begin_row(hws_thread_times *times, const hws_census *census)
{
    times->census_number = census->number;
    times->census_ns = census->cpu_ns;
    for (size_t at = 0; at < times->count; at++)
        times->threads[at].is_read = false;
}

void hws_thread_times_start(hws_thread_times *times, const hws_census *census, int64_t start_ns)
{
    times->start_ns = times->busiest.since_ns = start_ns;
    if (times->is_wanted)
        list_threads(&(reading){times, start_ns, start_ns}, census);
    begin_row(times, census);
}

static bool is_list_stale(const hws_thread_times *times, const hws_census *census)
{
    int64_t expected = 0;
    for (size_t at = 0; at < census->count; at++) {
        if (census->processes[at].joined_at > times->census_number)
            return true;
        expected += census->processes[at].stat.threads;
    }
    return expected != (int64_t)times->count;
}

/* Most threads sleep, and are read only if the others leave some time unexplained. Listing them costs more
 * still, so it waits until their number is wrong. */
void hws_thread_times_read(hws_thread_times *times, const hws_census *census, const hws_interval *interval)
{
    int64_t end_ns = interval->end_ns;
    if (!times->is_wanted || end_ns <= times->busiest.since_ns)
        return;
    reading r = {times, times->busiest.since_ns, end_ns, .most_ns = HWS_NOT_MEASURED};
    int64_t all_ns = census->cpu_ns - times->census_ns;
    times->total_ns += all_ns;
    read_known(&r, false);
    if (all_ns > r.sum_ns + times->ahead_ns || is_list_stale(times, census) || interval->last ||
        times->request->interval_ns == 0)
        read_known(&r, true);
    else if (r.most_ns < 0 && times->count > 0)
        r.most_ns = 0;
    if (is_list_stale(times, census)) {
        list_threads(&r, census);
        read_known(&r, true);
    }
    int64_t ahead_ns = times->ahead_ns + r.sum_ns - all_ns;
    times->ahead_ns = ahead_ns < 0 ? 0 : ahead_ns < HWS_TICK_NS ? ahead_ns : HWS_TICK_NS;
    /* Threads that have ended cannot be read, and one of them may have been the busiest. */
    bool is_known = r.most_ns >= 0 && all_ns - r.sum_ns <= r.most_ns + 2 * HWS_TICK_NS &&
                    !times->has_overflowed && !census->is_partial && end_ns - r.start_ns > SHORTEST_ROW_NS;
    int64_t share = is_known ? hws_share(r.most_ns, end_ns - r.start_ns) : HWS_NOT_MEASURED;
    hws_write_row(&times->busiest, &share, 1, end_ns);
    begin_row(times, census);
}

void hws_thread_times_close(hws_thread_times *times)
{
    for (size_t at = 0; at < times->count; at++)
        hws_close_file(times->request->os, &times->threads[at].fd);
    free(times->threads);
}
