#include "sched/usage.h"

#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/lines.h"
#include "core/plausible.h"
#include "os/files.h"
#include "proc/schedule/threads.h"

/* Listing /proc costs more than reading every clock. */
#define LISTING_PERIOD_NS INT64_C(400000000)

typedef struct hws_user {
    int pid;
    int64_t cpu_ns;
    int64_t since_ns;
    int64_t named_ns; /* 0 before its name is first read. */
    char name[48];
} user;

hws_status hws_usage_open(hws_usage *usage, const hws_os *os, hws_output *output, hws_error *error)
{
    *usage = (hws_usage){os, .busy_ns = HWS_NOT_MEASURED};
    return hws_add_record_ring(output, &(hws_record_plan){&hws_usage_records, HWS_LOST_OTHER, 2 << 20},
                               &usage->ring, error);
}

static void add_user(void *arg, int pid)
{
    hws_usage *usage = arg;
    size_t place = usage->count;
    for (size_t low = 0; low < place;)
        if (usage->users[(low + place) / 2].pid < pid)
            low = (low + place) / 2 + 1;
        else
            place = (low + place) / 2;
    if ((place < usage->count && usage->users[place].pid == pid) || !HWS_GROW(usage->users, usage->count))
        return;
    user found = {pid, usage->has_started ? 0 : HWS_NOT_MEASURED, usage->listed_ns};
    hws_process_stat stat = {0};
    if (usage->has_started && hws_read_process(usage->os, pid, &stat) && stat.started_ns > found.since_ns)
        found.since_ns = stat.started_ns;
    /* It was hidden until now, so what it has used may lie before the start. */
    else if (usage->has_started && stat.started_ns + HWS_TICK_NS < found.since_ns - LISTING_PERIOD_NS)
        found.cpu_ns = HWS_NOT_MEASURED;
    memmove(&usage->users[place + 1], &usage->users[place], (usage->count++ - place) * sizeof found);
    usage->users[place] = found;
}

/* Time that a hypervisor took is no process's, and did not use this machine's CPUs. */
static int64_t read_busy_ns(const hws_os *os)
{
    enum { IDLE = 3, IO_WAIT = 4, STEAL = 7 };
    char text[256];
    hws_read_text(os, text, sizeof text, "/proc/stat");
    const char *at = hws_after(text, "cpu ");
    int64_t busy = 0;
    int field = 0;
    for (int64_t ticks;
         field < STEAL && hws_take_number(&at, &ticks) && ticks < INT64_MAX / HWS_TICK_NS / STEAL; field++)
        busy += field != IDLE && field != IO_WAIT ? ticks * HWS_TICK_NS : 0;
    return field == STEAL ? busy : HWS_NOT_MEASURED;
}

static void write_usage(const hws_usage *usage, const user *u, bool is_target, int64_t used_ns,
                        int64_t now_ns)
{
    hws_value values[HWS_USAGE_FIELDS] = {
        {u->pid}, {is_target}, {(int64_t)strlen(u->name), u->name}, {used_ns - used_ns % 1000}};
    hws_add_record(usage->ring, u->since_ns < now_ns ? u->since_ns : now_ns, now_ns, values);
}

void hws_usage_read(hws_usage *usage, const hws_census *targets, int64_t now_ns, bool is_last)
{
    if (!usage->has_started || is_last || now_ns - usage->listed_ns >= LISTING_PERIOD_NS) {
        hws_visit_pids(usage->os, "/proc", add_user, usage);
        usage->listed_ns = now_ns;
    }
    int64_t unseen_ns = hws_growth(&usage->busy_ns, read_busy_ns(usage->os));
    int64_t seen_ns = 0;
    size_t kept = 0;
    for (user *u = usage->users; u < usage->users + usage->count; u++) {
        int64_t total_ns = hws_process_cpu_ns(usage->os, u->pid);
        if (total_ns < 0)
            continue;
        int64_t used_ns = hws_growth(&u->cpu_ns, total_ns);
        if (used_ns >= 1000 && (u->named_ns == 0 || now_ns - u->named_ns >= LISTING_PERIOD_NS)) {
            hws_read_process_name(usage->os, u->pid, u->name, sizeof u->name);
            u->named_ns = now_ns;
        }
        if (used_ns >= 1000) {
            write_usage(usage, u, hws_census_find(targets, u->pid) != NULL, used_ns, now_ns);
            seen_ns += used_ns;
        }
        u->since_ns = now_ns;
        usage->users[kept++] = *u;
    }
    usage->count = kept;
    if (unseen_ns != HWS_NOT_MEASURED)
        write_usage(usage, &(user){.since_ns = usage->read_ns}, false, unseen_ns - seen_ns, now_ns);
    usage->read_ns = now_ns;
    usage->has_started = true;
}

void hws_usage_close(hws_usage *usage)
{
    free(usage->users);
    *usage = (hws_usage){0};
}
