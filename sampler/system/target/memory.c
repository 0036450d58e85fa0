#include "system/target/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "os/files.h"
#include "os/zombie.h"

#define PEAK_ROW_NS INT64_C(1000)
#define WALK_CREDIT_NS INT64_C(10000000000) /* So that a short session has every row. */

enum { IDLE_PER_WALK = 300, STATUS_SIZE = 4096 };

typedef struct hws_footprint {
    int pid;
    int living_thread;
    int64_t faults;
    int64_t resident;
    int64_t resident_before; /* At the start of the row. */
    int64_t mark;
} footprint;

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

hws_status hws_resident_memory_open(hws_resident_memory *memory, const hws_request *request,
                                    hws_output *output, int64_t period_ns, hws_error *error)
{
    *memory = (hws_resident_memory){.request = request, .output = output, .level = HWS_NOT_MEASURED};
    if (!hws_request_has(request, "app.rss"))
        return HWS_OK;
    return hws_add_stream(output, &(hws_stream_plan){&(hws_column){"app.rss"}, 1, period_ns},
                          &memory->rows.ring, error);
}

/* Between vfork() and exec, a child lives in its parent's memory. */
static bool borrows_memory(const hws_census *census, const hws_process_stat *stat)
{
    const hws_process *parent = stat->is_unexecuted_fork ? hws_census_find(census, stat->parent) : NULL;
    return parent != NULL && parent->stat.resident_pages == stat->resident_pages &&
           parent->stat.mapped_bytes == stat->mapped_bytes;
}

/* The mark cannot move without a page fault, so most readings need no more than the census has. */
static footprint read_footprint(hws_resident_memory *memory, const hws_process *process,
                                const footprint *before)
{
    const hws_os *os = memory->request->os;
    const hws_process_stat *stat = &process->stat;
    footprint now = before != NULL ? *before : (footprint){.pid = process->pid, .faults = -1};
    now.living_thread = hws_living_thread(os, process->pid, stat);
    now.resident = stat->resident_pages * sysconf(_SC_PAGESIZE);
    if (stat->faults == now.faults && !stat->first_thread_has_exited)
        return now;
    char status[STATUS_SIZE];
    hws_read_text(os, status, sizeof status, "/proc/%d/status", now.living_thread);
    if (stat->first_thread_has_exited)
        now.resident = larger(hws_parse_kilobytes(status, "VmRSS"), 0);
    int64_t mark = hws_parse_kilobytes(status, "VmHWM");
    /* A lower mark is a new one too: exec begins afresh. */
    if (mark > 0 && mark != now.mark && (before != NULL || !process->is_old)) {
        memory->mark = larger(memory->mark, mark);
        memory->excess = larger(memory->excess, mark - larger(now.resident, now.resident_before));
    }
    now.mark = mark;
    now.faults = stat->faults;
    return now;
}

static void read_footprints(hws_resident_memory *memory, const hws_census *census)
{
    footprint *footprints = malloc((census->count + 1) * sizeof *footprints);
    size_t count = 0;
    /* Both lists are in the order in which the processes joined. */
    size_t next = 0;
    for (size_t at = 0; footprints != NULL && at < census->count; at++) {
        const hws_process *process = &census->processes[at];
        bool is_launcher = memory->has_started && memory->request->target.kind == HWS_TARGET_COMMAND &&
                           process->is_root && process->stat.is_unexecuted_fork;
        if (process->stat.has_exited || is_launcher || borrows_memory(census, &process->stat))
            continue;
        size_t found = next;
        while (found < memory->count && memory->footprints[found].pid != process->pid)
            found++;
        const footprint *before = found < memory->count ? &memory->footprints[found] : NULL;
        next = before != NULL ? found + 1 : next;
        footprint now = footprints[count++] = read_footprint(memory, process, before);
        memory->has_changed |=
            before == NULL || now.faults != before->faults || now.resident != before->resident;
    }
    memory->has_changed |= count != memory->count;
    free(memory->footprints);
    memory->footprints = footprints;
    memory->count = count;
}

