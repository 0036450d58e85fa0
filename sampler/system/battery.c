#include "system/battery.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define FOLDER "/sys/class/power_supply"

static const struct {
    const char *counter;
    double scale;
    const char *files[4]; /* The best first. */
} gauges[HWS_BATTERY_FILES] = {
    [HWS_VOLTAGE] = {"sys.battery_voltage", 1e-6, {"voltage_now", "voltage_avg", "batt_vol"}},
    [HWS_CURRENT] = {"sys.battery_current", 1e-6, {"current_now", "current_avg"}},
    [HWS_BATTERY_TEMP] = {"sys.battery_temp", 0.1, {"temp", "batt_temp"}},
    [HWS_LEVEL] = {"sys.battery_level", 1, {"capacity"}},
    [HWS_DRAW] = {NULL, 0, {"power_now", "power_avg"}},
};

/* Boards with no battery often load the kernel's test driver, because Android wants one. */
static const char *const pretenders[] = {"test_", "test battery", "dummy", "fake", "virtual", NULL};
/* Before `scope` existed, only its name gave away a mouse's battery. An OTG port feeds another device. */
static const char *const peripherals[] = {"hid-", "hidpp", "wacom", "controller", "stylus", "otg", NULL};

typedef enum { OTHER, BATTERY, FUEL_GAUGE, CHARGER } supply_kind;

static supply_kind kind_of(const hws_os *os, const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    char text[64];
    hws_read_text(os, text, sizeof text, "%s/scope", path);
    if (strcasecmp(text, "Device") == 0 || hws_mentions(name, peripherals) || hws_mentions(name, pretenders))
        return OTHER;
    hws_read_text(os, text, sizeof text, "%s/model_name", path);
    if (hws_mentions(text, pretenders))
        return OTHER;
    hws_read_text(os, text, sizeof text, "%s/type", path);
    if (strcasecmp(text, "Mains") == 0 || strcasecmp(text, "Wireless") == 0 ||
        strcasecmp(text, "BrickID") == 0 || strncasecmp(text, "USB", 3) == 0)
        return CHARGER;
    if (strcasecmp(text, "BMS") == 0)
        return FUEL_GAUGE;
    int64_t present = 1;
    hws_read_integer(os, &present, "%s/present", path);
    return present != 0 && (strcasecmp(text, "Battery") == 0 || strncasecmp(name, "bat", 3) == 0) ? BATTERY
                                                                                                  : OTHER;
}

static void open_amount(hws_battery *battery, hws_panel *panel, const char *path)
{
    static const char *const amounts[][3] = {{"energy_full", "energy_now", "energy_avg"},
                                             {"charge_full", "charge_now", "charge_avg"}};
    for (size_t at = 0; battery->full <= 0 && at < HWS_LENGTH(amounts); at++) {
        hws_read_integer(panel->request->os, &battery->full, "%s/%s", path, amounts[at][0]);
        if (battery->full > 0 && battery->files[HWS_LEVEL] < 0) {
            battery->files[HWS_LEVEL] =
                hws_panel_open_best(panel, path, (const char *const[]){amounts[at][1], amounts[at][2], NULL});
            battery->level_is_amount = battery->files[HWS_LEVEL] >= 0;
        }
    }
}

static void open_missing_files(hws_battery *battery, hws_panel *panel, const char *path)
{
    for (int at = 0; at < HWS_BATTERY_FILES; at++)
        if (battery->files[at] < 0)
            battery->files[at] = hws_panel_open_best(panel, path, gauges[at].files);
    open_amount(battery, panel, path);
}

static void add_battery(hws_supplies *supplies, hws_panel *panel, const char *path)
{
    hws_battery *battery = &supplies->batteries[supplies->battery_count++];
    battery->status = hws_panel_open_file(panel, path, "status");
    battery->present = hws_panel_open_file(panel, path, "present");
    memset(battery->files, -1, sizeof battery->files);
    open_missing_files(battery, panel, path);
}

typedef struct {
    hws_supplies *supplies;
    bool has_main_battery;
} supply_search;

/* On Android "battery" speaks for all cells, and fuel gauges show the same ones again under other names. */
static void add_supply(hws_panel *panel, const char *path, void *arg)
{
    const supply_search *search = arg;
    hws_supplies *supplies = search->supplies;
    supply_kind kind = strcmp(path, FOLDER "/battery") != 0 ? kind_of(panel->request->os, path) : OTHER;
    if (kind == CHARGER && supplies->charger_count < HWS_MAX_CHARGERS)
        supplies->chargers[supplies->charger_count++] = hws_panel_open_file(panel, path, "online");
    else if ((kind == BATTERY || kind == FUEL_GAUGE) && search->has_main_battery)
        open_missing_files(&supplies->batteries[0], panel, path);
    else if (kind == BATTERY && supplies->battery_count < HWS_MAX_BATTERIES)
        add_battery(supplies, panel, path);
}

