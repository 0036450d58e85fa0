#include "android/thermal_service.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/catalog/names.h"
#include "core/lines.h"
#include "core/part.h"
#include "core/plausible.h"
#include "hwscope/series.h"

const hws_temperature *hws_find_temperature(const hws_thermal_report *report, const char *name)
{
    for (size_t at = 0; at < report->count; at++)
        if (hws_names_equal(report->temperatures[at].name, name))
            return &report->temperatures[at];
    return NULL;
}

/* A line is "Temperature{mValue=63.0, mType=1, mName=G3D, mStatus=0}". */
static void add_temperature(const char *line, hws_thermal_report *report)
{
    enum { BATTERY_VOLTAGE = 6, BATTERY_PERCENTAGE = 8 }; /* These types and the one between are not heat. */
    const char *value = hws_after_word(line, "mValue=");
    const char *type_text = hws_after_word(line, "mType=");
    const char *name = hws_after_word(line, "mName=");
    if (value == NULL || name == NULL || report->count == HWS_MAX_TEMPERATURES)
        return;
    int64_t type = 0;
    hws_take_number(&type_text, &type);
    char *end;
    double degrees = strtod(value, &end);
    if (end == value || !(degrees > -1000 && degrees < 1000) ||
        (type >= BATTERY_VOLTAGE && type <= BATTERY_PERCENTAGE))
        return;
    hws_temperature found = {.millidegrees = (int64_t)(degrees * 1000 + (degrees < 0 ? -0.5 : 0.5))};
    /* A sensor that the vendor's HAL lists but cannot read is 0. */
    if (found.millidegrees == 0 || !hws_is_plausible(HWS_ZONE_MILLIDEGREES, found.millidegrees))
        return;
    size_t length = strcspn(name, ",}\r\n");
    hws_make_part(found.name, length < sizeof found.name ? length + 1 : sizeof found.name, name);
    if (found.millidegrees > report->hottest)
        report->hottest = found.millidegrees;
    if (*found.name != '\0' && hws_find_temperature(report, found.name) == NULL)
        report->temperatures[report->count++] = found;
}

/* The section of cached temperatures can be stale by many degrees. */
bool hws_parse_thermal_service(const char *text, hws_thermal_report *out)
{
    out->count = 0;
    out->hottest = HWS_NOT_MEASURED;
    bool is_current = false;
    for (const char *line = text; *line != '\0'; line = hws_next_line(line))
        if (!isblank((unsigned char)*line))
            is_current = hws_after(line, "Current temperatures from HAL") != NULL;
        else if (is_current)
            add_temperature(line, out);
    const char *status = hws_find_value(text, "Thermal Status");
    return hws_take_number(&status, &out->status) && out->status <= 6;
}
