/* The part of the power sensor that reads /sys/class/power_supply. */
#ifndef HWS_SYSTEM_BATTERY_H
#define HWS_SYSTEM_BATTERY_H

#include "system/sensor.h"

enum { HWS_MAX_BATTERIES = 4, HWS_MAX_CHARGERS = 16 };
enum { HWS_VOLTAGE, HWS_CURRENT, HWS_BATTERY_TEMP, HWS_LEVEL, HWS_BATTERY_GAUGES };
enum { HWS_DRAW = HWS_BATTERY_GAUGES, HWS_BATTERY_FILES };

/* Descriptors are the panel's, and negative where there is no such file. */
typedef struct hws_battery {
    int status;
    int present;
    int files[HWS_BATTERY_FILES];
    double factors[HWS_BATTERY_FILES];
    int64_t full;         /* Its energy or charge when full, or 0. */
    bool level_is_amount; /* The level's file holds a share of `full`, and not a percentage. */
} hws_battery;

typedef enum hws_feed { HWS_FEED_UNKNOWN, HWS_ON_BATTERY, HWS_PLUGGED_IN } hws_feed;

/* Start from zero. */
typedef struct hws_supplies {
    hws_battery batteries[HWS_MAX_BATTERIES];
    unsigned battery_count;
    int chargers[HWS_MAX_CHARGERS];
    unsigned charger_count;
    bool has_gauge[HWS_BATTERY_GAUGES];
    uint32_t columns[HWS_BATTERY_GAUGES];
    bool has_draw;
    bool seems_empty; /* Each battery reads a voltage that none has, as a charger chip does with no cell. */
    hws_feed feed;    /* At the last reading. */
} hws_supplies;

/* Finds the machine's own batteries and chargers, and adds the batteries' gauges to the panel. */
void hws_supplies_open(hws_supplies *supplies, hws_panel *panel);
/* Sets those gauges, and gives the machine's draw in microwatts or HWS_NOT_MEASURED. */
int64_t hws_supplies_read(hws_supplies *supplies, hws_panel *panel, int64_t *values);

#endif
