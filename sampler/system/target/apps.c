#include "system/target/apps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/files.h"
#include "proc/target/names.h"

typedef struct {
    char name[128];
    int pid;
    bool foreground;
    int64_t resident_pages;
    int64_t started_ns;
} app;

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

static app app_of(const hws_os *os, const hws_candidate *process)
{
    hws_process_names names;
    hws_read_process_names(os, process->pid, &process->stat, &names);
    app found = {.pid = process->pid,
                 .foreground = is_foreground(os, process->pid),
                 .resident_pages = process->stat.resident_pages,
                 .started_ns = process->stat.started_ns};
    snprintf(found.name, sizeof found.name, "%s", hws_process_title(&names));
    return found;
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
    int order = strcasecmp(a->name, b->name);
    if (order == 0 && a->started_ns != b->started_ns)
        return a->started_ns < b->started_ns ? -1 : 1;
    return order != 0 ? order : a->pid - b->pid;
}

void hws_describe_apps(const hws_os *os, hws_facts *facts)
{
    hws_candidate_list all = {.os = os};
    hws_visit_pids(os, "/proc", hws_add_candidate, &all);
    app *apps = calloc(all.count + 1, sizeof *apps);
    size_t count = 0;
    for (size_t at = 0; apps != NULL && at < all.count; at++)
        if (!all.items[at].stat.has_exited)
            apps[count++] = app_of(os, &all.items[at]);
    if (count > 0)
        qsort(apps, count, sizeof *apps, compare_apps);
    hws_fact_list(facts, "apps");
    for (size_t at = 0; at < count; at++) {
        hws_fact_text(facts, apps[at].name, "apps/%zu/name", at);
        hws_fact_integer(facts, apps[at].pid, "apps/%zu/pid", at);
        hws_fact_flag(facts, apps[at].foreground, "apps/%zu/foreground", at);
    }
    free(apps);
    free(all.items);
}
