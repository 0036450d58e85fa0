#include "gpu/descriptors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const hws_os *os;
    int pid;
    const char *const *prefixes;
    hws_descriptor_visitor visit;
    void *arg;
} search;

static bool visit_entry(void *arg, const char *name)
{
    const search *s = arg;
    char path[64];
    char link[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%s", s->pid, name);
    if (s->os->read_link(s->os, path, link, sizeof link) <= 0)
        return true;
    for (const char *const *prefix = s->prefixes; *prefix != NULL; prefix++)
        if (strncmp(link, *prefix, strlen(*prefix)) == 0)
            s->visit(s->arg, s->pid, atoi(name));
    return true;
}

void hws_visit_descriptors(const hws_os *os, int pid, const char *const *prefixes,
                           hws_descriptor_visitor visit, void *arg)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd", pid);
    os->list_directory(os, path, visit_entry, &(search){os, pid, prefixes, visit, arg});
}
