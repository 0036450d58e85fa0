#include "system/sensor.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/catalog/names.h"
#include "core/lines.h"

enum { MAX_ENTRIES = 512 };

static void note_failure(hws_panel *panel, int system_error)
{
    if (system_error == ENOMEM || (panel->system_error != ENOMEM && panel->system_error != EACCES))
        panel->system_error = system_error;
}

hws_status hws_panel_open(hws_panel *panel, const hws_sensor *sensor, hws_error *error)
{
    if ((panel->self = calloc(1, sensor->size + 1)) == NULL)
        return hws_fail_memory(error);
    sensor->open(panel);
    return panel->system_error == ENOMEM ? hws_fail_memory(error) : HWS_OK;
}

void hws_panel_close(hws_panel *panel, const hws_sensor *sensor)
{
    if (panel->self != NULL && sensor->close != NULL)
        sensor->close(panel);
    for (size_t at = 0; at < panel->file_count; at++)
        hws_close_file(panel->request->os, &panel->files[at]);
    free(panel->files);
    free(panel->channels);
    free(panel->self);
    *panel = (hws_panel){0};
}

bool hws_panel_has(const hws_panel *panel, const char *counter)
{
    for (uint32_t at = 0; at < panel->width; at++)
        if (strcmp(panel->channels[at].counter, counter) == 0)
            return true;
    return false;
}

int hws_panel_open_file(hws_panel *panel, const char *folder, const char *name)
{
    int fd = HWS_GROW(panel->files, panel->file_count)
                 ? hws_open_file(panel->request->os, "%s/%s", folder, name)
                 : -ENOMEM;
    if (fd < 0)
        note_failure(panel, -fd);
    else
        panel->files[panel->file_count++] = fd;
    return fd;
}

static bool is_taken(const hws_panel *panel, const hws_channel *channel)
{
    for (const hws_channel *other = panel->channels; other < channel; other++)
        if (hws_names_equal(other->part, channel->part) && strcmp(other->counter, channel->counter) == 0)
            return true;
    return false;
}

uint32_t hws_panel_add(hws_panel *panel, const char *counter, const char *part, double scale, int fd)
{
    if (!HWS_GROW(panel->channels, panel->width)) {
        note_failure(panel, ENOMEM);
        return 0;
    }
    hws_channel *channel = &panel->channels[panel->width];
    *channel = (hws_channel){.counter = counter, .scale = scale, .fd = fd, .kept = HWS_NOT_MEASURED};
    size_t length = 0;
    for (; part != NULL && part[length] != '\0' && length < HWS_PART_SIZE - 8; length++)
        channel->part[length] =
            (char)(isalnum((unsigned char)part[length]) || part[length] == '-' ? part[length] : '_');
    for (unsigned twin = 2; is_taken(panel, channel); twin++)
        snprintf(channel->part + length, HWS_PART_SIZE - length, "_%u", twin);
    return panel->width++;
}

typedef struct {
    hws_panel *panel;
    const char *prefix;
    char (*names)[96];
    size_t count;
} listing;

static bool collect(void *arg, const char *name)
{
    listing *l = arg;
    if (hws_after(name, l->prefix) == NULL)
        return true;
    if (!HWS_GROW(l->names, l->count)) {
        note_failure(l->panel, ENOMEM);
        return false;
    }
    snprintf(l->names[l->count++], sizeof *l->names, "%s", name);
    return l->count < MAX_ENTRIES;
}

static int compare_naturally(const void *left, const void *right)
{
    size_t left_length = strlen(left);
    size_t right_length = strlen(right);
    return left_length == right_length ? strcmp(left, right) : left_length < right_length ? -1 : 1;
}

void hws_panel_visit(hws_panel *panel, const char *folder, const char *prefix,
                     void (*visit)(hws_panel *panel, const char *path))
{
    const hws_os *os = panel->request->os;
    listing l = {.panel = panel, .prefix = prefix};
    int result = os->list_directory(os, folder, collect, &l);
    if (result < 0)
        note_failure(panel, -result);
    if (l.count > 0)
        qsort(l.names, l.count, sizeof *l.names, compare_naturally);
    for (size_t at = 0; at < l.count; at++) {
        char path[HWS_PATH_SIZE];
        snprintf(path, sizeof path, "%s/%s", folder, l.names[at]);
        visit(panel, path);
    }
    free(l.names);
}

int64_t hws_panel_read(const hws_panel *panel, int fd)
{
    int64_t value;
    return fd >= 0 && hws_reread_integer(panel->request->os, fd, &value) == 0 ? value : HWS_NOT_MEASURED;
}

int64_t hws_growth(int64_t *before, int64_t total)
{
    int64_t growth = *before >= 0 && total >= *before ? total - *before : HWS_NOT_MEASURED;
    *before = total;
    return growth;
}

int64_t hws_share(int64_t part, int64_t whole)
{
    if (part < 0 || whole <= 0)
        return HWS_NOT_MEASURED;
    return part >= whole ? HWS_WHOLE : (int64_t)((double)part * HWS_WHOLE / (double)whole + 0.5);
}

bool hws_mentions(const char *text, const char *const *words)
{
    while (*words != NULL && strcasestr(text, *words) == NULL)
        words++;
    return *words != NULL;
}
