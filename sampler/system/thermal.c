/* Temperatures and cooling devices, from /sys/class/thermal. A machine with no zones has hwmon's sensors. */
#include <stdio.h>
#include <string.h>

#include "system/firmware.h"
#include "system/hwmon.h"

#define FOLDER "/sys/class/thermal"

/* A sensor that has climbed through the first is believed past the plausible range, up to the second. */
enum { VERY_HOT_MILLIDEGREES = 100000, HOTTEST_MILLIDEGREES = 150000, MOST_COOLING_STATES = 10000 };

/* Qualcomm's kernels have zones that hold a current, a voltage, a charge or a trip point. */
static const char *const not_temperatures[] = {"ibat", "vbat", "vph", "bcl", "lmh", "-lvl", NULL};
/* Reading a disk's temperature wakes it. */
static const char *const disks[] = {"nvme", "drivetemp", NULL};
static const char *const not_throttles[] = {"fan", "backlight", "lcd", "batt", "charg", "link", NULL};

static const hws_counter counters[] = {
    {"sys.temp", HWS_GAUGE, "°C", "Heat", "The hottest thermal zone. Its parts are each zone.", NULL,
     "overview sys.heat"},
    {"sys.cooling", HWS_GAUGE, "", "Heat",
     "How many cooling devices slow something down. Its parts are each device's state.", NULL,
     "overview sys.heat"},
    {NULL},
};

/* The zones' columns come first, then the cooling devices'. Each run opens with its whole. A zone keeps its
 * last reading, and a cooling device its highest state. */
typedef struct {
    uint32_t zones_end;
    bool has_other_quantities;
    int firmware;
} thermal;

static hws_channel *add_part(hws_panel *panel, const char *counter, double scale, const char *part, int fd)
{
    if (fd < 0)
        return NULL;
    if (!hws_panel_has(panel, counter))
        hws_panel_add(panel, counter, NULL, scale, -1);
    uint32_t column = hws_panel_add(panel, counter, part, scale, fd);
    return column != 0 ? &panel->channels[column] : NULL;
}

static void read_type(const hws_panel *panel, const char *path, char type[HWS_PART_SIZE])
{
    if (hws_read_text(panel->request->os, type, HWS_PART_SIZE, "%s/type", path) <= 0)
        snprintf(type, HWS_PART_SIZE, "%s", strrchr(path, '/') + 1);
}

static void survey_zone(hws_panel *panel, const char *path, void *arg)
{
    char type[HWS_PART_SIZE];
    read_type(panel, path, type);
    ((thermal *)panel->self)->has_other_quantities |= hws_mentions(type, not_temperatures);
}

static void add_zone(hws_panel *panel, const char *path, void *arg)
{
    char type[HWS_PART_SIZE];
    read_type(panel, path, type);
    /* Among such zones "soc" is the state of charge, and elsewhere the chip. */
    bool is_charge = ((thermal *)panel->self)->has_other_quantities &&
                     (strcmp(type, "soc") == 0 || strcmp(type, "socd") == 0);
    if (!is_charge && !hws_mentions(type, not_temperatures))
        add_part(panel, "sys.temp", 0.001, type, hws_panel_open_file(panel, path, "temp"));
}

static void add_chip_sensor(hws_panel *panel, const hws_hwmon_channel *channel)
{
    if (!hws_mentions(channel->chip, disks))
        add_part(panel, "sys.temp", 0.001, channel->label, hws_hwmon_open(panel, channel));
}

static void add_cooling_device(hws_panel *panel, const char *path, void *arg)
{
    char type[HWS_PART_SIZE];
    read_type(panel, path, type);
    hws_channel *channel =
        add_part(panel, "sys.cooling", 1, type, hws_panel_open_file(panel, path, "cur_state"));
    if (channel != NULL && hws_read_integer(panel->request->os, &channel->kept, "%s/max_state", path) != 0)
        channel->kept = MOST_COOLING_STATES;
}

