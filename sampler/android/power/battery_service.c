#include "android/power/battery_service.h"

#include <string.h>

#include "core/fail.h"
#include "core/lines.h"
#include "hwscope/series.h"

enum { STATUS_CHARGING = 2 };

int64_t hws_parse_battery_number(const char *text)
{
    const char *digits = text != NULL && *text == '-' ? text + 1 : text;
    bool is_negative = digits != text;
    int64_t number;
    if (!hws_take_number(&digits, &number) || hws_line_length(digits) != 0 || number > UINT32_MAX)
        return HWS_NOT_MEASURED;
    return is_negative ? -number : number;
}

static bool says(const char *text, const char *key, const char *word)
{
    const char *value = hws_find_value(text, key);
    return value != NULL && hws_after(value, word) != NULL;
}

bool hws_parse_battery_service(const char *text, hws_battery_report *out)
{
    static const char *const chargers[] = {"AC powered", "USB powered", "Wireless powered", "Dock powered"};
    /* Some vendors print a state of their own first, with keys of the same names. */
    const char *state = strstr(text, "Current Battery Service state");
    text = state != NULL ? state : text;
    int64_t level = hws_parse_battery_number(hws_find_value(text, "level"));
    int64_t scale = hws_parse_battery_number(hws_find_value(text, "scale"));
    *out = (hws_battery_report){
        .is_plugged_in = hws_parse_battery_number(hws_find_value(text, "status")) == STATUS_CHARGING,
        .is_present = !says(text, "present", "false"),
        .voltage = hws_parse_battery_number(hws_find_value(text, "voltage")),
        .temperature = hws_parse_battery_number(hws_find_value(text, "temperature")),
        .percent = level >= 0 && scale > 0 ? 100 * level / scale : level,
    };
    bool names_a_charger = false;
    for (size_t at = 0; at < HWS_LENGTH(chargers); at++) {
        names_a_charger |= hws_find_value(text, chargers[at]) != NULL;
        out->is_plugged_in |= says(text, chargers[at], "true");
    }
    return names_a_charger && strstr(text, "UPDATES STOPPED") == NULL;
}
