#include "gpu/fdinfo.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "os/files.h"

/* Looking through every process's descriptors is slow, so new clients are found this often. */
#define SEARCH_NS INT64_C(3000000000)
#define MAX_BYTES (INT64_C(1) << 40)
enum { MAX_CLIENTS = 1024 };

static void parse_line(const char *key, long long number, const char *unit, hws_drm_client *client)
{
    if (strcmp(key, "client-id") == 0) {
        client->id = number;
    } else if (strncmp(key, "engine-", 7) == 0 && strncmp(unit, "ns", 2) == 0) {
        if (client->engine_count == HWS_DRM_ENGINES)
            return;
        client->engine_ids[client->engine_count] = hws_counter_id(key);
        client->busy_ns[client->engine_count++] = number;
    } else if (strncmp(key, "resident-", 9) == 0) {
        int shift = strncmp(unit, "KiB", 3) == 0 ? 10 : strncmp(unit, "MiB", 3) == 0 ? 20 : 0;
        int64_t before = client->resident_bytes > 0 ? client->resident_bytes : 0;
        if (number < MAX_BYTES >> shift && before < MAX_BYTES)
            client->resident_bytes = before + (number << shift);
    }
}

bool hws_drm_parse_fdinfo(const char *text, const char *driver, hws_drm_client *client)
{
    *client =
        (hws_drm_client){.pid = client->pid, .fd = client->fd, .id = -1, .resident_bytes = HWS_NOT_MEASURED};
    bool is_ours = false;
    for (const char *line = text; *line != '\0'; line += strcspn(line, "\n"), line += *line == '\n') {
        size_t length = strcspn(line, ":\n");
        if (strncmp(line, "drm-", 4) != 0 || line[length] != ':')
            continue;
        char key[48];
        snprintf(key, sizeof key, "%.*s", (int)length - 4, line + 4);
        const char *value = line + length + 1 + strspn(line + length + 1, " \t");
        if (strcmp(key, "driver") == 0) {
            is_ours = strcspn(value, "\n") == strlen(driver) && strncmp(value, driver, strlen(driver)) == 0;
        } else if (*value >= '0' && *value <= '9') {
            char *unit;
            long long number = strtoll(value, &unit, 10);
            parse_line(key, number, unit + strspn(unit, " "), client);
        }
    }
    return is_ours && client->id >= 0;
}

/* Process 0 is this one. */
static bool read_client(const hws_os *os, const hws_gpu *gpu, hws_drm_client *client)
{
    char text[4096];
    long length = client->pid == 0
                      ? hws_read_text(os, text, sizeof text, "/proc/self/fdinfo/%d", client->fd)
                      : hws_read_text(os, text, sizeof text, "/proc/%d/fdinfo/%d", client->pid, client->fd);
    return length > 0 && hws_drm_parse_fdinfo(text, gpu->driver, client);
}

void hws_drm_usage_offers(const hws_os *os, const hws_gpu *gpu, bool offered[HWS_GPU_GAUGES])
{
    if (gpu->version.api != HWS_API_DRM && gpu->version.api != HWS_API_PANFROST)
        return;
    hws_drm_client own = {.fd = os->open(os, gpu->node, O_RDWR)};
    if (own.fd >= 0 && read_client(os, gpu, &own)) {
        offered[HWS_GPU_UTIL] = own.engine_count > 0;
        offered[HWS_GPU_MEMORY] = own.resident_bytes != HWS_NOT_MEASURED;
    }
    hws_close_file(os, &own.fd);
}

typedef struct {
    const hws_os *os;
    const hws_gpu *gpu;
    hws_drm_usage *usage;
    int pid;
} search;

static bool visit_descriptor(void *arg, const char *name)
{
    search *s = arg;
    hws_drm_usage *usage = s->usage;
    char path[64];
    char link[32];
    snprintf(path, sizeof path, "/proc/%d/fd/%s", s->pid, name);
    hws_drm_client client = {.pid = s->pid, .fd = atoi(name)};
    if (s->os->read_link(s->os, path, link, sizeof link) <= 0 || strncmp(link, "/dev/dri/", 9) != 0 ||
        !read_client(s->os, s->gpu, &client))
        return true;
    for (size_t at = 0; at < usage->count; at++)
        if (usage->clients[at].id == client.id)
            return true;
    if (usage->count < MAX_CLIENTS && HWS_GROW(usage->clients, usage->count))
        usage->clients[usage->count++] = client;
    return true;
}

static bool visit_process(void *arg, const char *name)
{
    search *s = arg;
    char path[64];
    snprintf(path, sizeof path, "/proc/%s/fd", name);
    if ((s->pid = atoi(name)) > 0)
        s->os->list_directory(s->os, path, visit_descriptor, s);
    return true;
}

/* Adds what a client did between two readings to `sum`. A time that went backwards has overflowed. */
static void add_busy_time(const hws_drm_client *before, const hws_drm_client *after, int64_t elapsed_ns,
                          hws_drm_client *sum)
{
    for (unsigned engine = 0; engine < after->engine_count && engine < before->engine_count; engine++) {
        uint32_t id = after->engine_ids[engine];
        int64_t busy_ns = after->busy_ns[engine] - before->busy_ns[engine];
        unsigned at = 0;
        while (at < sum->engine_count && sum->engine_ids[at] != id)
            at++;
        if (id != before->engine_ids[engine] || busy_ns <= 0 || at == HWS_DRM_ENGINES)
            continue;
        sum->engine_count += at == sum->engine_count;
        sum->engine_ids[at] = id;
        sum->busy_ns[at] = busy_ns < elapsed_ns - sum->busy_ns[at] ? sum->busy_ns[at] + busy_ns : elapsed_ns;
    }
}

void hws_drm_usage_read(const hws_os *os, const hws_gpu *gpu, hws_drm_usage *usage, int64_t now_ns,
                        int64_t values[HWS_GPU_GAUGES])
{
    int64_t elapsed_ns = usage->read_ns != 0 ? now_ns - usage->read_ns : 0;
    hws_drm_client sum = {0};
    size_t kept = 0;
    for (size_t at = 0; at < usage->count; at++) {
        hws_drm_client client = usage->clients[at];
        if (!read_client(os, gpu, &client) || client.id != usage->clients[at].id)
            continue;
        add_busy_time(&usage->clients[at], &client, elapsed_ns, &sum);
        usage->clients[kept++] = client;
    }
    usage->count = kept;
    if (usage->read_ns == 0 || now_ns - usage->searched_ns >= SEARCH_NS) {
        os->list_directory(os, "/proc", visit_process, &(search){os, gpu, usage});
        usage->searched_ns = now_ns;
    }
    usage->read_ns = now_ns;

    /* Engines work at the same time, so the busiest stands for the GPU. */
    int64_t busiest_ns = 0;
    for (unsigned engine = 0; engine < sum.engine_count; engine++)
        busiest_ns = sum.busy_ns[engine] > busiest_ns ? sum.busy_ns[engine] : busiest_ns;
    values[HWS_GPU_UTIL] = elapsed_ns > 0
                               ? (int64_t)((double)busiest_ns / (double)elapsed_ns * HWS_GPU_FULL_LOAD)
                               : HWS_NOT_MEASURED;
    values[HWS_GPU_MEMORY] = 0;
    for (size_t at = 0; at < usage->count; at++)
        values[HWS_GPU_MEMORY] +=
            usage->clients[at].resident_bytes > 0 ? usage->clients[at].resident_bytes : 0;
}

void hws_drm_usage_free(hws_drm_usage *usage)
{
    free(usage->clients);
}
