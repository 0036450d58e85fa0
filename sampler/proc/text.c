#include "proc/text.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "core/lines.h"
#include "hwscope/series.h"

/* Far above any real figure, and low enough that sums and changes of unit cannot overflow. */
static int64_t bounded(int64_t number)
{
    return number < INT64_C(1) << 37 ? number : INT64_C(1) << 37;
}

bool hws_parse_cpu_times(const char *line, hws_cpu_times *out)
{
    enum { IDLE = 3, IO_WAIT = 4, FIELDS = 8 }; /* Guests' time follows, but is part of user time already. */
    const char *at = hws_after(line, "cpu");
    *out = (hws_cpu_times){0};
    if (at == NULL || *at == ' ' || !hws_take_number(&at, &out->cpu))
        return false;
    int field = 0;
    for (int64_t ticks; field < FIELDS && hws_take_number(&at, &ticks); field++)
        *(field == IDLE || field == IO_WAIT ? &out->idle : &out->busy) += bounded(ticks);
    return field > IDLE;
}

int64_t hws_parse_kilobytes(const char *text, const char *key)
{
    const char *value = hws_find_value(text, key);
    int64_t kilobytes;
    return hws_take_number(&value, &kilobytes) ? bounded(kilobytes) * 1024 : HWS_NOT_MEASURED;
}

bool hws_parse_process_stat(const char *text, hws_process_stat *out)
{
    /* Numbered as in proc(5). */
    enum { PARENT = 4, GROUP, SESSION, FLAGS = 9, MINOR_FAULTS, REAPED_FAULTS, MAJOR_FAULTS };
    enum { USER = 14, SYSTEM, REAPED_USER, REAPED_SYSTEM, THREADS = 20, STARTED = 22, MAPPED, RESIDENT };
    enum { IGNORED_SIGNALS = 33, EXIT_SIGNAL = 38, UNEXECUTED_FLAG = 0x40, KERNEL_THREAD_FLAG = 0x00200000 };
    /* A name may hold spaces and brackets. */
    const char *name = strchr(text, '(');
    const char *at = strrchr(text, ')');
    if (name == NULL || at == NULL || at < name || at[1] != ' ' || at[2] == '\0')
        return false;
    *out = (hws_process_stat){0};
    snprintf(out->name, sizeof out->name, "%.*s", (int)(at - name - 1), name + 1);
    char state = at[2];
    at += 3;
    int64_t fields[EXIT_SIGNAL + 1] = {0};
    int field = PARENT;
    for (; field <= EXIT_SIGNAL && *at == ' '; field++) {
        bool negative = at[1] == '-';
        at += negative ? 2 : 1;
        hws_take_number(&at, &fields[field]);
        fields[field] = negative ? 0 : bounded(fields[field]);
        out->is_thread = field == EXIT_SIGNAL && negative;
    }
    out->threads = fields[THREADS];
    out->first_thread_has_exited = state == 'Z' || state == 'X';
    out->has_exited = out->first_thread_has_exited && out->threads <= 1;
    out->is_being_reaped = state == 'X';
    out->is_unexecuted_fork = (fields[FLAGS] & UNEXECUTED_FLAG) != 0;
    out->disowns_children = (fields[IGNORED_SIGNALS] >> (SIGCHLD - 1) & 1) != 0;
    out->is_kernel = (fields[FLAGS] & KERNEL_THREAD_FLAG) != 0;
    out->parent = (int)(fields[PARENT] & INT32_MAX);
    out->group = (int)(fields[GROUP] & INT32_MAX);
    out->session = (int)(fields[SESSION] & INT32_MAX);
    out->faults = fields[MINOR_FAULTS] + fields[MAJOR_FAULTS];
    out->reaped_faults = fields[REAPED_FAULTS];
    out->mapped_bytes = fields[MAPPED];
    out->cpu_ns = (fields[USER] + fields[SYSTEM]) * HWS_TICK_NS;
    out->reaped_ns = (fields[REAPED_USER] + fields[REAPED_SYSTEM]) * HWS_TICK_NS;
    out->system_ns = fields[SYSTEM] * HWS_TICK_NS;
    out->reaped_system_ns = fields[REAPED_SYSTEM] * HWS_TICK_NS;
    out->started_ns = fields[STARTED] * HWS_TICK_NS;
    out->resident_pages = fields[RESIDENT];
    return field > RESIDENT;
}
