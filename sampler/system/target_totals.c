/* Running totals that /proc keeps for a target's processes and threads: their I/O, and their waits for a CPU.
 */
#include <errno.h>
#include <stdlib.h>

#include "core/array.h"
#include "core/lines.h"
#include "os/descriptors.h"
#include "os/files.h"
#include "proc/schedule/threads.h"
#include "proc/target/set.h"
#include "system/target/rows.h"

#define GROUP "Target"
#define PRESET "app.io"

enum { IO_COUNTERS = 4, RUNNABLE = IO_COUNTERS, COUNTERS };

static const char *const io_keys[IO_COUNTERS] = {"rchar", "wchar", "read_bytes", "write_bytes"};

static const hws_counter counters[COUNTERS] = {
    {"app.read_bytes", HWS_COUNT, "bytes", GROUP,
     "Bytes that the target read from files and pipes, cached or not.", NULL, PRESET},
    {"app.written_bytes", HWS_COUNT, "bytes", GROUP, "Bytes that the target wrote to files and pipes.", NULL,
     PRESET},
    {"app.disk_read", HWS_COUNT, "bytes", GROUP, "Bytes that the target made a disk read.", NULL, PRESET},
    {"app.disk_written", HWS_COUNT, "bytes", GROUP, "Bytes that the target left for a disk to write.", NULL,
     PRESET},
    {"app.runnable_time", HWS_COUNT, "ns", GROUP,
     "The time that the target's threads waited for a CPU, less that of a thread's last 100 ms.", NULL, NULL,
     .traits = HWS_ESTIMATED},
};

static const hws_preset presets[] = {{PRESET, "What the target reads and writes."}, {NULL}};

/* A process, for its I/O, or a thread, for its waits. */
typedef struct {
    int id;
    int parent;
    int fd; /* Only root can open a zombie's file, so it is kept open. Negative when descriptors are scarce.
             */
    bool is_seen;
    int64_t first[IO_COUNTERS];
    int64_t last[IO_COUNTERS];
} account;

typedef struct {
    account *items;
    size_t count;
} accounts;

typedef struct {
    const hws_request *request;
    hws_target_view view;
    hws_row_writer rows;
    bool is_wanted[COUNTERS];
    bool has_started;
    int64_t period_ns;
    accounts processes;
    accounts threads;
    int64_t closed[COUNTERS]; /* What those that have gone leave behind. */
    int64_t totals[COUNTERS];
    int64_t written[COUNTERS];
    bool lacks_io; /* In this row. */
    const hws_process *listed;
} totals_source;

static void list(const hws_query *query)
{
    const hws_os *os = query->context->os;
    for (size_t at = 0; at < COUNTERS; at++) {
        if (!hws_query_wants(query, counters[at].name, counters[at].presets))
            continue;
        const char *file = at == RUNNABLE ? "schedstat" : "io";
        char text[8];
        long result = query->target->kind == HWS_TARGET_PROCESS && query->target->pid > 0
                          ? hws_read_text(os, text, sizeof text, "/proc/%d/%s", query->target->pid, file)
                          : 0;
        hws_error why = {0};
        if (!hws_target_has_processes(query->target)) {
            hws_set_error(&why, HWS_ERR_UNSUPPORTED, 0, "the target is not a process");
            hws_set_remedy(&why, "choose an app, a process or a command as the target");
        } else if (result == -EACCES) {
            hws_set_error(&why, HWS_ERR_DENIED, 0, "only its owner may read a process's I/O");
            hws_set_remedy(&why, "run hwscope as that user, or as root");
        } else if (hws_read_text(os, text, sizeof text, "/proc/self/%s", file) <= 0) {
            hws_set_error(&why, HWS_ERR_UNSUPPORTED, 0, "this kernel has no /proc/PID/%s", file);
        }
        hws_counter counter = hws_available_unless(counters[at], why.status != HWS_OK ? &why : NULL);
        hws_offer(query, &counter);
    }
}

static account *find_account(const accounts *all, int id)
{
    for (size_t at = 0; at < all->count; at++)
        if (all->items[at].id == id)
            return &all->items[at];
    return NULL;
}

/* `*is_new` tells whether it was added. NULL when memory runs out. */
static account *account_of(accounts *all, int id, bool *is_new)
{
    account *found = find_account(all, id);
    *is_new = found == NULL;
    if (found == NULL && HWS_GROW(all->items, all->count))
        *(found = &all->items[all->count++]) = (account){id, .fd = -1};
    if (found != NULL)
        found->is_seen = true;
    return found;
}

static bool began_earlier(const totals_source *source, const hws_process *process)
{
    return !source->has_started || (process->is_old && process->joined_at == source->view.census.number);
}

static void read_io(totals_source *source, const hws_process *process)
{
    const hws_os *os = source->request->os;
    bool is_new;
    account *a = account_of(&source->processes, process->pid, &is_new);
    if (a == NULL) {
        source->lacks_io = true;
        return;
    }
    a->parent = process->stat.parent;
    if (is_new)
        a->fd = hws_keep_descriptor(os, hws_open_file(os, "/proc/%d/io", process->pid), HWS_CONVENIENT);
    char text[256];
    long length = a->fd >= 0 ? hws_reread_text(os, a->fd, text, sizeof text)
                             : hws_read_text(os, text, sizeof text, "/proc/%d/io", process->pid);
    /* One that has exited passes all of it to its parent, which is read in its turn. */
    source->lacks_io |= length == -EACCES && (process->is_root || !process->stat.has_exited);
    for (int at = 0; at < IO_COUNTERS; at++) {
        const char *value = hws_find_value(text, io_keys[at]);
        int64_t bytes;
        if (hws_take_number(&value, &bytes) && bytes < INT64_MAX / HWS_MAX_PROCESSES)
            a->last[at] = bytes;
        if (is_new && (!source->has_started || process->is_old))
            a->first[at] = a->last[at];
    }
}

