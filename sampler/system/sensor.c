#include "system/sensor.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/catalog/names.h"
#include "core/lines.h"
#include "core/part.h"

enum { MAX_ENTRIES = 4096 };

static void note_failure(hws_panel *panel, int system_error)
{
    if (system_error == ENOMEM || (panel->system_error != ENOMEM && panel->system_error != EACCES))
        panel->system_error = system_error;
}

static void try_reading(hws_panel *panel, const hws_sensor *sensor)
{
    int64_t *values = malloc(panel->width * sizeof *values);
    if (values == NULL) {
        note_failure(panel, ENOMEM);
        return;
    }
    for (uint32_t at = 0; at < panel->width; at++) {
        values[at] = HWS_NOT_MEASURED;
        panel->channels[at].answers = false;
    }
    hws_output *output = panel->output;
    panel->output = NULL;
    sensor->read(panel, &(hws_interval){0}, values);
    panel->output = output;
    for (uint32_t at = 0; at < panel->width; at++)
        panel->channels[at].answers |= values[at] != HWS_NOT_MEASURED;
    /* A part that is silent now, such as the zone of a radio that is off, may answer later. */
    for (uint32_t at = 0; at < panel->width; at++)
        panel->channels[at].answers = hws_panel_has(panel, panel->channels[at].counter);
    free(values);
}

hws_status hws_panel_open(hws_panel *panel, const hws_sensor *sensor, hws_error *error)
{
    if ((panel->self = calloc(1, sensor->size + 1)) == NULL)
        return hws_fail_memory(error);
    sensor->open(panel);
    if (sensor->tries_a_reading && panel->width > 0 && panel->system_error != ENOMEM)
        try_reading(panel, sensor);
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
        if (panel->channels[at].answers && strcmp(panel->channels[at].counter, counter) == 0)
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

int hws_panel_open_best(hws_panel *panel, const char *folder, const char *const *names)
{
    int first = -1;
    for (; *names != NULL; names++) {
        int fd = hws_panel_open_file(panel, folder, *names);
        int64_t value;
        if (fd >= 0 && hws_reread_integer(panel->request->os, fd, &value) == 0 && value != 0)
            return fd;
        first = first < 0 ? fd : first;
    }
    return first;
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
    *channel = (hws_channel){
        .counter = counter, .scale = scale, .fd = fd, .kept = HWS_NOT_MEASURED, .answers = true};
    size_t length = hws_make_part(channel->part, HWS_PART_SIZE - 7, part != NULL ? part : "");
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
                     void (*visit)(hws_panel *panel, const char *path, void *arg), void *arg)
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
        visit(panel, path, arg);
    }
    free(l.names);
}

int64_t hws_panel_read(hws_panel *panel, int fd)
{
    int64_t value = HWS_NOT_MEASURED;
    int result = fd >= 0 ? hws_reread_integer(panel->request->os, fd, &value) : 0;
    if (result < 0)
        panel->read_error = -result;
    return value;
}

int64_t hws_panel_believe(hws_panel *panel, hws_quantity quantity, int64_t raw, double *factor)
{
    int64_t value = hws_plausible(quantity, raw, factor);
    if (value == HWS_NOT_MEASURED && raw != HWS_NOT_MEASURED)
        panel->read_error = ERANGE;
    return value;
}

void hws_panel_read_text(hws_panel *panel, int fd, char *text, size_t size)
{
    text[0] = '\0';
    long length = fd >= 0 ? hws_reread_text(panel->request->os, fd, text, size) : 0;
    if (length < 0)
        panel->read_error = (int)-length;
}

void hws_panel_note(const hws_panel *panel, const char *cause, const char *remedy)
{
    if (panel->output != NULL)
        hws_add_note(panel->output, cause, remedy);
}

void hws_panel_throttling(const hws_panel *panel, hws_throttling_sign sign, bool shows, int64_t time_ns)
{
    if (panel->output != NULL)
        hws_report_throttling(panel->output, sign, shows, time_ns);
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
