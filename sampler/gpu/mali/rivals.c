#include "gpu/mali/rivals.h"

#include <stdlib.h>
#include <time.h>

#include "core/array.h"
#include "gpu/descriptors.h"
#include "proc/processes.h"

/* Going through every process's descriptors each time would disturb too much. So each look takes those of
 * new processes, of known readers, and of one in ROUNDS of the rest. */
#define NEW_FOR_NS INT64_C(5000000000)
enum { ROUNDS = 32 };

typedef struct hws_mali_suspect {
    int pid;
    unsigned last_look;
    int64_t new_until_ns;
    uint64_t readers; /* A sum that changes with the set of its readers' descriptors. */
} suspect;

typedef struct {
    const hws_os *os;
    hws_mali_rivals *rivals;
    int64_t now_ns;
    size_t next; /* /proc keeps its order, so a search starts after the last one found. */
    bool has_changed;
} look;

static void add_reader(void *arg, int pid, int fd)
{
    *(uint64_t *)arg += (UINT64_C(1) << 40) + (uint64_t)fd * (uint64_t)fd;
}

static suspect *find_or_add(look *l, int pid)
{
    hws_mali_rivals *rivals = l->rivals;
    for (size_t tried = 0; tried < rivals->count; tried++) {
        suspect *one = &rivals->suspects[l->next++ % rivals->count];
        if (one->pid == pid)
            return one;
    }
    if (!HWS_GROW(rivals->suspects, rivals->count))
        return NULL;
    rivals->suspects[rivals->count] =
        (suspect){.pid = pid, .new_until_ns = rivals->looks > 1 ? l->now_ns + NEW_FOR_NS : 0};
    return &rivals->suspects[rivals->count++];
}

static void look_at(void *arg, int pid)
{
    look *l = arg;
    unsigned looks = l->rivals->looks;
    suspect *one = find_or_add(l, pid);
    if (one == NULL)
        return;
    one->last_look = looks;
    if (looks > 1 && one->readers == 0 && l->now_ns >= one->new_until_ns &&
        ((unsigned)pid + looks) % ROUNDS != 0)
        return;
    static const char *const kinds[] = {"anon_inode:[mali_vinstr_desc]",
                                        "anon_inode:[mali_kinstr_prfcnt_desc]", NULL};
    uint64_t readers = 0;
    hws_visit_descriptors(l->os, pid, kinds, add_reader, &readers);
    l->has_changed |= readers != one->readers;
    one->readers = readers;
}

bool hws_mali_rivals_changed(const hws_os *os, hws_mali_rivals *rivals)
{
    look l = {.os = os, .rivals = rivals, .now_ns = os->now(os, CLOCK_MONOTONIC)};
    rivals->looks++;
    hws_visit_pids(os, "/proc", look_at, &l);
    size_t kept = 0;
    for (size_t at = 0; at < rivals->count; at++) {
        if (rivals->suspects[at].last_look == rivals->looks)
            rivals->suspects[kept++] = rivals->suspects[at];
        else
            l.has_changed |= rivals->suspects[at].readers != 0;
    }
    rivals->count = kept;
    return l.has_changed && rivals->looks > 1;
}

void hws_mali_rivals_free(hws_mali_rivals *rivals)
{
    free(rivals->suspects);
}
