#include "stacks/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/files.h"
#include "stacks/peek.h"

#define BRIEF_NS INT64_C(200000)
/* The most time whose short waits one stack may stand for. They are a run if they fill a quarter of it. */
#define RUN_NS (4 * HWS_SHORT_WAIT_NS)

enum { MOST_THREADS = 32768, MOST_KEPT_BYTES = 8 << 20, MOST_PEEKS = 16, MOST_PEEKS_AT_RUNS = 2 };

typedef struct hws_stack_thread {
    struct hws_stack_thread *next;
    int pid;
    int tid;
    char name[16];
    bool is_named;          /* In the session. */
    bool has_stack;         /* `sample` is of this switch out, or of the last look. */
    int64_t blocked_ns;     /* When its wait began, or 0. */
    int64_t brief_ns;       /* The brief waits that have gathered. */
    int64_t peeked_from_ns; /* The last look at its stack. */
    int64_t peeked_to_ns;
    int64_t unseen_ns; /* Short waits that a stack may yet stand for, and when the first began. */
    int64_t unseen_since_ns;
    int64_t run_until_ns;
    int64_t faulted_ns;
    hws_stack_sample sample;
    uint64_t *kept; /* What that points to. */
    size_t kept_size;
} thread;

static thread **link_to(hws_stack_threads *threads, int tid)
{
    thread **link = &threads->buckets[(unsigned)tid % HWS_THREAD_BUCKETS];
    while (*link != NULL && (*link)->tid != tid)
        link = &(*link)->next;
    return link;
}

/* NULL if there is no room. */
static thread *thread_of(hws_stack_threads *threads, int pid, int tid)
{
    thread **link = link_to(threads, tid);
    if (*link == NULL && threads->count < MOST_THREADS && (*link = calloc(1, sizeof **link)) != NULL) {
        threads->count++;
        (*link)->pid = pid;
        (*link)->tid = tid;
    }
    return *link;
}

static void know_name(const hws_stack_threads *threads, thread *t)
{
    char name[32] = "";
    if (t->name[0] == '\0' && hws_read_text(threads->os, name, sizeof name, "/proc/%d/comm", t->tid) > 0)
        snprintf(t->name, sizeof t->name, "%.15s", name);
}

static void tell_name(const hws_stack_threads *threads, thread *t, int64_t time_ns)
{
    know_name(threads, t);
    t->is_named = true;
    hws_value values[HWS_THREAD_FIELDS] = {
        [HWS_THREAD_ID] = {t->tid}, [HWS_THREAD_NAME] = {(int64_t)strlen(t->name), t->name}};
    if (t->name[0] != '\0')
        hws_add_record(threads->names, time_ns, time_ns, values);
}

void hws_thread_sampled(hws_stack_threads *threads, int pid, int tid, int64_t time_ns)
{
    thread *t = thread_of(threads, pid, tid);
    if (t != NULL && !t->is_named)
        tell_name(threads, t, time_ns);
}

int64_t hws_thread_faulted(hws_stack_threads *threads, const hws_stack_sample *sample)
{
    hws_thread_sampled(threads, sample->pid, sample->tid, sample->end_ns);
    thread *t = *link_to(threads, sample->tid);
    if (t == NULL)
        return 0;
    int64_t since_ns = sample->end_ns - t->faulted_ns;
    t->faulted_ns = sample->end_ns;
    return since_ns;
}

void hws_thread_born(hws_stack_threads *threads, int pid, int tid, int parent_tid)
{
    const thread *parent = *link_to(threads, parent_tid);
    thread *t = thread_of(threads, pid, tid);
    if (t != NULL && parent != NULL && parent != t)
        memcpy(t->name, parent->name, sizeof t->name);
}

void hws_thread_renamed(hws_stack_threads *threads, const hws_tapped_record *record, int tid,
                        const char *name)
{
    thread *t = thread_of(threads, record->pid, tid);
    if (t == NULL)
        return;
    snprintf(t->name, sizeof t->name, "%.15s", name);
    if (t->is_named)
        tell_name(threads, t, record->time_ns);
}