void hws_supplies_open(hws_supplies *supplies, hws_panel *panel)
{
    char status[16];
    const hws_os *os = panel->request->os;
    supply_search search = {supplies};
    if (kind_of(os, FOLDER "/battery") == BATTERY &&
        (hws_read_text(os, status, sizeof status, FOLDER "/battery/status") != -ENOENT ||
         hws_read_text(os, status, sizeof status, FOLDER "/battery/type") != -ENOENT)) {
        add_battery(supplies, panel, FOLDER "/battery");
        search.has_main_battery = true;
    }
    hws_panel_visit(panel, FOLDER, "", add_supply, &search);
    supplies->seems_empty = true;
    for (const hws_battery *b = supplies->batteries; b < supplies->batteries + supplies->battery_count; b++) {
        int64_t voltage = hws_panel_read(panel, b->files[HWS_VOLTAGE]);
        supplies->seems_empty &= b->files[HWS_VOLTAGE] >= 0 &&
                                 hws_plausible(HWS_BATTERY_MICROVOLTS, voltage, NULL) == HWS_NOT_MEASURED;
        for (int at = 0; at < HWS_BATTERY_GAUGES; at++)
            supplies->has_gauge[at] |= b->files[at] >= 0;
        supplies->has_draw |=
            (b->status >= 0 || supplies->charger_count > 0) &&
            (b->files[HWS_DRAW] >= 0 || (b->files[HWS_VOLTAGE] >= 0 && b->files[HWS_CURRENT] >= 0));
    }
    for (int at = 0; at < HWS_BATTERY_GAUGES; at++)
        if (supplies->has_gauge[at])
            supplies->columns[at] = hws_panel_add(panel, gauges[at].counter, NULL, gauges[at].scale, -1);
}

typedef enum { REMOVED, UNKNOWN, RESTING, DISCHARGING, CHARGING, STATES } battery_state;

static battery_state state_of(const hws_battery *battery, hws_panel *panel)
{
    char status[32];
    hws_panel_read_text(panel, battery->status, status, sizeof status);
    if (hws_panel_read(panel, battery->present) == 0)
        return REMOVED;
    if (strcasecmp(status, "Discharging") == 0)
        return DISCHARGING;
    if (strcasecmp(status, "Charging") == 0)
        return CHARGING;
    return strcasecmp(status, "Full") == 0 || strcasecmp(status, "Not charging") == 0 ? RESTING : UNKNOWN;
}

/* A weak charger leaves a battery discharging. One that rests is fed by the cable, or by another battery. */
static hws_feed feed_of(const hws_supplies *supplies, hws_panel *panel, const unsigned in_state[STATES])
{
    bool seen_offline = false;
    for (unsigned at = 0; at < supplies->charger_count; at++) {
        int64_t online = hws_panel_read(panel, supplies->chargers[at]);
        if (online > 0)
            return HWS_PLUGGED_IN;
        seen_offline |= online == 0;
    }
    if (in_state[CHARGING] > 0 || (in_state[RESTING] > 0 && in_state[DISCHARGING] == 0))
        return HWS_PLUGGED_IN;
    return in_state[DISCHARGING] > 0 || (in_state[UNKNOWN] > 0 && seen_offline) ? HWS_ON_BATTERY
                                                                                : HWS_FEED_UNKNOWN;
}

/* Vendors disagree on the sign. */
static int64_t magnitude(int64_t value)
{
    return value != HWS_NOT_MEASURED ? llabs(value) : value;
}

/* Only a current that feeds the machine is sure to be large, and so shows its unit. */
static int64_t read_current(hws_battery *battery, hws_panel *panel, bool feeds)
{
    int64_t raw = hws_panel_read(panel, battery->files[HWS_CURRENT]);
    double *factor = &battery->factors[HWS_CURRENT];
    if (feeds) {
        int64_t microamps = hws_panel_believe(panel, HWS_DRAWN_MICROAMPS, magnitude(raw), factor);
        return microamps != HWS_NOT_MEASURED && raw < 0 ? -microamps : microamps;
    }
    if (hws_panel_believe(panel, HWS_BATTERY_MICROAMPS, raw, NULL) == HWS_NOT_MEASURED)
        return HWS_NOT_MEASURED;
    if (hws_is_plausible(HWS_DRAWN_MICROAMPS, llabs(raw)))
        return raw;
    /* A vendor that prints millivolts is as likely to print milliamperes as not. */
    if (*factor == 0 && battery->factors[HWS_VOLTAGE] > 1)
        return HWS_NOT_MEASURED;
    return *factor > 1 ? raw * (int64_t)*factor : raw;
}

