/* The kernel shows a process's environment and descriptors only to its own user and to root. That user writes
 * the environment, so root opens nothing by it but sealed memory of the channel's name and size. */
#include "annotate/watchable.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/lines.h"
#include "os/keeper.h"
#include "proc/target/names.h"

enum { PATH_SIZE = 64 };

static bool read_setting(const hws_os *os, int pid, char path[PATH_SIZE])
{
    static const char key[] = "\0" HWS_CHANNEL_VARIABLE "=";
    int fd = hws_open_file(os, "/proc/%d/environ", pid);
    size_t matched = 1;
    size_t length = 0;
    char block[4096];
    for (long size; fd >= 0 && (size = os->read(os, fd, block, sizeof block)) > 0;) {
        for (long at = 0; at < size && fd >= 0; at++) {
            if (matched < sizeof key - 1)
                matched = block[at] == key[matched] ? matched + 1 : block[at] == '\0';
            else if ((path[length++] = block[at]) == '\0' || length == PATH_SIZE)
                hws_close_file(os, &fd);
        }
    }
    hws_close_file(os, &fd);
    return length > 1 && path[length - 1] == '\0';
}

static int open_channel(const hws_os *os, const char *path)
{
    char name[PATH_SIZE];
    if (hws_after(path, "/proc/") == NULL || strchr(path, '.') != NULL ||
        os->read_link(os, path, name, sizeof name) < 0 || strcmp(name, "/memfd:hwscope (deleted)") != 0)
        return -1;
    int fd = os->open(os, path, O_RDWR | O_NOCTTY | O_NONBLOCK);
    if (fd >= 0 && !hws_is_sealed_memory(fd, sizeof(hws_channel)))
        hws_close_file(os, &fd);
    return fd;
}

hws_channel *hws_map_watchable(const hws_os *os, int pid)
{
    char path[PATH_SIZE];
    int fd = read_setting(os, pid, path) ? open_channel(os, path) : -1;
    void *memory = NULL;
    bool is_mapped =
        fd >= 0 && os->mmap(os, sizeof(hws_channel), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0, &memory) >= 0;
    hws_close_file(os, &fd);
    hws_channel *channel = memory;
    if (is_mapped && channel->magic == HWS_CHANNEL_MAGIC && channel->is_watchable)
        return channel;
    if (is_mapped)
        os->munmap(os, memory, sizeof *channel);
    return NULL;
}

static bool is_watchable(const hws_os *os, int pid)
{
    hws_channel *channel = hws_map_watchable(os, pid);
    if (channel != NULL)
        os->munmap(os, channel, sizeof *channel);
    return channel != NULL;
}

typedef struct {
    const hws_os *os;
    const char *name;
    bool runs;
    bool is_watchable;
} app_search;

static void consider(void *arg, int pid)
{
    app_search *search = arg;
    hws_process_stat stat;
    hws_process_names names;
    if (search->is_watchable || !hws_read_process(search->os, pid, &stat))
        return;
    hws_read_process_names(search->os, pid, &stat, &names);
    if (hws_match_process(&names, search->name) != HWS_NO_MATCH) {
        search->runs = true;
        search->is_watchable = is_watchable(search->os, pid);
    }
}

bool hws_may_be_watchable(const hws_os *os, const hws_target *target)
{
    if (target->kind != HWS_TARGET_APP)
        return target->kind == HWS_TARGET_PROCESS && target->pid > 0 && is_watchable(os, target->pid);
    app_search search = {os, target->name != NULL ? target->name : ""};
    hws_visit_pids(os, "/proc", consider, &search);
    /* Android starts its apps itself. */
    return search.is_watchable || (!search.runs && hws_find_android(os) == HWS_NOT_ANDROID);
}