static void pass_on(hws_stack_threads *threads, thread *t, hws_stack_sample sample)
{
    sample.kind = HWS_STACK_WAIT;
    sample.pid = t->pid;
    sample.tid = t->tid;
    if (!t->is_named)
        tell_name(threads, t, sample.start_ns);
    hws_stack_queue_sample(threads->queue, &sample);
}

static void give_up_on_unseen(thread *t)
{
    t->brief_ns += t->unseen_ns;
    t->unseen_ns = 0;
}

static void flush_brief_waits(hws_stack_threads *threads, thread *t, int64_t time_ns, bool is_last)
{
    if (is_last || time_ns - t->unseen_since_ns > RUN_NS)
        give_up_on_unseen(t);
    if (t->brief_ns > 0)
        pass_on(threads, t,
                (hws_stack_sample){
                    .gap = HWS_STACK_BRIEF, .start_ns = time_ns, .end_ns = time_ns, .weight = t->brief_ns});
    t->brief_ns = 0;
}

/* Where every wait has a stack, that of the one which fills the measure is taken. */
static void sample_short_wait(hws_stack_threads *threads, thread *t, int64_t end_ns, bool is_seen)
{
    if (end_ns - t->unseen_since_ns > RUN_NS)
        give_up_on_unseen(t);
    if (t->unseen_ns == 0)
        t->unseen_since_ns = t->blocked_ns;
    t->unseen_ns += end_ns - t->blocked_ns;
    bool is_run = t->unseen_ns >= RUN_NS / 4;
    if (is_seen || is_run)
        t->run_until_ns = end_ns + RUN_NS;
    if (!is_seen || !(is_run || threads->peeks))
        return;
    t->sample.start_ns = t->sample.end_ns = end_ns;
    t->sample.weight = t->unseen_ns;
    t->unseen_ns = 0;
    pass_on(threads, t, t->sample);
}

static void end_wait(hws_stack_threads *threads, thread *t, int64_t end_ns)
{
    int64_t length_ns = t->blocked_ns != 0 && end_ns > t->blocked_ns ? end_ns - t->blocked_ns : 0;
    bool is_seen = t->has_stack &&
                   (!threads->peeks || (t->peeked_from_ns >= t->blocked_ns && t->peeked_to_ns <= end_ns));
    if (length_ns > 0 && length_ns < (threads->peeks ? HWS_SHORT_WAIT_NS : BRIEF_NS)) {
        sample_short_wait(threads, t, end_ns, is_seen);
    } else if (length_ns > 0) {
        hws_stack_sample sample =
            is_seen ? t->sample
                    : (hws_stack_sample){.gap = threads->peeks ? HWS_STACK_UNSAMPLED : HWS_STACK_LOST};
        sample.start_ns = t->blocked_ns;
        sample.end_ns = end_ns;
        sample.weight = length_ns;
        pass_on(threads, t, sample);
    }
    t->blocked_ns = 0;
    t->has_stack &= t->peeked_from_ns > end_ns;
}

static void drop(hws_stack_threads *threads, thread **link)
{
    thread *t = *link;
    *link = t->next;
    threads->count--;
    threads->kept_bytes -= t->kept_size;
    free(t->kept);
    free(t);
}

void hws_thread_ended(hws_stack_threads *threads, int tid, int64_t time_ns)
{
    thread **link = link_to(threads, tid);
    if (*link == NULL)
        return;
    flush_brief_waits(threads, *link, time_ns, true);
    drop(threads, link);
}

static const void *keep(uint64_t **next, const void *bytes, size_t size)
{
    const void *kept = size > 0 ? memcpy(*next, bytes, size) : NULL;
    *next += size / sizeof **next;
    return kept;
}

