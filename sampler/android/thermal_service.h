/* The parser of `dumpsys thermalservice`, which Android has from version 10. */
#ifndef HWS_ANDROID_THERMAL_SERVICE_H
#define HWS_ANDROID_THERMAL_SERVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HWS_MAX_TEMPERATURES = 64 };

typedef struct hws_temperature {
    char name[40]; /* Fit to be a series' part, and unique. */
    int64_t millidegrees;
} hws_temperature;

typedef struct hws_thermal_report {
    int64_t status; /* From 0, none, to 6, shutdown. */
    hws_temperature temperatures[HWS_MAX_TEMPERATURES];
    size_t count;
    int64_t hottest; /* HWS_NOT_MEASURED if there are none. */
} hws_thermal_report;

bool hws_parse_thermal_service(const char *text, hws_thermal_report *out);
/* NULL if the report has none of that name. */
const hws_temperature *hws_find_temperature(const hws_thermal_report *report, const char *name);

#endif
