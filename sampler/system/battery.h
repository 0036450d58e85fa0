/* The battery's part of the power sensor. */
#ifndef HWS_SYSTEM_BATTERY_H
#define HWS_SYSTEM_BATTERY_H

#include "system/sensor.h"

enum { HWS_MAX_CHARGERS = 8 };
enum { HWS_VOLTAGE, HWS_CURRENT, HWS_BATTERY_TEMP, HWS_LEVEL, HWS_BATTERY_GAUGES };

/* Start from zero. Descriptors are the panel's. */
typedef struct hws_battery {
    bool found;
    bool has_power;
    int status;
    int power;
    int gauges[HWS_BATTERY_GAUGES];
    uint32_t columns[HWS_BATTERY_GAUGES];
    int chargers[HWS_MAX_CHARGERS];
    unsigned charger_count;
} hws_battery;

/* Takes one folder of /sys/class/power_supply: the first battery, or a charger. */
void hws_battery_add_supply(hws_battery *battery, hws_panel *panel, const char *path);
/* Whether a charger carries some of the load. */
bool hws_battery_is_plugged_in(const hws_battery *battery, const hws_panel *panel);
/* Sets the battery's own gauges, and gives the device's draw in microwatts or HWS_NOT_MEASURED. */
int64_t hws_battery_read(const hws_battery *battery, const hws_panel *panel, int64_t *values);

#endif