static void read_thread(void *arg, int tid)
{
    totals_source *source = arg;
    int64_t delay_ns = hws_read_run_delay(source->request->os, source->listed->pid, tid);
    bool is_new;
    account *a = delay_ns >= 0 ? account_of(&source->threads, tid, &is_new) : NULL;
    if (a != NULL)
        a->last[0] = delay_ns;
    if (a != NULL && is_new && began_earlier(source, source->listed))
        a->first[0] = delay_ns;
}

/* A parent that waits for a child takes over all its I/O, so that is then counted there. */
static bool is_taken_over(const totals_source *source, const account *gone)
{
    for (size_t depth = 0; gone != NULL && depth < source->processes.count; depth++) {
        const hws_process *parent = hws_census_find(&source->view.census, gone->parent);
        if (parent != NULL)
            return !parent->stat.disowns_children;
        gone = find_account(&source->processes, gone->parent);
    }
    return false;
}

static void add_up(totals_source *source, accounts *all, int first_counter, int count)
{
    int64_t sums[IO_COUNTERS] = {0};
    for (const account *a = all->items; a < all->items + all->count; a++) {
        bool is_kept = a->is_seen || first_counter == RUNNABLE || !is_taken_over(source, a);
        for (int at = 0; at < count; at++)
            *(a->is_seen ? &sums[at] : &source->closed[first_counter + at]) +=
                (is_kept ? a->last[at] : 0) - a->first[at];
    }
    size_t kept = 0;
    for (account *a = all->items; a < all->items + all->count; a++) {
        if (!a->is_seen) {
            hws_close_file(source->request->os, &a->fd);
            continue;
        }
        a->is_seen = false;
        all->items[kept++] = *a;
    }
    all->count = kept;
    /* The sum dips when a child is reaped just after its parent was read. */
    for (int at = 0; at < count; at++) {
        int64_t total = sums[at] + source->closed[first_counter + at];
        if (total > source->totals[first_counter + at])
            source->totals[first_counter + at] = total;
    }
}

static void read_totals(totals_source *source)
{
    hws_target_look(&source->view, 0);
    const hws_census *census = &source->view.census;
    bool wants_io =
        source->is_wanted[0] || source->is_wanted[1] || source->is_wanted[2] || source->is_wanted[3];
    for (source->listed = census->processes; source->listed < census->processes + census->count;
         source->listed++) {
        if (wants_io)
            read_io(source, source->listed);
        if (source->is_wanted[RUNNABLE])
            hws_visit_threads(source->request->os, source->listed->pid, read_thread, source);
    }
    add_up(source, &source->processes, 0, IO_COUNTERS);
    add_up(source, &source->threads, RUNNABLE, 1);
}

static hws_status open_totals(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                              hws_error *error)
{
    totals_source *source = *self = calloc(1, sizeof *source);
    if (source == NULL)
        return hws_fail_memory(error);
    source->request = request;
    source->period_ns = request->interval_ns > HWS_TARGET_POLL_NS ? request->interval_ns : HWS_TARGET_POLL_NS;
    pace->poll_ns = source->period_ns / (source->period_ns / HWS_TARGET_POLL_NS);
    hws_column columns[COUNTERS];
    uint32_t width = 0;
    for (int at = 0; at < COUNTERS; at++)
        if ((source->is_wanted[at] = hws_request_has(request, counters[at].name)))
            columns[width++] = (hws_column){counters[at].name};
    hws_status status = hws_target_join(&source->view, request, output, error);
    return status == HWS_OK ? hws_add_stream(output, &(hws_stream_plan){columns, width, source->period_ns},
                                             &source->rows.ring, error)
                            : status;
}

static hws_status start_totals(void *self, int64_t start_ns, hws_error *error)
{
    totals_source *source = self;
    source->rows.since_ns = start_ns;
    read_totals(source);
    source->has_started = true;
    return HWS_OK;
}

static void poll_totals(void *self, const hws_interval *interval)
{
    totals_source *source = self;
    bool had_processes = source->view.census.count > 0;
    read_totals(source);
    if (!interval->last && source->request->interval_ns != 0 &&
        interval->end_ns - source->rows.since_ns < source->period_ns - HWS_TARGET_POLL_NS / 2)
        return;
    int64_t values[COUNTERS];
    size_t width = 0;
    for (int at = 0; at < COUNTERS; at++) {
        int64_t gained = source->totals[at] - source->written[at];
        bool is_known = (at == RUNNABLE || !source->lacks_io) &&
                        (had_processes || source->view.census.count > 0 || gained > 0);
        if (source->is_wanted[at])
            values[width++] = is_known ? gained : HWS_NOT_MEASURED;
        source->written[at] = source->totals[at];
    }
    source->lacks_io = false;
    hws_write_row(&source->rows, values, width, interval->end_ns);
}

static void close_totals(void *self)
{
    totals_source *source = self;
    for (size_t at = 0; at < source->processes.count; at++)
        hws_close_file(source->request->os, &source->processes.items[at].fd);
    free(source->processes.items);
    free(source->threads.items);
    hws_target_leave(&source->view);
    free(source);
}

const hws_source hws_target_totals_source = {
    .name = "totals",
    .presets = presets,
    .list = list,
    .open = open_totals,
    .start = start_totals,
    .poll = poll_totals,
    .close = close_totals,
};
