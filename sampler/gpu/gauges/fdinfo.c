#include "gpu/gauges/fdinfo.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "gpu/descriptors.h"
#include "os/files.h"
#include "proc/processes.h"

/* Looking through every process's descriptors is slow, so new clients are found this often. */
#define SEARCH_NS INT64_C(3000000000)
#define DEEPEST_DIP_NS INT64_C(1000000000)
#define MAX_BYTES (INT64_C(1) << 40)
enum { MAX_CLIENTS = 1024 };

/* Gives HWS_DRM_ENGINES when there is no room for another. */
static unsigned engine_in(hws_drm_client *client, uint32_t id)
{
    unsigned at = 0;
    while (at < client->engine_count && client->engine_ids[at] != id)
        at++;
    if (at == client->engine_count && at < HWS_DRM_ENGINES)
        client->engine_ids[client->engine_count++] = id;
    return at;
}

static void add_bytes(int64_t *sum, long long number, const char *unit)
{
    int shift = strncmp(unit, "KiB", 3) == 0 ? 10 : strncmp(unit, "MiB", 3) == 0 ? 20 : 0;
    int64_t before = *sum > 0 ? *sum : 0;
    if (number < MAX_BYTES >> shift && before < MAX_BYTES)
        *sum = before + (number << shift);
}

/* What follows `prefix`, or NULL. */
static const char *after(const char *key, const char *prefix)
{
    return strncmp(key, prefix, strlen(prefix)) == 0 ? key + strlen(prefix) : NULL;
}

static void parse_line(const char *key, long long number, const char *unit, hws_drm_client *client)
{
    const char *shared = after(key, "engine-capacity-");
    const char *engine = shared != NULL || after(unit, "ns") == NULL ? shared : after(key, "engine-");
    if (strcmp(key, "client-id") == 0) {
        client->id = number;
    } else if (engine != NULL) {
        unsigned at = engine_in(client, hws_counter_id(engine));
        if (at < HWS_DRM_ENGINES)
            (shared != NULL ? client->capacity : client->busy_ns)[at] = number;
    } else if (after(key, "resident-") != NULL) {
        add_bytes(&client->resident_bytes, number, unit);
    } else if (after(key, "total-") != NULL && after(key, "total-cycles-") == NULL) {
        add_bytes(&client->total_bytes, number, unit);
    }
}

bool hws_drm_parse_fdinfo(const char *text, const char *driver, hws_drm_client *client)
{
    *client = (hws_drm_client){.pid = client->pid,
                               .fd = client->fd,
                               .id = -1,
                               .total_bytes = HWS_NOT_MEASURED,
                               .resident_bytes = HWS_NOT_MEASURED};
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
    if (!gpu->has_fdinfo)
        return;
    hws_drm_client own = {.fd = os->open(os, gpu->node, O_RDWR)};
    if (own.fd >= 0 && read_client(os, gpu, &own)) {
        offered[HWS_GPU_UTIL] = own.engine_count > 0;
        offered[HWS_GPU_MEMORY] =
            own.total_bytes != HWS_NOT_MEASURED || own.resident_bytes != HWS_NOT_MEASURED;
    }
    hws_close_file(os, &own.fd);
}

typedef struct {
    const hws_os *os;
    const hws_gpu *gpu;
    hws_drm_usage *usage;
} search;

static void add_client(void *arg, int pid, int fd)
{
    const search *s = arg;
    hws_drm_usage *usage = s->usage;
    hws_drm_client client = {.pid = pid, .fd = fd};
    if (!read_client(s->os, s->gpu, &client))
        return;
    for (size_t at = 0; at < usage->count; at++)
        if (usage->clients[at].id == client.id)
            return;
    if (usage->count < MAX_CLIENTS && HWS_GROW(usage->clients, usage->count))
        usage->clients[usage->count++] = client;
}

static void search_process(void *arg, int pid)
{
    static const char *const nodes[] = {"/dev/dri/", NULL};
    hws_visit_descriptors(((const search *)arg)->os, pid, nodes, add_client, arg);
}

/* Adds what a client did between two readings to `sum`. A time that dips keeps its larger value until it has
 * caught up, as the kernel's drm-usage-stats asks. False if one fell so far that it has overflowed. */
static bool add_busy_time(const hws_drm_client *before, hws_drm_client *now, int64_t elapsed_ns,
                          hws_drm_client *sum)
{
    bool is_known = true;
    for (unsigned engine = 0; engine < now->engine_count && engine < before->engine_count; engine++) {
        int64_t busy_ns = now->busy_ns[engine] - before->busy_ns[engine];
        unsigned at = engine_in(sum, now->engine_ids[engine]);
        if (now->engine_ids[engine] != before->engine_ids[engine] || at == HWS_DRM_ENGINES)
            continue;
        if (busy_ns < -DEEPEST_DIP_NS) {
            is_known = false;
        } else if (busy_ns < 0) {
            now->busy_ns[engine] = before->busy_ns[engine];
        } else {
            busy_ns /= now->capacity[engine] > 1 ? now->capacity[engine] : 1;
            sum->busy_ns[at] +=
                busy_ns < elapsed_ns - sum->busy_ns[at] ? busy_ns : elapsed_ns - sum->busy_ns[at];
        }
    }
    return is_known;
}

static int64_t bytes_of(const hws_drm_client *client)
{
    return client->resident_bytes >= 0 ? client->resident_bytes
           : client->total_bytes > 0   ? client->total_bytes
                                       : 0;
}

void hws_drm_usage_read(const hws_os *os, const hws_gpu *gpu, hws_drm_usage *usage, int64_t now_ns,
                        int64_t values[HWS_GPU_GAUGES])
{
    int64_t elapsed_ns = usage->read_ns != 0 ? now_ns - usage->read_ns : 0;
    hws_drm_client sum = {0};
    bool is_known = elapsed_ns > 0;
    size_t kept = 0;
    for (size_t at = 0; at < usage->count; at++) {
        hws_drm_client client = usage->clients[at];
        if (!read_client(os, gpu, &client) || client.id != usage->clients[at].id)
            continue;
        is_known &= add_busy_time(&usage->clients[at], &client, elapsed_ns, &sum);
        usage->clients[kept++] = client;
    }
    usage->count = kept;
    if (usage->read_ns == 0 || now_ns - usage->searched_ns >= SEARCH_NS) {
        hws_visit_pids(os, "/proc", search_process, &(search){os, gpu, usage});
        usage->searched_ns = now_ns;
    }
    usage->read_ns = now_ns;

    /* Engines work at the same time, so the busiest stands for the GPU. */
    int64_t busiest_ns = 0;
    for (unsigned engine = 0; engine < sum.engine_count; engine++)
        busiest_ns = sum.busy_ns[engine] > busiest_ns ? sum.busy_ns[engine] : busiest_ns;
    values[HWS_GPU_UTIL] =
        is_known ? (int64_t)((double)busiest_ns / (double)elapsed_ns * HWS_GPU_FULL_LOAD) : HWS_NOT_MEASURED;
    values[HWS_GPU_MEMORY] = 0;
    for (size_t at = 0; at < usage->count; at++)
        values[HWS_GPU_MEMORY] += bytes_of(&usage->clients[at]);
}

void hws_drm_usage_free(hws_drm_usage *usage)
{
    free(usage->clients);
}
