#include "system/battery.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* An awake phone draws more than this. */
enum { LEAST_LIKELY_MICROAMPS = 10000 };

static const struct {
    const char *counter;
    const char *file;
    double scale;
} gauges[HWS_BATTERY_GAUGES] = {
    [HWS_VOLTAGE] = {"sys.battery_voltage", "voltage_now", 1e-6},
    [HWS_CURRENT] = {"sys.battery_current", "current_now", 1e-6},
    [HWS_BATTERY_TEMP] = {"sys.battery_temp", "temp", 0.1},
    [HWS_LEVEL] = {"sys.battery_level", "capacity", 1},
};

static void open_battery(hws_battery *battery, hws_panel *panel, const char *path)
{
    battery->found = true;
    battery->status = hws_panel_open_file(panel, path, "status");
    for (int at = 0; at < HWS_BATTERY_GAUGES; at++)
        if ((battery->gauges[at] = hws_panel_open_file(panel, path, gauges[at].file)) >= 0)
            battery->columns[at] = hws_panel_add(panel, gauges[at].counter, NULL, gauges[at].scale, -1);
    bool has_both = battery->gauges[HWS_VOLTAGE] >= 0 && battery->gauges[HWS_CURRENT] >= 0;
    battery->power = has_both ? -1 : hws_panel_open_file(panel, path, "power_now");
    battery->has_power = battery->status >= 0 && (has_both || battery->power >= 0);
}

void hws_battery_add_supply(hws_battery *battery, hws_panel *panel, const char *path)
{
    const hws_os *os = panel->request->os;
    char type[32];
    char scope[32];
    hws_read_text(os, type, sizeof type, "%s/type", path);
    hws_read_text(os, scope, sizeof scope, "%s/scope", path);
    if (strcmp(scope, "Device") == 0) /* A mouse's or a pen's. */
        return;
    bool is_battery = strcmp(type, "Battery") == 0 || strncasecmp(strrchr(path, '/') + 1, "bat", 3) == 0;
    bool is_charger =
        strcmp(type, "Mains") == 0 || strcmp(type, "Wireless") == 0 || strncmp(type, "USB", 3) == 0;
    if (is_battery && !battery->found)
        open_battery(battery, panel, path);
    if (is_charger && battery->charger_count < HWS_MAX_CHARGERS)
        battery->chargers[battery->charger_count++] = hws_panel_open_file(panel, path, "online");
}

/* "Not charging" and "Full" mean that the cable feeds the device. A weak charger leaves it "Discharging". */
bool hws_battery_is_plugged_in(const hws_battery *battery, const hws_panel *panel)
{
    char status[32];
    hws_reread_text(panel->request->os, battery->status, status, sizeof status);
    bool plugged_in = strcmp(status, "Discharging") != 0;
    for (unsigned at = 0; !plugged_in && at < battery->charger_count; at++)
        plugged_in = hws_panel_read(panel, battery->chargers[at]) > 0;
    return plugged_in;
}

/* Vendors disagree on the sign. */
static int64_t magnitude(int64_t value)
{
    return value > -INT32_MAX && value < INT32_MAX && value != 0 ? llabs(value) : HWS_NOT_MEASURED;
}

int64_t hws_battery_read(const hws_battery *battery, const hws_panel *panel, int64_t *values)
{
    int64_t readings[HWS_BATTERY_GAUGES];
    for (int at = 0; at < HWS_BATTERY_GAUGES; at++)
        if ((readings[at] = hws_panel_read(panel, battery->gauges[at])) != HWS_NOT_MEASURED)
            values[battery->columns[at]] = readings[at];
    if (!battery->has_power)
        return HWS_NOT_MEASURED;
    if (hws_battery_is_plugged_in(battery, panel)) {
        hws_add_note(panel->output, "Power is not measured while a charger is connected",
                     "unplug it: a recording goes on without the cable, and adb also works over Wi-Fi");
        return HWS_NOT_MEASURED;
    }
    if (battery->power >= 0)
        return magnitude(hws_panel_read(panel, battery->power));
    int64_t microvolts = magnitude(readings[HWS_VOLTAGE]);
    int64_t microamps = magnitude(readings[HWS_CURRENT]);
    if (microamps > 0 && microamps < LEAST_LIKELY_MICROAMPS)
        hws_add_note(
            panel->output,
            "The battery's current is taken to be in microamperes, but is so small that this vendor may "
            "print milliamperes",
            "if so, record `-e 'watts=1000*sys.power'`");
    return microvolts > 0 && microamps > 0 ? microvolts * microamps / 1000000 : HWS_NOT_MEASURED;
}
