/* Power and energy, from the battery and from hwmon's meters. Meters' rails may overlap, so they are never
 * added up: the whole is the battery's, or without one the first meter's. */
#include <stdio.h>
#include <string.h>

#include "system/battery.h"

enum { MAX_METERS = 256 };

#define GROUP "Power"

static const hws_counter counters[] = {
    {"sys.power", HWS_GAUGE, "W", GROUP,
     "The battery's voltage times its current, taken to be in µV and µA; not measured while charging. With "
     "no "
     "battery, the first hwmon meter. Its parts are each meter.",
     NULL, "overview sys.battery"},
    {"sys.energy", HWS_COUNT, "J", GROUP, "The energy used, from the same meters as sys.power.", NULL,
     "sys.battery"},
    {"sys.battery_voltage", HWS_GAUGE, "V", GROUP, "The battery's voltage, taken to be in µV.", NULL,
     "sys.battery"},
    {"sys.battery_current", HWS_GAUGE, "A", GROUP,
     "The battery's current, taken to be in µA. Its sign is the vendor's choice.", NULL, "sys.battery"},
    {"sys.battery_temp", HWS_GAUGE, "°C", "Heat", "The battery's temperature.", NULL, "sys.battery"},
    {"sys.battery_level", HWS_GAUGE, "%", GROUP, "The battery's charge.", NULL, "sys.battery"},
    {NULL},
};

/* A meter has two columns: its power in µW, which holds its file, then its energy in µJ. */
typedef struct {
    hws_battery battery;
    struct {
        uint32_t column;
        bool counts_energy;
    } meters[MAX_METERS];
    unsigned meter_count;
    uint32_t whole;
} power;

static uint32_t add_columns(hws_panel *panel, const char *part, int fd)
{
    uint32_t column = hws_panel_add(panel, "sys.power", part, 1e-6, fd);
    hws_panel_add(panel, "sys.energy", part, 1e-6, -1);
    return column;
}

static void add_supply(hws_panel *panel, const char *path)
{
    hws_battery_add_supply(&((power *)panel->self)->battery, panel, path);
}

/* `path` is that of a file such as hwmon0/energy1_input. */
static void add_meter(hws_panel *panel, const char *path)
{
    power *p = panel->self;
    const hws_os *os = panel->request->os;
    const char *file = strrchr(path, '/') + 1;
    int channel_length = (int)strcspn(file, "_");
    if (strcmp(file + channel_length, "_input") != 0 || p->meter_count == MAX_METERS)
        return;
    char folder[HWS_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s", (int)(file - 1 - path), path);
    int fd = hws_panel_open_file(panel, folder, file);
    char label[HWS_PART_SIZE];
    if (hws_read_text(os, label, sizeof label, "%s/%.*s_label", folder, channel_length, file) <= 0) {
        char chip[HWS_PART_SIZE];
        hws_read_text(os, chip, sizeof chip, "%s/name", folder);
        snprintf(label, sizeof label, "%s_%.*s", chip, channel_length, file);
    }
    if (fd >= 0) {
        p->meters[p->meter_count].counts_energy = *file == 'e';
        p->meters[p->meter_count++].column = add_columns(panel, label, fd);
    }
}

static void add_chip(hws_panel *panel, const char *path)
{
    hws_panel_visit(panel, path, "energy", add_meter);
    hws_panel_visit(panel, path, "power", add_meter);
}

static void open_power(hws_panel *panel)
{
    power *p = panel->self;
    hws_panel_visit(panel, "/sys/class/power_supply", "", add_supply);
    hws_panel_visit(panel, "/sys/class/hwmon", "hwmon", add_chip);
    if (p->battery.has_power || p->meter_count > 0)
        p->whole = add_columns(panel, NULL, -1);
}

static int64_t scaled(int64_t value, double factor)
{
    double product = (double)value * factor + 0.5;
    return value >= 0 && product < 1e18 ? (int64_t)product : HWS_NOT_MEASURED;
}

static void read_power(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    const power *p = panel->self;
    double seconds = (double)(interval->end_ns - interval->start_ns) / 1e9;
    for (unsigned at = 0; at < p->meter_count; at++) {
        hws_channel *channel = &panel->channels[p->meters[at].column];
        int64_t *pair = &values[p->meters[at].column];
        int64_t reading = hws_panel_read(panel, channel->fd);
        if (p->meters[at].counts_energy) {
            pair[1] = hws_growth(&channel->kept, reading);
            pair[0] = seconds > 0 ? scaled(pair[1], 1 / seconds) : HWS_NOT_MEASURED;
        } else {
            pair[0] = reading;
            pair[1] = scaled(reading, seconds);
        }
    }
    int64_t microwatts = p->battery.found ? hws_battery_read(&p->battery, panel, values) : HWS_NOT_MEASURED;
    if (p->battery.has_power) {
        values[p->whole] = microwatts;
        values[p->whole + 1] = scaled(microwatts, seconds);
    } else if (p->meter_count > 0) {
        memcpy(&values[p->whole], &values[p->meters[0].column], 2 * sizeof *values);
    }
}

static void state_supply(hws_panel *panel)
{
    const power *p = panel->self;
    if (p->battery.found && p->battery.status >= 0)
        hws_add_condition(panel->output, "charging",
                          hws_battery_is_plugged_in(&p->battery, panel) ? "yes" : "no");
    if (p->battery.has_power)
        hws_add_condition(panel->output, "power_meter", "battery, taken to be in µV and µA");
    else if (p->meter_count > 0)
        hws_add_condition(panel->output, "power_meter", panel->channels[p->meters[0].column].part);
}

const hws_sensor hws_power_sensor = {
    .name = "power",
    .counters = counters,
    .missing = "no battery or hwmon meter gives it",
    .size = sizeof(power),
    .period_ns = 500 * HWS_MS,
    .open = open_power,
    .read = read_power,
    .state_conditions = state_supply,
};
