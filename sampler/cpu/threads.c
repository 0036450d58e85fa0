#include "cpu/threads.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

#include "cpu/tasks.h"
#include "os/files.h"

enum { MAX_THREADS = 1024 };

typedef struct hws_thread {
    hws_meter meter;
    bool is_named;
    bool has_ended;
    struct hws_thread *next;
} hws_thread;

static void note_failure(const hws_threads *threads, const hws_error *why)
{
    hws_error note;
    hws_set_error(&note, why->status, 0, "Some threads have no CPU counters of their own: %s", why->cause);
    hws_add_note(threads->output, note.cause, why->remedy);
}

static void add_thread(hws_threads *threads, int tid, bool from_exec)
{
    const hws_os *os = threads->plan->access.cores.os;
    hws_error why;
    if (threads->count == MAX_THREADS) {
        hws_set_error(&why, HWS_ERR_LIMIT, 0, "only the first %d are followed", MAX_THREADS);
        note_failure(threads, &why);
        return;
    }
    hws_thread *thread = calloc(1, sizeof *thread);
    if (thread == NULL)
        return;
    hws_layout layout = {.on_each_cpu = hws_threads_need_each_cpu(threads->plan), .tid = tid};
    int result = -ENOMEM;
    if (hws_meter_init(&thread->meter, threads->plan, &layout, NULL) == HWS_OK)
        result = hws_meter_open(&thread->meter, (hws_place){.pid = tid, .cpu = -1, .from_exec = from_exec});
    if (result != 0) {
        if (hws_access_explain(os, result, tid, &why) != HWS_ERR_NO_TARGET)
            note_failure(threads, &why);
        hws_meter_free(&thread->meter);
        free(thread);
        return;
    }
    thread->meter.table.since_ns = os->now(os, CLOCK_BOOTTIME);
    hws_meter_enable(&thread->meter);
    thread->next = threads->first;
    threads->count++;
    __atomic_store_n(&threads->first, thread, __ATOMIC_RELEASE);
}

void hws_threads_expect_exec(hws_threads *threads, int pid)
{
    add_thread(threads, pid, true);
}

/* Apart from opening, because a command has its name only after exec. */
static void publish(const hws_threads *threads, hws_thread *thread, const hws_interval *interval)
{
    hws_meter *meter = &thread->meter;
    int tid = meter->table.layout.tid;
    char name[32];
    hws_read_text(meter->os, name, sizeof name, "/proc/%d/task/%d/comm", tid, tid);
    hws_error why = {0};
    thread->is_named = true;
    if (hws_table_publish(&meter->table, threads->output, name, &why) != HWS_OK)
        note_failure(threads, &why);
    else if (interval->last)
        hws_meter_tick(meter, interval);
}

static void add_new_threads(hws_threads *threads, const hws_thread_list *alive)
{
    bool *is_known = calloc(alive->count + 1, sizeof *is_known);
    if (is_known == NULL)
        return;
    for (const hws_thread *thread = threads->first; thread != NULL; thread = thread->next) {
        const int *found = hws_thread_list_find(alive, thread->meter.table.layout.tid);
        if (found != NULL)
            is_known[found - alive->tids] = true;
    }
    for (size_t at = 0; at < alive->count; at++)
        if (!is_known[at])
            add_thread(threads, alive->tids[at], false);
    free(is_known);
}

/* Not being listed is no proof: a listing can skip a thread while others exit, and a child can be orphaned.
 */
static void end_if_gone(hws_thread *thread)
{
    hws_meter *meter = &thread->meter;
    int fd = hws_open_file(meter->os, "/proc/%d", meter->table.layout.tid);
    if (fd == -ENOENT)
        hws_meter_release(meter);
    hws_close_file(meter->os, &fd);
    thread->has_ended = meter->table.ring == NULL || hws_meter_sweep(meter) == 0;
    if (thread->has_ended && meter->table.ring != NULL)
        hws_end_stream(meter->table.ring);
}

void hws_threads_follow(hws_threads *threads, int pid, const hws_interval *interval)
{
    const hws_access *access = &threads->plan->access;
    hws_thread_list alive = {0};
    if (pid > 0 && !interval->last)
        alive = hws_list_threads(access->cores.os, pid, access->route == HWS_TARGET_COMMAND);
    add_new_threads(threads, &alive);
    for (hws_thread *thread = threads->first; thread != NULL; thread = thread->next) {
        if (!thread->is_named)
            publish(threads, thread, interval);
        if (!thread->has_ended && hws_thread_list_find(&alive, thread->meter.table.layout.tid) == NULL)
            end_if_gone(thread);
    }
    free(alive.tids);
}

void hws_threads_tick(hws_threads *threads, const hws_interval *interval)
{
    for (hws_thread *thread = __atomic_load_n(&threads->first, __ATOMIC_ACQUIRE); thread != NULL;
         thread = thread->next)
        hws_meter_tick(&thread->meter, interval);
}

void hws_threads_free(hws_threads *threads)
{
    while (threads->first != NULL) {
        hws_thread *thread = threads->first;
        threads->first = thread->next;
        hws_meter_free(&thread->meter);
        free(thread);
    }
}