/* A mainline kernel passes on only the firmware's low voltage, for which it throttles too. */
static void add_low_voltage_alarm(hws_panel *panel, const char *path, void *arg)
{
    char chip[HWS_PART_SIZE];
    hws_read_text(panel->request->os, chip, sizeof chip, "%s/name", path);
    hws_channel *channel = strcmp(chip, "rpi_volt") != 0
                               ? NULL
                               : add_part(panel, "sys.cooling", 1, "firmware",
                                          hws_panel_open_file(panel, path, "in0_lcrit_alarm"));
    if (channel != NULL)
        channel->kept = 1;
}

static void open_thermal(hws_panel *panel)
{
    thermal *t = panel->self;
    hws_panel_visit(panel, FOLDER, "thermal_zone", survey_zone, NULL);
    hws_panel_visit(panel, FOLDER, "thermal_zone", add_zone, NULL);
    if (panel->width == 0)
        hws_hwmon_visit(panel, (const char *const[]){"temp", NULL}, add_chip_sensor);
    t->zones_end = panel->width;
    hws_panel_visit(panel, FOLDER, "cooling_device", add_cooling_device, NULL);
    t->firmware = hws_firmware_open(panel);
    if (add_part(panel, "sys.cooling", 1, "firmware", t->firmware) == NULL)
        hws_panel_visit(panel, "/sys/class/hwmon", "hwmon", add_low_voltage_alarm, NULL);
}

static int64_t read_zone(hws_panel *panel, hws_channel *zone)
{
    int64_t raw = hws_panel_read(panel, zone->fd);
    double as_before = (double)raw * zone->factor;
    if (zone->kept >= VERY_HOT_MILLIDEGREES && as_before >= VERY_HOT_MILLIDEGREES &&
        as_before <= HOTTEST_MILLIDEGREES)
        return zone->kept = (int64_t)as_before;
    /* A sensor that has lost its power reads 0, which a real one reaches only by degrees. */
    if (raw == 0 && zone->kept > 5000)
        return HWS_NOT_MEASURED;
    int64_t millidegrees = hws_panel_believe(panel, HWS_ZONE_MILLIDEGREES, raw, &zone->factor);
    zone->kept = millidegrees != HWS_NOT_MEASURED ? millidegrees : zone->kept;
    return millidegrees;
}

static void read_thermal(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    const thermal *t = panel->self;
    for (uint32_t at = 1; at < t->zones_end; at++) {
        values[at] = read_zone(panel, &panel->channels[at]);
        values[0] = values[at] > values[0] ? values[at] : values[0];
    }
    int64_t engaged = 0;
    for (uint32_t at = t->zones_end + 1; at < panel->width; at++) {
        const hws_channel *device = &panel->channels[at];
        bool is_firmware = device->fd == t->firmware;
        int64_t state =
            is_firmware ? hws_firmware_throttles(panel, device->fd) : hws_panel_read(panel, device->fd);
        if (state < 0 || (!is_firmware && state > device->kept))
            continue;
        values[at] = state;
        engaged += state > 0 && !hws_mentions(device->part, not_throttles);
        values[t->zones_end] = engaged;
    }
    hws_panel_throttling(panel, HWS_COOLING_ENGAGED, engaged > 0, interval->end_ns);
}

static void state_temperature(hws_panel *panel)
{
    int64_t hottest = HWS_NOT_MEASURED;
    for (uint32_t at = 1; at < ((const thermal *)panel->self)->zones_end; at++)
        hottest = panel->channels[at].kept > hottest ? panel->channels[at].kept : hottest;
    if (hottest != HWS_NOT_MEASURED)
        hws_state_start_temperature(panel->output, hottest);
}

const hws_sensor hws_thermal_sensor = {
    .name = "thermal",
    .counters = counters,
    .missing = FOLDER " has no such sensor",
    .size = sizeof(thermal),
    .period_ns = 1000 * HWS_MS,
    .tries_a_reading = true,
    .open = open_thermal,
    .read = read_thermal,
    .state_conditions = state_temperature,
};
