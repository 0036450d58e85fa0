#include "profile/spaces.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/array.h"

enum { MOST_SPACES = 32768, MOST_MAPPINGS = 65536 };

static address_space **link_to(space_set *set, int pid)
{
    address_space **link = &set->buckets[(unsigned)pid % SPACE_BUCKETS];
    while (*link != NULL && (*link)->pid != pid)
        link = &(*link)->next;
    return link;
}

address_space *space_of(space_set *set, int pid)
{
    address_space **link = link_to(set, pid);
    if (*link == NULL && set->count < MOST_SPACES && (*link = calloc(1, sizeof **link)) != NULL) {
        (*link)->pid = pid;
        set->count++;
    }
    return *link;
}

static void drop(space_set *set, address_space **link)
{
    address_space *space = *link;
    if (space == NULL)
        return;
    *link = space->next;
    set->count--;
    jit_map_close(space->jit);
    free(space->mappings);
    free(space);
}

/* The first that ends after the address. */
static size_t place_of(const address_space *space, uint64_t address)
{
    size_t low = 0;
    for (size_t high = space->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (space->mappings[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The first that has any of these addresses, or NULL. */
static const mapping *overlap(const address_space *space, uint64_t start, uint64_t last)
{
    size_t at = place_of(space, start);
    return space->mappings != NULL && at < space->count && space->mappings[at].start <= last
               ? &space->mappings[at]
               : NULL;
}

static void insert(address_space *space, size_t at, mapping added)
{
    if (space->count == MOST_MAPPINGS || ARRAY_ADD(space->mappings, space->count) == NULL)
        return;
    memmove(&space->mappings[at + 1], &space->mappings[at], (space->count - 1 - at) * sizeof added);
    space->mappings[at] = added;
}

static void map(address_space *space, mapping added)
{
    size_t first = place_of(space, added.start);
    size_t end = first;
    while (end < space->count && space->mappings[end].start < added.end)
        end++;
    mapping below = end > first ? space->mappings[first] : added;
    mapping above = end > first ? space->mappings[end - 1] : added;
    if (end > first)
        memmove(&space->mappings[first], &space->mappings[end], (space->count - end) * sizeof added);
    space->count -= end - first;
    if (above.end > added.end)
        insert(space, first,
               (mapping){added.end, above.end, above.file_offset + added.end - above.start, above.module});
    insert(space, first, added);
    if (below.start < added.start)
        insert(space, first, (mapping){below.start, added.start, below.file_offset, below.module});
}

static mapping mapping_of(space_set *set, const hws_process_change *change)
{
    return (mapping){change->start, change->start + change->size, change->file_offset,
                     module_of_mapping(set->modules, change)};
}

/* "START-END rwxp OFFSET DEVICE INODE PATH". False unless it is executable. */
static bool parse_mapping(char *line, hws_process_change *out)
{
    char *at = line;
    out->start = strtoull(at, &at, 16);
    out->size = *at == '-' ? strtoull(at + 1, &at, 16) - out->start : 0;
    if (strlen(at) < 6 || at[3] != 'x')
        return false;
    out->file_offset = strtoull(at + 5, &at, 16);
    at += strspn(at, " ");
    out->inode = strtoull(at + strcspn(at, " "), &at, 10);
    at[strcspn(at, "\n")] = '\0';
    out->path = at + strspn(at, " ");
    return out->size > 0;
}

/* /proc is ahead of the samples, so it only fills what the changes have left open. */
static void complete(space_set *set, address_space *space, int tid)
{
    char line[PATH_MAX + 128];
    snprintf(line, sizeof line, "/proc/%d/maps", tid);
    FILE *file = fopen(line, "re");
    space->is_complete = true;
    for (hws_process_change found = {0}; file != NULL && fgets(line, sizeof line, file) != NULL;) {
        if (parse_mapping(line, &found) && overlap(space, found.start, found.start + found.size - 1) == NULL)
            insert(space, place_of(space, found.start), mapping_of(set, &found));
    }
    if (file != NULL)
        fclose(file);
}

/* What is gone from /proc by now is better known in part than not at all. */
static void reread(space_set *set, address_space *space, int tid)
{
    address_space fresh = {0};
    complete(set, &fresh, tid);
    for (size_t at = 0; at < fresh.count; at++)
        map(space, fresh.mappings[at]);
    free(fresh.mappings);
    space->is_doubted = false;
}

const mapping *space_find(space_set *set, address_space *space, int tid, uint64_t address)
{
    if (!space->is_complete)
        complete(set, space, tid);
    else if (space->is_doubted)
        reread(set, space, tid);
    const mapping *found = overlap(space, address, address);
    space->is_starting &= found == NULL;
    return found;
}

static void fork_space(space_set *set, int pid, int parent_pid)
{
    drop(set, link_to(set, pid));
    address_space *parent = space_of(set, parent_pid);
    address_space *child = space_of(set, pid);
    if (parent == NULL || child == NULL || parent == child)
        return;
    if (!parent->is_complete)
        complete(set, parent, parent_pid);
    child->parent = parent_pid;
    child->is_complete = parent->count > 0;
    child->is_doubted = parent->is_doubted;
    for (size_t at = 0; at < parent->count; at++)
        insert(child, child->count, parent->mappings[at]);
}

static void doubt_all(space_set *set)
{
    for (size_t bucket = 0; bucket < SPACE_BUCKETS; bucket++)
        for (address_space *space = set->buckets[bucket]; space != NULL; space = space->next)
            space->is_doubted = true;
}

void spaces_apply(space_set *set, const hws_process_change *change)
{
    address_space *space;
    if (change->kind == HWS_PROCESS_FORKED) {
        fork_space(set, change->pid, change->parent);
    } else if (change->kind == HWS_PROCESS_EXITED) {
        drop(set, link_to(set, change->pid));
    } else if (change->kind == HWS_PROCESS_UNKNOWN) {
        doubt_all(set);
    } else if ((space = space_of(set, change->pid)) != NULL && change->kind == HWS_PROCESS_EXECUTED) {
        space->count = 0;
        space->is_complete = space->is_starting = true;
        jit_map_close(space->jit);
        space->jit = NULL;
    } else if (space != NULL && change->size > 0) {
        map(space, mapping_of(set, change));
    }
}

void space_set_free(space_set *set)
{
    for (size_t bucket = 0; bucket < SPACE_BUCKETS; bucket++)
        while (set->buckets[bucket] != NULL)
            drop(set, &set->buckets[bucket]);
}
