#include "export/perfetto_schedule.h"

#include <stdio.h>

#include "hwscope/topology.h"
#include "session/schedule.h"

/* Perfetto takes thread ids to be unique, so the tracks' own lie above any that the kernel gives. */
enum { CPUS = 1001, STATES = 1002, FIRST_CPU_TRACK = 1 << 23, FIRST_STATE_TRACK = 1 << 24 };

typedef struct {
    const schedule *all;
    time_range range;
    text *out;
    bool is_named[HWS_MAX_CPUS];
} tracks;

static void write_name(text *out, const char *what, int process, int64_t track, const char *name)
{
    text_printf(out, ",\n{\"ph\":\"M\",\"pid\":%d,\"tid\":%lld,\"name\":\"%s\",\"args\":{\"name\":", process,
                (long long)track, what);
    json_print_text(out, name);
    text_add(out, "}}");
}

/* Leaves its arguments open. */
static void begin_slice(const tracks *self, int process, int64_t track, const char *name, time_range time)
{
    int64_t from_ns = time.from_ns > self->range.from_ns ? time.from_ns : self->range.from_ns;
    int64_t to_ns = time.to_ns < self->range.to_ns ? time.to_ns : self->range.to_ns;
    text_printf(
        self->out,
        ",\n{\"ph\":\"X\",\"cat\":\"schedule\",\"pid\":%d,\"tid\":%lld,\"ts\":%.3f,\"dur\":%.3f,\"name\":",
        process, (long long)track, (double)from_ns / 1000, (double)(to_ns - from_ns) / 1000);
    json_print_text(self->out, name);
    text_add(self->out, ",\"args\":{");
}

static bool write_interval(void *arg, const thread_interval *interval)
{
    static const char *const states[THREAD_STATES] = {"running", "runnable", "blocked"};
    tracks *self = arg;
    if (interval->is_target) {
        begin_slice(self, STATES, (int64_t)FIRST_STATE_TRACK + interval->tid, states[interval->state],
                    interval->time);
        text_printf(self->out, "\"estimated\":%s", interval->is_estimated ? "true" : "false");
        if (interval->waker != 0)
            text_printf(self->out, ",\"woken_by\":%d", interval->waker);
        text_add(self->out, "}}");
    }
    if (interval->state != THREAD_RUNNING || interval->cpu < 0 || interval->cpu >= HWS_MAX_CPUS)
        return !self->out->failed;
    char name[32];
    if (!self->is_named[interval->cpu]) {
        snprintf(name, sizeof name, "CPU %d", interval->cpu);
        write_name(self->out, "thread_name", CPUS, FIRST_CPU_TRACK + interval->cpu, name);
        self->is_named[interval->cpu] = true;
    }
    const schedule_thread *thread = schedule_find_thread(self->all, interval->tid);
    begin_slice(self, CPUS, FIRST_CPU_TRACK + interval->cpu,
                thread != NULL && *thread->name != '\0' ? thread->name : "unknown", interval->time);
    text_printf(self->out, "\"tid\":%d,\"pid\":%d}}", interval->tid, thread != NULL ? thread->pid : 0);
    return !self->out->failed;
}

void perfetto_write_schedule(reader *source, time_range range, text *out)
{
    schedule all = schedule_open(source);
    if (all.has_switches) {
        write_name(out, "process_name", CPUS, FIRST_CPU_TRACK,
                   all.sees_all_cpus ? "CPUs" : "CPUs (the target only)");
        write_name(out, "process_name", STATES, FIRST_STATE_TRACK, "Thread states");
        for (size_t at = 0; at < all.threads.count; at++) {
            const schedule_thread *thread = keyed_table_item(&all.threads, at);
            char name[96];
            snprintf(name, sizeof name, "%s (%d)", thread->name, thread->tid);
            if (thread->is_target)
                write_name(out, "thread_name", STATES, (int64_t)FIRST_STATE_TRACK + thread->tid, name);
        }
        schedule_intervals(&all, range, write_interval, &(tracks){&all, range, out});
    }
    schedule_close(&all);
}
