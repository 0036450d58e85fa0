/* What a sensor can truly read. One table serves every source: it finds a vendor's other unit from the size
 * of a reading, and refuses sentinels and impossible values. */
#ifndef HWS_CORE_PLAUSIBLE_H
#define HWS_CORE_PLAUSIBLE_H

#include <stdbool.h>
#include <stdint.h>

/* Each is in the unit that the kernel's ABI gives its files. */
typedef enum hws_quantity {
    HWS_ZONE_MILLIDEGREES,
    HWS_BATTERY_DECIDEGREES,
    HWS_BATTERY_MICROVOLTS,
    HWS_BATTERY_MICROAMPS, /* Of either sign. It can be tiny on a charger, so it tells no unit. */
    HWS_DRAWN_MICROAMPS,   /* The magnitude, while the battery alone feeds the device. */
    HWS_DRAWN_MICROWATTS,  /* The same. */
    HWS_RAIL_MICROWATTS,
    HWS_PERCENT,
    HWS_CPU_KILOHERTZ,
    HWS_DEVICE_HERTZ, /* A GPU, a bus or anything else in devfreq. */
    HWS_DISPLAY_HERTZ
} hws_quantity;

/* Whether a value that is known to be in the quantity's unit can be true. */
bool hws_is_plausible(hws_quantity quantity, int64_t value);

/* A file's or tool's number in the quantity's unit, or HWS_NOT_MEASURED, which `raw` may be too. Keep one
 * *factor for each file, starting from 0: it remembers the unit that earlier readings showed, so that a true
 * 0.5 °C is not taken for 50. It may be NULL for a single reading. Safe on the sampling thread. */
int64_t hws_plausible(hws_quantity quantity, int64_t raw, double *factor);

/* How much a running total has grown, which it then keeps. HWS_NOT_MEASURED if either reading is missing or
 * the total went back. */
int64_t hws_growth(int64_t *before, int64_t total);

#endif