static int64_t read_level(hws_battery *battery, hws_panel *panel)
{
    int64_t raw = hws_panel_read(panel, battery->files[HWS_LEVEL]);
    /* A gauge that has just been charged can count a little past its last full. */
    if (battery->level_is_amount && raw >= 0)
        raw = raw / 2 > battery->full ? -1 : (hws_share(raw, battery->full) + 50) / 100;
    return hws_panel_believe(panel, HWS_PERCENT, raw, NULL);
}

/* Gives its part of the draw, if it `feeds` the machine. */
static int64_t read_battery(hws_battery *b, hws_panel *panel, bool feeds,
                            int64_t readings[HWS_BATTERY_GAUGES])
{
    readings[HWS_VOLTAGE] =
        hws_panel_believe(panel, HWS_BATTERY_MICROVOLTS, hws_panel_read(panel, b->files[HWS_VOLTAGE]),
                          &b->factors[HWS_VOLTAGE]);
    readings[HWS_CURRENT] = read_current(b, panel, feeds);
    readings[HWS_BATTERY_TEMP] =
        hws_panel_believe(panel, HWS_BATTERY_DECIDEGREES, hws_panel_read(panel, b->files[HWS_BATTERY_TEMP]),
                          &b->factors[HWS_BATTERY_TEMP]);
    readings[HWS_LEVEL] = read_level(b, panel);
    if (!feeds)
        return 0;
    if (readings[HWS_VOLTAGE] != HWS_NOT_MEASURED && readings[HWS_CURRENT] != HWS_NOT_MEASURED)
        return readings[HWS_VOLTAGE] * llabs(readings[HWS_CURRENT]) / 1000000;
    int64_t raw = magnitude(hws_panel_read(panel, b->files[HWS_DRAW]));
    /* Of two batteries that both say that they discharge, one may be waiting its turn. */
    if (raw == 0 || (raw == HWS_NOT_MEASURED && hws_panel_read(panel, b->files[HWS_CURRENT]) == 0))
        return 0;
    return hws_panel_believe(panel, HWS_DRAWN_MICROWATTS, raw, &b->factors[HWS_DRAW]);
}

/* Voltage and current are those of the battery that gives most, the temperature is the hottest's, and the
 * level is that of all together. */
int64_t hws_supplies_read(hws_supplies *supplies, hws_panel *panel, int64_t *values)
{
    battery_state states[HWS_MAX_BATTERIES] = {REMOVED};
    unsigned in_state[STATES] = {0};
    bool all_sizes_known = true;
    for (unsigned at = 0; at < supplies->battery_count; at++) {
        in_state[states[at] = state_of(&supplies->batteries[at], panel)]++;
        all_sizes_known &= supplies->batteries[at].full > 0;
    }
    supplies->feed = feed_of(supplies, panel, in_state);
    battery_state feeding = in_state[DISCHARGING] > 0 ? DISCHARGING : UNKNOWN;

    int64_t shown[HWS_BATTERY_GAUGES] = {HWS_NOT_MEASURED, HWS_NOT_MEASURED, HWS_NOT_MEASURED,
                                         HWS_NOT_MEASURED};
    int64_t draw = 0;
    int64_t largest = HWS_NOT_MEASURED;
    double levels = 0;
    double sizes = 0;
    for (unsigned at = 0; at < supplies->battery_count; at++) {
        if (states[at] == REMOVED)
            continue;
        hws_battery *battery = &supplies->batteries[at];
        int64_t own[HWS_BATTERY_GAUGES];
        int64_t part =
            read_battery(battery, panel, supplies->feed == HWS_ON_BATTERY && states[at] == feeding, own);
        draw = draw >= 0 && part >= 0 ? draw + part : HWS_NOT_MEASURED;
        if (part > largest || shown[HWS_VOLTAGE] == HWS_NOT_MEASURED) {
            largest = part;
            shown[HWS_VOLTAGE] = own[HWS_VOLTAGE];
            shown[HWS_CURRENT] = own[HWS_CURRENT];
        }
        if (own[HWS_BATTERY_TEMP] > shown[HWS_BATTERY_TEMP])
            shown[HWS_BATTERY_TEMP] = own[HWS_BATTERY_TEMP];
        double size = own[HWS_LEVEL] < 0 ? 0 : all_sizes_known ? (double)battery->full : 1;
        levels += size * (double)own[HWS_LEVEL];
        sizes += size;
    }
    if (sizes > 0)
        shown[HWS_LEVEL] = (int64_t)(levels / sizes + 0.5);
    for (int at = 0; at < HWS_BATTERY_GAUGES; at++)
        if (supplies->has_gauge[at])
            values[supplies->columns[at]] = shown[at];
    return hws_is_plausible(HWS_DRAWN_MICROWATTS, draw) ? draw : HWS_NOT_MEASURED;
}