/* Each process's proportional set has its share of every page that it maps. */
static int64_t walk_page_tables(hws_resident_memory *memory, int64_t now_ns)
{
    const hws_os *os = memory->request->os;
    int64_t before_ns = os->now(os, CLOCK_THREAD_CPUTIME_ID);
    int64_t total = 0;
    for (size_t at = 0; total >= 0 && at < memory->count; at++) {
        char text[STATUS_SIZE];
        int thread = memory->footprints[at].living_thread;
        long length = hws_read_text(os, text, sizeof text, "/proc/%d/smaps_rollup", thread);
        hws_process_stat stat;
        if (length > 0)
            total += larger(hws_parse_kilobytes(text, "Pss"), 0);
        else if (length != -ESRCH && hws_read_process(os, thread, &stat) && stat.resident_pages > 0)
            total = HWS_NOT_MEASURED;
    }
    int64_t cost_ns = os->now(os, CLOCK_THREAD_CPUTIME_ID) - before_ns;
    memory->walk_at_ns = larger(memory->walk_at_ns, now_ns - WALK_CREDIT_NS) + IDLE_PER_WALK * cost_ns;
    if (total < 0)
        hws_add_note(
            memory->output,
            "app.rss is not measured while the target has several processes: what they share cannot be read",
            "run hwscope as their user or as root, on Linux 4.14 or later; or measure one process "
            "without its descendants");
    return total;
}

/* False if it is too soon to tell. */
static bool find_level(hws_resident_memory *memory, const hws_interval *interval, int64_t *level)
{
    int64_t largest = 0;
    int64_t sum = 0;
    for (size_t at = 0; at < memory->count; at++) {
        largest = larger(largest, memory->footprints[at].resident);
        sum += memory->footprints[at].resident;
    }
    if (sum - largest <= largest / 50) {
        *level = largest > 0 ? largest : HWS_NOT_MEASURED;
    } else if (!memory->has_changed) {
        *level = memory->level;
    } else if (interval->end_ns >= memory->walk_at_ns || interval->last ||
               memory->request->interval_ns == 0) {
        /* A library that others map too is only partly in those shares. */
        int64_t shares = walk_page_tables(memory, interval->end_ns);
        *level = shares < 0 ? shares : larger(shares, largest);
    } else {
        return false;
    }
    memory->has_changed = false;
    return true;
}

/* A zombie has no mark in /proc, but its parent is told. That mark includes the copy of the launcher that it
 * was before exec, so only one above the launcher's size is surely its own. */
static void take_mark_of_command(hws_resident_memory *memory, const hws_census *census)
{
    const hws_request *request = memory->request;
    const hws_process *command = hws_census_find(census, request->target.pid);
    if (request->target.kind != HWS_TARGET_COMMAND || request->os->sysroot != NULL || command == NULL ||
        !command->stat.has_exited || (request->no_inherit && command->stat.reaped_faults > 0))
        return;
    hws_zombie_usage usage;
    int64_t mark = hws_read_zombie(command->pid, &usage) ? usage.peak_bytes : 0;
    hws_process_stat launcher;
    if (mark > memory->highest && hws_read_process(request->os, command->stat.parent, &launcher) &&
        mark > launcher.resident_pages * sysconf(_SC_PAGESIZE))
        memory->mark = larger(memory->mark, mark);
}

static void begin_row(hws_resident_memory *memory)
{
    memory->mark = memory->excess = 0;
    for (size_t at = 0; at < memory->count; at++)
        memory->footprints[at].resident_before = memory->footprints[at].resident;
}

void hws_resident_memory_start(hws_resident_memory *memory, const hws_census *census, int64_t start_ns)
{
    if (memory->rows.ring == NULL)
        return;
    read_footprints(memory, census);
    memory->has_started = true;
    memory->rows.since_ns = start_ns;
    begin_row(memory);
}

void hws_resident_memory_read(hws_resident_memory *memory, const hws_census *census,
                              const hws_interval *interval, bool ends_row)
{
    if (memory->rows.ring == NULL)
        return;
    read_footprints(memory, census);
    int64_t level;
    if (!ends_row || !find_level(memory, interval, &level))
        return;
    take_mark_of_command(memory, census);
    int64_t others = level < memory->level ? level : memory->level;
    int64_t peak = larger(memory->mark, others > 0 && memory->excess > 0 ? others + memory->excess : 0);
    bool is_known = !census->is_partial && (level > 0 || memory->count <= 1 || memory->level > 0);
    level = census->is_partial ? HWS_NOT_MEASURED : level;
    if (is_known && peak - peak / 100 > larger(level, 0) &&
        interval->end_ns - memory->rows.since_ns > 2 * PEAK_ROW_NS) {
        hws_write_row(&memory->rows, &peak, 1, memory->rows.since_ns + PEAK_ROW_NS);
        memory->highest = larger(memory->highest, peak);
    }
    hws_write_row(&memory->rows, &level, 1, interval->end_ns);
    memory->level = level;
    memory->highest = larger(memory->highest, level);
    begin_row(memory);
}

void hws_resident_memory_close(hws_resident_memory *memory)
{
    free(memory->footprints);
}
