#include "profile/symbols/jit_map.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "profile/symbols/ranges.h"
#include "support/array.h"

enum { MOST_UNSORTED = 512, MOST_RANGES = 1 << 19, MOST_NEIGHBOURS = 4096, READ_BYTES = 16384 };

/* A range's key is its name's offset in the file, so a later one has a greater key. */
struct jit_map {
    int fd;
    uint32_t read_until;
    bool is_in_long_line;
    code_range *ranges;
    size_t count;
    size_t sorted;
    uint32_t largest;
};

/* The last number of the line that begins so. */
static long status_number(const char *status, const char *key, long fallback)
{
    const char *line = strstr(status, key);
    const char *end = line != NULL ? line + 1 + strcspn(line + 1, "\n") : NULL;
    const char *tab = line != NULL ? memrchr(line, '\t', (size_t)(end - line)) : NULL;
    return tab != NULL ? strtol(tab, NULL, 10) : fallback;
}

static void read_process_file(int pid, const char *name, char *text, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd >= 0 ? read(fd, text, size - 1) : 0;
    text[length > 0 ? length : 0] = '\0';
    if (fd >= 0)
        close(fd);
}

/* JITs leave their maps behind, and ids are used again. */
static bool is_older_than(const struct stat *facts, int pid)
{
    enum { FIELDS_BEFORE_START = 20, SLACK_SECONDS = 2 };
    char text[1024];
    read_process_file(pid, "stat", text, sizeof text);
    const char *at = strrchr(text, ')');
    for (int field = 0; at != NULL && field < FIELDS_BEFORE_START; field++)
        at = strchr(at + 1, ' ');
    struct timespec uptime;
    clock_gettime(CLOCK_BOOTTIME, &uptime);
    return at != NULL && facts->st_mtime + SLACK_SECONDS <
                             time(NULL) - uptime.tv_sec + strtoll(at, NULL, 10) / sysconf(_SC_CLK_TCK);
}

jit_map *jit_map_open(int pid)
{
    char status[4096];
    read_process_file(pid, "status", status, sizeof status);
    char path[96];
    if (*status != '\0')
        snprintf(path, sizeof path, "/proc/%d/root/tmp/perf-%ld.map", pid,
                 status_number(status, "\nNSpid:", pid));
    else
        snprintf(path, sizeof path, "/tmp/perf-%d.map", pid);
    uid_t user = (uid_t)status_number(status, "\nUid:", (long)geteuid());
    struct stat facts;
    if (lstat(path, &facts) != 0 || !S_ISREG(facts.st_mode) || (facts.st_uid != user && facts.st_uid != 0) ||
        is_older_than(&facts, pid))
        return NULL;
    return jit_map_open_file(open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
}

jit_map *jit_map_open_file(int fd)
{
    jit_map *map = fd >= 0 ? calloc(1, sizeof *map) : NULL;
    if (map != NULL)
        map->fd = fd;
    else if (fd >= 0)
        close(fd);
    jit_map_refresh(map);
    return map;
}

void jit_map_close(jit_map *map)
{
    if (map == NULL)
        return;
    close(map->fd);
    free(map->ranges);
    free(map);
}

/* Keeps those of the later half of the file, which a long run has mostly replaced the others by. */
static void forget_oldest(jit_map *map)
{
    uint32_t oldest = UINT32_MAX;
    for (size_t at = 0; at < map->count; at++)
        oldest = map->ranges[at].key < oldest ? map->ranges[at].key : oldest;
    size_t kept = 0;
    for (size_t at = 0; at < map->count; at++)
        if (map->ranges[at].key - oldest > (map->read_until - oldest) / 2)
            map->ranges[kept++] = map->ranges[at];
    map->count = kept;
    map->sorted = 0;
}

static void add_line(jit_map *map, const char *line)
{
    char *rest;
    uint64_t start = strtoull(line, &rest, 16);
    uint64_t size = *rest == ' ' ? strtoull(rest, &rest, 16) : 0;
    if (size == 0 || size > UINT32_MAX || *rest != ' ')
        return;
    if (map->count == MOST_RANGES)
        forget_oldest(map);
    if (!ARRAY_GROW(map->ranges, map->count))
        return;
    map->ranges[map->count++] =
        (code_range){start, (uint32_t)size, map->read_until + (uint32_t)(rest + 1 - line)};
    map->largest = size > map->largest ? (uint32_t)size : map->largest;
}

/* A line that has no end yet is still being written. */
static bool read_more(jit_map *map)
{
    char text[READ_BYTES + 1];
    ssize_t length =
        map->read_until < UINT32_MAX - READ_BYTES ? pread(map->fd, text, READ_BYTES, map->read_until) : 0;
    if (length <= 0)
        return false;
    char *line = text;
    for (char *end; (end = memchr(line, '\n', (size_t)(text + length - line))) != NULL; line = end + 1) {
        *end = '\0';
        if (!map->is_in_long_line)
            add_line(map, line);
        map->is_in_long_line = false;
        map->read_until += (uint32_t)(end + 1 - line);
    }
    if (line != text || length < READ_BYTES)
        return line != text;
    text[length] = '\0';
    if (!map->is_in_long_line)
        add_line(map, text);
    map->is_in_long_line = true;
    map->read_until += READ_BYTES;
    return true;
}

bool jit_map_refresh(jit_map *map)
{
    bool has_grown = false;
    while (map != NULL && read_more(map))
        has_grown = true;
    if (has_grown && map->count - map->sorted > MOST_UNSORTED)
        sort_ranges(map->ranges, map->sorted = map->count);
    return has_grown;
}

static const code_range *later_holder(const code_range *best, const code_range *range, uint64_t address)
{
    return range_holds(range, address) && (best == NULL || range->key > best->key) ? range : best;
}

bool jit_map_find(const jit_map *map, uint64_t address, symbol *out)
{
    if (map == NULL)
        return false;
    const code_range *best = NULL;
    size_t end = ranges_up_to(map->ranges, map->sorted, address);
    for (size_t at = end;
         at > 0 && end - at < MOST_NEIGHBOURS && address - map->ranges[at - 1].start < map->largest; at--)
        best = later_holder(best, &map->ranges[at - 1], address);
    for (size_t at = map->sorted; at < map->count; at++)
        best = later_holder(best, &map->ranges[at], address);
    ssize_t length = best != NULL ? pread(map->fd, out->name, sizeof out->name - 1, best->key) : 0;
    if (length <= 0)
        return false;
    out->name[length] = '\0';
    out->name[strcspn(out->name, "\r\n")] = '\0';
    out->start = best->start;
    out->size = best->size;
    return *out->name != '\0';
}
