#include "system/apps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/array.h"
#include "os/files.h"
#include "proc/processes.h"

enum { COMM_LENGTH = 15, COMMAND_SIZE = 1024, MAX_APPS = 4096 };
enum { NO_MATCH, OTHER_CASE, BY_COMM, BY_ARGUMENT };

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

/* Leaves argv[0] in `command`, and gives argv[1]. */
static const char *read_command(const hws_os *os, int pid, char command[COMMAND_SIZE])
{
    long length = hws_read_text(os, command, COMMAND_SIZE, "/proc/%d/cmdline", pid);
    return (long)strlen(command) < length ? command + strlen(command) + 1 : "";
}

static int rank_of(const char *name, const char *program, const char *script, const char *comm)
{
    if (strcmp(base_name(program), name) == 0 || strcmp(program, name) == 0)
        return BY_ARGUMENT;
    /* A script's name is cut short in comm, where com.example.game2 would pass for com.example.game. */
    if (strcmp(comm, name) == 0 ||
        (strncmp(comm, name, COMM_LENGTH) == 0 && strcmp(base_name(script), name) == 0))
        return BY_COMM;
    return strcasecmp(base_name(program), name) == 0 || strcasecmp(comm, name) == 0 ? OTHER_CASE : NO_MATCH;
}

static bool is_running_program(const hws_os *os, int pid, hws_process_stat *stat)
{
    return hws_read_process(os, pid, stat) && !stat->has_exited && !stat->is_thread && !stat->is_kernel;
}

/* The cheapest file comes first: most processes are the kernel's, and have no arguments. */
void hws_app_search_consider(void *search, int pid)
{
    hws_app_search *s = search;
    char command[COMMAND_SIZE];
    const char *script = read_command(s->os, pid, command);
    if (*command == '\0')
        return;
    char comm[32];
    hws_read_text(s->os, comm, sizeof comm, "/proc/%d/comm", pid);
    int rank = rank_of(s->name, command, script, comm);
    hws_process_stat stat;
    if (rank != NO_MATCH && is_running_program(s->os, pid, &stat) &&
        (rank > s->rank || (rank == s->rank && stat.started_ns < s->started_ns)))
        *s = (hws_app_search){s->os, s->name, pid, rank, stat.started_ns};
}

typedef struct {
    char name[128];
    int pid;
    bool foreground;
    int64_t resident_pages;
} app;

typedef struct {
    const hws_os *os;
    app *apps;
    size_t count;
} app_list;

/* Android moves the app on top into a cpuset of its own, and ranks it 0 for the out-of-memory killer. The
 * system's own interface shares the cpuset, but ranks below 0. */
static bool is_foreground(const hws_os *os, int pid)
{
    char groups[1024];
    hws_read_text(os, groups, sizeof groups, "/proc/%d/cgroup", pid);
    int64_t adjustment = 0;
    if (strstr(groups, ":/top-app") == NULL)
        return false;
    hws_read_integer(os, &adjustment, "/proc/%d/oom_score_adj", pid);
    return adjustment == 0;
}

static void add_app(void *arg, int pid)
{
    app_list *list = arg;
    hws_process_stat stat;
    if (list->count == MAX_APPS || !is_running_program(list->os, pid, &stat))
        return;
    char command[COMMAND_SIZE];
    read_command(list->os, pid, command);
    /* Some programs write their state over their arguments. */
    bool is_name = *base_name(command) != '\0' && strchr(command, ' ') == NULL;
    app found = {
        .pid = pid, .foreground = is_foreground(list->os, pid), .resident_pages = stat.resident_pages};
    snprintf(found.name, sizeof found.name, "%s", is_name ? base_name(command) : stat.name);
    for (size_t at = 0; at < list->count; at++)
        if (strcmp(list->apps[at].name, found.name) == 0)
            return;
    if (HWS_GROW(list->apps, list->count))
        list->apps[list->count++] = found;
}

/* Of several in the foreground, the largest is the likeliest to be the game. */
static int compare_apps(const void *left, const void *right)
{
    const app *a = left;
    const app *b = right;
    if (a->foreground != b->foreground)
        return a->foreground ? -1 : 1;
    if (a->foreground && a->resident_pages != b->resident_pages)
        return a->resident_pages > b->resident_pages ? -1 : 1;
    return strcasecmp(a->name, b->name);
}

void hws_describe_apps(const hws_os *os, hws_facts *facts)
{
    app_list list = {.os = os};
    hws_visit_pids(os, "/proc", add_app, &list);
    if (list.count > 0)
        qsort(list.apps, list.count, sizeof *list.apps, compare_apps);
    hws_fact_list(facts, "apps");
    for (size_t at = 0; at < list.count; at++) {
        hws_fact_text(facts, list.apps[at].name, "apps/%zu/name", at);
        hws_fact_integer(facts, list.apps[at].pid, "apps/%zu/pid", at);
        hws_fact_flag(facts, list.apps[at].foreground, "apps/%zu/foreground", at);
    }
    free(list.apps);
}
