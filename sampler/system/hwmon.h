/* Finding the channels of the chips in /sys/class/hwmon. */
#ifndef HWS_SYSTEM_HWMON_H
#define HWS_SYSTEM_HWMON_H

#include "system/sensor.h"

typedef struct hws_hwmon_channel {
    const char *folder;
    const char *chip;
    const char *type; /* "temp", "power" */
    unsigned number;
    char label[HWS_PART_SIZE]; /* The driver's, or else such as "ina226_power1". */
} hws_hwmon_channel;

/* Visits each channel of these types, which end with NULL, chip by chip. Left out are those that are disabled
 * or faulty, and chips that only repeat a power supply. */
void hws_hwmon_visit(hws_panel *panel, const char *const *types,
                     void (*visit)(hws_panel *panel, const hws_hwmon_channel *channel));
/* Opens the channel's reading, or its average if it has no other. Negative on failure. */
int hws_hwmon_open(hws_panel *panel, const hws_hwmon_channel *channel);

#endif
