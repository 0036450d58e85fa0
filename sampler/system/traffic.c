/* The bytes that disks and network interfaces moved, from /proc/diskstats and /proc/net/dev. The whole counts
 * each byte once: a partition, a volume, a bridge or a tunnel only passes on what a real device counts too.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/lines.h"
#include "system/sensor.h"

enum { IN, OUT, WAYS };
enum { SECTOR_BYTES = 512, MOST_PARTS = 32 };

#define GROUP "Disk and network"

static const hws_counter disk_counters[] = {
    {"sys.disk_read", HWS_COUNT, "bytes", GROUP, "Bytes read from disks. Its parts are each disk.", NULL,
     "sys.io"},
    {"sys.disk_written", HWS_COUNT, "bytes", GROUP, "Bytes written to disks. Its parts are each disk.", NULL,
     "sys.io"},
    {NULL},
};

static const hws_counter network_counters[] = {
    {"sys.net_received", HWS_COUNT, "bytes", GROUP,
     "Bytes received from other machines. Its parts are each interface, and the loopback.", NULL, "sys.io"},
    {"sys.net_sent", HWS_COUNT, "bytes", GROUP,
     "Bytes sent to other machines. Its parts are each interface, and the loopback.", NULL, "sys.io"},
    {NULL},
};

typedef struct {
    char name[32];
    bool is_real;
    int64_t totals[WAYS];
    uint32_t column; /* 0 for none. */
} device;

typedef struct {
    const char *path;
    /* False for a line that is of no interest. `before` is the last device that was. */
    bool (*parse)(const char *line, const device *before, device *out);
    device *devices;
    size_t count;
    bool has_baseline;
} traffic;

static bool begins_with_any(const char *name, const char *const *prefixes)
{
    while (*prefixes != NULL && hws_after(name, *prefixes) == NULL)
        prefixes++;
    return *prefixes != NULL;
}

/* sda1 is part of sda, and nvme0n1p1 of nvme0n1, but nvme0n10 is not. */
static bool is_partition(const char *name, const char *disk)
{
    const char *rest = *disk != '\0' ? hws_after(name, disk) : NULL;
    if (rest != NULL && isdigit((unsigned char)rest[-1]))
        rest = hws_after(rest, "p");
    return rest != NULL && isdigit((unsigned char)*rest);
}

static void take_totals(const char *fields, const int places[WAYS], int64_t unit, device *out)
{
    out->totals[IN] = out->totals[OUT] = HWS_NOT_MEASURED;
    int64_t number;
    for (int field = 0; field <= places[OUT] && hws_take_number(&fields, &number); field++)
        for (int way = IN; way < WAYS; way++)
            if (field == places[way] && number < INT64_MAX / SECTOR_BYTES)
                out->totals[way] = number * unit;
}

static bool parse_disk(const char *line, const device *before, device *out)
{
    static const char *const stacked[] = {"loop", "ram", "zram", "dm-", "md", "bcache", "drbd", "zd", NULL};
    int length = 0;
    if (sscanf(line, "%*u %*u %31s%n", out->name, &length) != 1 || begins_with_any(out->name, stacked) ||
        is_partition(out->name, before->name))
        return false;
    /* nvme0c1n1 is one path to nvme0n1. */
    out->is_real = hws_after(out->name, "nvme") == NULL || strchr(out->name, 'c') == NULL;
    take_totals(line + length, (const int[]){2, 6}, SECTOR_BYTES, out);
    return out->is_real;
}

static bool parse_interface(const char *line, const device *before, device *out)
{
    static const char *const stacked[] = {
        "lo",      "veth",  "docker", "br",  "virbr",     "vnet",   "tun",     "tap",       "wg",  "bond",
        "team",    "dummy", "ifb",    "sit", "gre",       "erspan", "ip6",     "ip_vti",    "cni", "cali",
        "flannel", "vxlan", "lxc",    "v4-", "rmnet_ipa", "vlan",   "macvlan", "tailscale", NULL};
    int length = 0;
    if (sscanf(line, " %31[^: \n]:%n", out->name, &length) != 1 || length == 0)
        return false;
    out->is_real = !begins_with_any(out->name, stacked) && strchr(out->name, '.') == NULL;
    take_totals(line + length, (const int[]){0, 8}, 1, out);
    return out->is_real || strcmp(out->name, "lo") == 0;
}

