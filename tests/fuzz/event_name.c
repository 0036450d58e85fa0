/* Event names as a user or a request may give them, against a made-up sysfs. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpu/event.h"

/* Every folder holds these, and each file's text depends on how its path ends. */
static const char *const entries[] = {"pmu", "event", "reads", "header_page"};
static const char *const files[][2] = {
    {"/type", "9"},
    {"/cpumask", "0,2"},
    {"format/event", "config1:0-7,60-63"},
    {"events/reads", "event=0x2,pmu=?"},
    {".scale", "2.5e-3"},
    {".unit", "MiB"},
    {"/id", "7"},
};

static int list_entries(const hws_os *os, const char *path, hws_entry_visitor visit, void *arg)
{
    for (size_t at = 0; at < HWS_LENGTH(entries) && visit(arg, entries[at]); at++)
        continue;
    return 0;
}

static int open_file(const hws_os *os, const char *path, int flags)
{
    if (strstr(path, "..") != NULL)
        abort();
    for (size_t at = 0; at < HWS_LENGTH(files); at++)
        if (strlen(path) > strlen(files[at][0]) &&
            strcmp(path + strlen(path) - strlen(files[at][0]), files[at][0]) == 0)
            return (int)at;
    return -ENOENT;
}

static long read_file(const hws_os *os, int fd, void *buffer, size_t size, int64_t offset)
{
    return snprintf(buffer, size, "%s", files[fd][1]);
}

static int close_file(const hws_os *os, int fd)
{
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const hws_os os = {
        .open = open_file, .close = close_file, .pread = read_file, .list_directory = list_entries};
    static hws_cores cores = {.os = &os, .pmu_count = 1, .pmus = {{.name = "core", .is_arm = true}}};
    char *name = strndup((const char *)data, size);
    hws_perf_event event;
    hws_perf_event again;
    /* The name that an event is listed under must lead to the same event. */
    if (hws_event_parse(&cores, name, &event, &(hws_error){0}) == HWS_OK &&
        (hws_event_parse(&cores, event.name, &again, NULL) != HWS_OK || strcmp(event.name, again.name) != 0 ||
         memcmp(event.config, again.config, sizeof event.config) != 0))
        abort();
    free(name);
    return 0;
}
