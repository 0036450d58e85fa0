/* Every thermal zone and cooling device in /sys/class/thermal. */
#include <stdio.h>
#include <string.h>

#include "core/sampling/throttling.h"
#include "system/sensor.h"

#define FOLDER "/sys/class/thermal"

/* Zones that are switched off print absolute zero or the like. */
enum { COLDEST_MILLIDEGREES = -100000, HOTTEST_MILLIDEGREES = 200000 };

/* Qualcomm's kernels have zones that hold a current, a voltage, a charge or a trip point. */
static const char *const not_temperatures[] = {"ibat", "vbat", "vph", "bcl", "lmh", "-lvl", NULL};
static const char *const not_throttles[] = {"fan", "backlight", "lcd", "batt", "charg", "link", NULL};

static const hws_counter counters[] = {
    {"sys.temp", HWS_GAUGE, "°C", "Heat", "The hottest thermal zone. Its parts are each zone.", NULL,
     "overview sys.heat"},
    {"sys.cooling", HWS_GAUGE, "", "Heat",
     "How many cooling devices slow something down. Its parts are each device's state.", NULL,
     "overview sys.heat"},
    {NULL},
};

/* The zones' columns come first, then the cooling devices'. Each run opens with its whole. */
typedef struct {
    uint32_t zones_end;
} thermal;

static void add_part(hws_panel *panel, const char *counter, double scale, const char *path, const char *file)
{
    int fd = hws_panel_open_file(panel, path, file);
    if (fd < 0)
        return;
    char type[HWS_PART_SIZE];
    if (hws_read_text(panel->request->os, type, sizeof type, "%s/type", path) <= 0)
        snprintf(type, sizeof type, "%s", strrchr(path, '/') + 1);
    if (!hws_panel_has(panel, counter))
        hws_panel_add(panel, counter, NULL, scale, -1);
    hws_panel_add(panel, counter, type, scale, fd);
}

static void add_zone(hws_panel *panel, const char *path)
{
    add_part(panel, "sys.temp", 0.001, path, "temp");
}

static void add_cooling_device(hws_panel *panel, const char *path)
{
    add_part(panel, "sys.cooling", 1, path, "cur_state");
}

static void open_thermal(hws_panel *panel)
{
    hws_panel_visit(panel, FOLDER, "thermal_zone", add_zone);
    ((thermal *)panel->self)->zones_end = panel->width;
    hws_panel_visit(panel, FOLDER, "cooling_device", add_cooling_device);
}

/* Gives the hottest. `values` may be NULL. */
static int64_t read_zones(const hws_panel *panel, int64_t *values)
{
    int64_t hottest = HWS_NOT_MEASURED;
    for (uint32_t at = 1; at < ((const thermal *)panel->self)->zones_end; at++) {
        int64_t millidegrees = hws_panel_read(panel, panel->channels[at].fd);
        if (millidegrees < COLDEST_MILLIDEGREES || millidegrees > HOTTEST_MILLIDEGREES)
            continue;
        if (values != NULL)
            values[at] = millidegrees;
        if (millidegrees > hottest && !hws_mentions(panel->channels[at].part, not_temperatures))
            hottest = millidegrees;
    }
    return hottest;
}

static void read_thermal(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    uint32_t cooling = ((const thermal *)panel->self)->zones_end;
    values[0] = read_zones(panel, values);
    int64_t engaged = 0;
    for (uint32_t at = cooling + 1; at < panel->width; at++) {
        if ((values[at] = hws_panel_read(panel, panel->channels[at].fd)) == HWS_NOT_MEASURED)
            continue;
        engaged += values[at] > 0 && !hws_mentions(panel->channels[at].part, not_throttles);
        values[cooling] = engaged;
    }
    hws_report_throttling(panel->output, HWS_COOLING_ENGAGED, engaged > 0, interval->end_ns);
}

static void state_temperature(hws_panel *panel)
{
    int64_t hottest = read_zones(panel, NULL);
    if (hottest != HWS_NOT_MEASURED)
        hws_state_start_temperature(panel->output, hottest);
}

const hws_sensor hws_thermal_sensor = {
    .name = "thermal",
    .counters = counters,
    .missing = FOLDER " has no such sensor",
    .size = sizeof(thermal),
    .period_ns = 1000 * HWS_MS,
    .open = open_thermal,
    .read = read_thermal,
    .state_conditions = state_temperature,
};
