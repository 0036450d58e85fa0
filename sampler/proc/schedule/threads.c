#include "proc/schedule/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/lines.h"
#include "os/files.h"
#include "proc/processes.h"

enum { KEPT_NAME_LENGTH = 15 };

hws_tracked_thread *hws_thread_table_find(const hws_thread_table *table, int tid)
{
    hws_tracked_thread *thread = table->buckets[(unsigned)tid % HWS_THREAD_BUCKETS];
    while (thread != NULL && thread->tid != tid)
        thread = thread->next;
    return thread;
}

hws_tracked_thread *hws_thread_table_add(hws_thread_table *table, int tid, int pid)
{
    hws_tracked_thread **first = &table->buckets[(unsigned)tid % HWS_THREAD_BUCKETS];
    hws_tracked_thread *thread = malloc(sizeof *thread);
    if (thread == NULL)
        return NULL;
    *thread =
        (hws_tracked_thread){tid, pid > 0 ? pid : hws_process_of_thread(table->os, tid), .next = *first};
    return *first = thread;
}

void hws_thread_table_sweep(hws_thread_table *table, bool (*keeps)(void *arg, hws_tracked_thread *thread),
                            void *arg)
{
    for (unsigned bucket = 0; bucket < HWS_THREAD_BUCKETS; bucket++)
        for (hws_tracked_thread **link = &table->buckets[bucket], *thread; (thread = *link) != NULL;) {
            if (keeps(arg, thread)) {
                link = &thread->next;
                continue;
            }
            *link = thread->next;
            free(thread->held);
            free(thread);
        }
}

void hws_read_process_name(const hws_os *os, int pid, char *name, size_t size)
{
    char command[256];
    if (hws_read_text(os, name, size, "/proc/%d/comm", pid) != KEPT_NAME_LENGTH ||
        hws_read_text(os, command, sizeof command, "/proc/%d/cmdline", pid) <= 0)
        return;
    const char *program = strrchr(command, '/') != NULL ? strrchr(command, '/') + 1 : command;
    if (strstr(program, name) != NULL)
        snprintf(name, size, "%s", program);
}

static hws_value text_value(const char *text)
{
    return (hws_value){(int64_t)strlen(text), text};
}

void hws_thread_table_announce(hws_thread_table *table, hws_tracked_thread *thread, int64_t time_ns)
{
    if (thread->is_announced)
        return;
    thread->is_announced = true;
    if (*thread->name == '\0')
        hws_read_text(table->os, thread->name, sizeof thread->name, "/proc/%d/comm", thread->tid);
    const hws_tracked_thread *first = hws_thread_table_find(table, thread->pid);
    char process[64] = "";
    if (first == NULL || *first->name == '\0' || strlen(first->name) == KEPT_NAME_LENGTH)
        hws_read_process_name(table->os, thread->pid, process, sizeof process);
    hws_value values[HWS_TASK_FIELDS] = {
        {thread->tid},
        {thread->pid},
        {thread->is_target},
        text_value(thread->name),
        text_value(*process == '\0' && first != NULL ? first->name : process)};
    hws_add_record(table->ring, time_ns, time_ns, values);
}

bool hws_read_thread_state(const hws_os *os, const hws_tracked_thread *thread, bool *is_ready, int *cpu)
{
    enum { STATE = 3, PROCESSOR = 39 }; /* Numbered as in proc(5). */
    char text[1024];
    hws_read_text(os, text, sizeof text, "/proc/%d/task/%d/stat", thread->pid, thread->tid);
    const char *at = strrchr(text, ')');
    if (at == NULL || at[1] != ' ' || at[2] == 'Z' || at[2] == 'X')
        return false;
    *is_ready = at[2] == 'R';
    for (int field = STATE; field <= PROCESSOR && at != NULL; field++)
        at = strchr(at + 1, ' ');
    int64_t number;
    *cpu = hws_take_number(&at, &number) && number < HWS_MAX_CPUS ? (int)number : -1;
    return true;
}

int64_t hws_read_run_delay(const hws_os *os, int pid, int tid)
{
    char text[80];
    hws_read_text(os, text, sizeof text, "/proc/%d/task/%d/schedstat", pid, tid);
    const char *at = text;
    int64_t ran_ns;
    int64_t delay_ns;
    int64_t turns;
    /* A kernel that keeps no such figures prints zeros. */
    return hws_take_number(&at, &ran_ns) && hws_take_number(&at, &delay_ns) && hws_take_number(&at, &turns) &&
                   turns > 0
               ? delay_ns
               : HWS_NOT_MEASURED;
}
