#include "cpu/threads.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

#include "cpu/tasks.h"
#include "os/files.h"

enum { MAX_THREADS = 1024 };

typedef struct hws_thread {
    hws_survey survey;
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
    if (hws_survey_init(&thread->survey, threads->plan, &layout, NULL) == HWS_OK)
        result = hws_survey_open(&thread->survey, (hws_place){.pid = tid, .cpu = -1, .from_exec = from_exec});
    if (result != 0) {
        threads->is_full = result == -EMFILE;
        if (hws_access_explain(os, result, tid, &why) != HWS_ERR_NO_TARGET)
            note_failure(threads, &why);
        hws_survey_free(&thread->survey);
        free(thread);
        return;
    }
    thread->survey.table.since_ns = os->now(os, CLOCK_BOOTTIME);
    hws_survey_enable(&thread->survey);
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
    hws_survey *survey = &thread->survey;
    int tid = survey->table.layout.tid;
    char name[32];
    hws_read_text(survey->os, name, sizeof name, "/proc/%d/task/%d/comm", tid, tid);
    hws_error why = {0};
    thread->is_named = true;
    if (hws_table_publish(&survey->table, threads->output, name, &why) != HWS_OK)
        note_failure(threads, &why);
    else if (interval->last)
        hws_survey_tick(survey, interval);
}

static void add_new_threads(hws_threads *threads, const hws_id_list *alive)
{
    bool *is_known = calloc(alive->count + 1, sizeof *is_known);
    if (is_known == NULL)
        return;
    for (const hws_thread *thread = threads->first; thread != NULL; thread = thread->next) {
        const int *found = hws_id_list_find(alive, thread->survey.table.layout.tid);
        if (found != NULL)
            is_known[found - alive->ids] = true;
    }
    for (size_t at = 0; at < alive->count && !threads->is_full; at++)
        if (!is_known[at])
            add_thread(threads, alive->ids[at], false);
    free(is_known);
}

/* Not being listed is no proof: a listing can skip a thread while others exit. */
static void end_if_gone(hws_threads *threads, hws_thread *thread)
{
    hws_survey *survey = &thread->survey;
    int fd = hws_open_file(survey->os, "/proc/%d", survey->table.layout.tid);
    if (fd == -ENOENT)
        hws_survey_release(survey);
    hws_close_file(survey->os, &fd);
    thread->has_ended = survey->table.ring == NULL || hws_survey_sweep(survey) == 0;
    threads->is_full &= !thread->has_ended;
    if (thread->has_ended && survey->table.ring != NULL)
        hws_end_stream(survey->table.ring);
}

void hws_threads_follow(hws_threads *threads, const hws_census *census, const hws_interval *interval)
{
    hws_id_list alive = {0};
    if (!interval->last)
        alive = hws_census_threads(threads->plan->access.cores.os, census);
    add_new_threads(threads, &alive);
    for (hws_thread *thread = threads->first; thread != NULL; thread = thread->next) {
        if (!thread->is_named)
            publish(threads, thread, interval);
        if (!thread->has_ended && hws_id_list_find(&alive, thread->survey.table.layout.tid) == NULL)
            end_if_gone(threads, thread);
    }
    free(alive.ids);
}

void hws_threads_tick(hws_threads *threads, const hws_interval *interval)
{
    for (hws_thread *thread = __atomic_load_n(&threads->first, __ATOMIC_ACQUIRE); thread != NULL;
         thread = thread->next)
        hws_survey_tick(&thread->survey, interval);
}

void hws_threads_free(hws_threads *threads)
{
    while (threads->first != NULL) {
        hws_thread *thread = threads->first;
        threads->first = thread->next;
        hws_survey_free(&thread->survey);
        free(thread);
    }
}
