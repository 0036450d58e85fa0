#include "system/hwmon.h"

#include <stdio.h>
#include <string.h>

#include "core/lines.h"

enum { MAX_CHANNELS = 256 };

typedef struct {
    const char *type;
    bool found[MAX_CHANNELS];
} channel_listing;

static bool mark_channel(void *arg, const char *name)
{
    channel_listing *l = arg;
    const char *rest = hws_after(name, l->type);
    int64_t number;
    if (hws_take_number(&rest, &number) && number < MAX_CHANNELS &&
        (strcmp(rest, "_input") == 0 || strcmp(rest, "_average") == 0))
        l->found[number] = true;
    return true;
}

static bool has_flag(const hws_os *os, const hws_hwmon_channel *channel, const char *item, int64_t value)
{
    int64_t flag;
    return hws_read_integer(os, &flag, "%s/%s%u_%s", channel->folder, channel->type, channel->number, item) ==
               0 &&
           flag == value;
}

/* Gives how many channels the folder has. */
static unsigned visit_folder(hws_panel *panel, hws_hwmon_channel channel,
                             void (*visit)(hws_panel *panel, const hws_hwmon_channel *channel))
{
    const hws_os *os = panel->request->os;
    channel_listing l = {.type = channel.type};
    os->list_directory(os, channel.folder, mark_channel, &l);
    unsigned count = 0;
    for (; channel.number < MAX_CHANNELS; channel.number++) {
        count += l.found[channel.number];
        if (!l.found[channel.number] || has_flag(os, &channel, "enable", 0) ||
            has_flag(os, &channel, "fault", 1))
            continue;
        if (hws_read_text(os, channel.label, sizeof channel.label, "%s/%s%u_label", channel.folder,
                          channel.type, channel.number) <= 0)
            snprintf(channel.label, sizeof channel.label, "%.24s_%s%u", channel.chip, channel.type,
                     channel.number);
        visit(panel, &channel);
    }
    return count;
}

typedef struct {
    const char *const *types;
    void (*visit)(hws_panel *panel, const hws_hwmon_channel *channel);
} chip_visitor;

static bool repeats_a_supply(const hws_os *os, const char *path, const char *chip)
{
    char text[HWS_PATH_SIZE];
    char link[HWS_PATH_SIZE];
    snprintf(link, sizeof link, "%s/device/subsystem", path);
    return (os->read_link(os, link, text, sizeof text) > 0 && strstr(text, "/power_supply") != NULL) ||
           hws_read_text(os, text, sizeof text, "/sys/class/power_supply/%s/type", chip) > 0;
}

/* Older drivers, and ACPI's power meter, keep their files in the device's folder. */
static void visit_chip(hws_panel *panel, const char *path, void *arg)
{
    const chip_visitor *visitor = arg;
    const hws_os *os = panel->request->os;
    char device[HWS_PATH_SIZE];
    snprintf(device, sizeof device, "%s/device", path);
    char chip[HWS_PART_SIZE];
    if (hws_read_text(os, chip, sizeof chip, "%s/name", path) <= 0)
        hws_read_text(os, chip, sizeof chip, "%s/name", device);
    if (repeats_a_supply(os, path, chip))
        return;
    for (const char *const *type = visitor->types; *type != NULL; type++)
        if (visit_folder(panel, (hws_hwmon_channel){path, chip, *type}, visitor->visit) == 0)
            visit_folder(panel, (hws_hwmon_channel){device, chip, *type}, visitor->visit);
}

void hws_hwmon_visit(hws_panel *panel, const char *const *types,
                     void (*visit)(hws_panel *panel, const hws_hwmon_channel *channel))
{
    hws_panel_visit(panel, "/sys/class/hwmon", "hwmon", visit_chip, &(chip_visitor){types, visit});
}

int hws_hwmon_open(hws_panel *panel, const hws_hwmon_channel *channel)
{
    char input[32];
    char average[32];
    snprintf(input, sizeof input, "%s%u_input", channel->type, channel->number);
    snprintf(average, sizeof average, "%s%u_average", channel->type, channel->number);
    return hws_panel_open_best(panel, channel->folder, (const char *const[]){input, average, NULL});
}