void hws_thread_leaves(hws_stack_threads *threads, const hws_stack_sample *sample)
{
    thread *t = thread_of(threads, sample->pid, sample->tid);
    size_t kernel_size = sample->kernel_count * sizeof(uint64_t);
    size_t user_size = sample->user_count * sizeof(uint64_t);
    size_t registers_size = hws_register_count(sample->machine) * sizeof(uint64_t);
    size_t size = kernel_size + user_size + registers_size + sample->stack_size;
    if (t == NULL)
        return;
    if (size > t->kept_size && threads->kept_bytes + size - t->kept_size <= MOST_KEPT_BYTES) {
        free(t->kept);
        threads->kept_bytes -= t->kept_size;
        t->kept = malloc(size);
        t->kept_size = t->kept != NULL ? size : 0;
        threads->kept_bytes += t->kept_size;
    }
    t->has_stack = size > 0 && size <= t->kept_size;
    if (!t->has_stack)
        return;
    uint64_t *next = t->kept;
    t->sample = *sample;
    t->sample.kernel_addresses = keep(&next, sample->kernel_addresses, kernel_size);
    t->sample.user_addresses = keep(&next, sample->user_addresses, user_size);
    t->sample.registers = keep(&next, sample->registers, registers_size);
    t->sample.stack = keep(&next, sample->stack, sample->stack_size);
}

void hws_thread_switched(hws_stack_threads *threads, const hws_tapped_record *record)
{
    thread *t = thread_of(threads, record->pid, record->tid);
    uint16_t flags = record->header.misc;
    if (t == NULL)
        return;
    if ((flags & PERF_RECORD_MISC_SWITCH_OUT) == 0)
        end_wait(threads, t, record->time_ns);
    else
        t->blocked_ns = (flags & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) == 0 ? record->time_ns : 0;
}

static void peek(hws_stack_threads *threads, thread *t)
{
    hws_peeked_stack room;
    hws_stack_sample sample = {.pid = t->pid, .tid = t->tid};
    bool has_seen = hws_peek_stack(threads->os, t->tid, &room, &sample);
    t->has_stack = false;
    t->peeked_from_ns = has_seen ? sample.start_ns : sample.end_ns;
    t->peeked_to_ns = sample.end_ns;
    if (has_seen)
        hws_thread_leaves(threads, &sample);
}

/* Keeps those that have gone longest without a look. */
static void enlist(thread *neediest[MOST_PEEKS_AT_RUNS], thread *t)
{
    for (size_t at = 0; t != NULL && at < MOST_PEEKS_AT_RUNS; at++)
        if (neediest[at] == NULL || t->peeked_from_ns < neediest[at]->peeked_from_ns) {
            thread *displaced = neediest[at];
            neediest[at] = t;
            t = displaced;
        }
}

bool hws_threads_peek(hws_stack_threads *threads, int64_t time_ns)
{
    thread *in_runs[MOST_PEEKS_AT_RUNS] = {NULL};
    unsigned peeks = 0;
    for (size_t bucket = 0; bucket < HWS_THREAD_BUCKETS; bucket++)
        for (thread *t = threads->buckets[bucket]; t != NULL; t = t->next) {
            if (t->blocked_ns != 0 && t->blocked_ns <= t->peeked_from_ns)
                continue;
            int64_t waited_ns = t->blocked_ns != 0 ? time_ns - t->blocked_ns : 0;
            if (t->run_until_ns > time_ns && waited_ns < HWS_SHORT_WAIT_NS)
                enlist(in_runs, t);
            else if (waited_ns >= BRIEF_NS && peeks++ < MOST_PEEKS)
                peek(threads, t);
        }
    for (size_t at = 0; at < MOST_PEEKS_AT_RUNS && in_runs[at] != NULL; at++)
        peek(threads, in_runs[at]);
    return in_runs[0] != NULL;
}

void hws_threads_flush_waits(hws_stack_threads *threads, int64_t time_ns, bool is_last)
{
    for (size_t bucket = 0; bucket < HWS_THREAD_BUCKETS; bucket++)
        for (thread *t = threads->buckets[bucket]; t != NULL; t = t->next) {
            if (is_last)
                end_wait(threads, t, time_ns);
            flush_brief_waits(threads, t, time_ns, is_last);
        }
}

void hws_threads_forget_waits(hws_stack_threads *threads)
{
    for (size_t bucket = 0; bucket < HWS_THREAD_BUCKETS; bucket++)
        for (thread *t = threads->buckets[bucket]; t != NULL; t = t->next) {
            t->blocked_ns = 0;
            t->has_stack = false;
        }
}

void hws_stack_threads_close(hws_stack_threads *threads)
{
    for (size_t bucket = 0; bucket < HWS_THREAD_BUCKETS; bucket++)
        while (threads->buckets[bucket] != NULL)
            drop(threads, &threads->buckets[bucket]);
}