static device *known_as(traffic *t, const device *found)
{
    for (size_t at = 0; at < t->count; at++)
        if (strcmp(t->devices[at].name, found->name) == 0)
            return &t->devices[at];
    if (!HWS_GROW(t->devices, t->count))
        return NULL;
    /* One that has just been plugged in began at nothing. */
    int64_t first = t->has_baseline ? 0 : HWS_NOT_MEASURED;
    t->devices[t->count] = *found;
    t->devices[t->count].totals[IN] = t->devices[t->count].totals[OUT] = first;
    return &t->devices[t->count++];
}

/* `values` is NULL when it only finds the devices. False if the file cannot be read. */
static bool read_devices(hws_panel *panel, int64_t *values)
{
    traffic *t = panel->self;
    char *text = hws_read_whole_file(panel->request->os, "%s", t->path);
    if (text == NULL)
        return false;
    int64_t whole[WAYS] = {0};
    device before = {""};
    for (const char *line = text; *line != '\0'; line = hws_next_line(line)) {
        device found = {""};
        if (!t->parse(line, &before, &found))
            continue;
        before = found;
        device *known = known_as(t, &found);
        for (int way = IN; values != NULL && way < WAYS; way++) {
            int64_t moved =
                known != NULL ? hws_growth(&known->totals[way], found.totals[way]) : HWS_NOT_MEASURED;
            if (known != NULL && known->column != 0)
                values[known->column + (uint32_t)way] = moved;
            if (found.is_real)
                whole[way] = whole[way] >= 0 && moved >= 0 && moved < INT64_MAX - whole[way]
                                 ? whole[way] + moved
                                 : HWS_NOT_MEASURED;
        }
    }
    free(text);
    if (values != NULL)
        memcpy(values, whole, sizeof whole);
    t->has_baseline = values != NULL;
    return true;
}

static void open_traffic(hws_panel *panel, traffic kind, const hws_counter *counters)
{
    traffic *t = panel->self;
    *t = kind;
    if (hws_panel_open_file(panel, "/proc", t->path + strlen("/proc/")) < 0 || !read_devices(panel, NULL))
        return;
    for (size_t at = 0; at <= t->count && at <= MOST_PARTS; at++) {
        const char *part = at > 0 ? t->devices[at - 1].name : NULL;
        uint32_t column = hws_panel_add(panel, counters[IN].name, part, 1, -1);
        hws_panel_add(panel, counters[OUT].name, part, 1, -1);
        if (at > 0)
            t->devices[at - 1].column = column;
    }
}

static void open_disks(hws_panel *panel)
{
    open_traffic(panel, (traffic){"/proc/diskstats", parse_disk}, disk_counters);
}

static void open_network(hws_panel *panel)
{
    open_traffic(panel, (traffic){"/proc/net/dev", parse_interface}, network_counters);
}

static void read_traffic(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    read_devices(panel, values);
}

static void close_traffic(hws_panel *panel)
{
    free(((traffic *)panel->self)->devices);
}

const hws_sensor hws_disks_sensor = {
    .counters = disk_counters,
    .missing = "there is no /proc/diskstats",
    .size = sizeof(traffic),
    .open = open_disks,
    .read = read_traffic,
    .close = close_traffic,
};

const hws_sensor hws_network_sensor = {
    .counters = network_counters,
    .missing = "there is no /proc/net/dev",
    .size = sizeof(traffic),
    .open = open_network,
    .read = read_traffic,
    .close = close_traffic,
};
