/* The parser of `dumpsys battery`. */
#ifndef HWS_ANDROID_POWER_BATTERY_SERVICE_H
#define HWS_ANDROID_POWER_BATTERY_SERVICE_H

#include <stdbool.h>
#include <stdint.h>

/* The numbers are as printed, or HWS_NOT_MEASURED. */
typedef struct hws_battery_report {
    bool is_plugged_in;
    bool is_present;
    int64_t voltage;
    int64_t temperature;
    int64_t percent;
} hws_battery_report;

/* False for other text, and for the made-up state that `dumpsys battery unplug` or `set` leaves. */
bool hws_parse_battery_service(const char *text, hws_battery_report *out);
/* A number with its sign, or HWS_NOT_MEASURED, alone on its line. `text` may be NULL. */
int64_t hws_parse_battery_number(const char *text);

#endif
