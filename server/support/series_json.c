#include "support/series_json.h"

#include <stdio.h>
#include <string.h>

#include "support/charts.h"

const char *series_kind_name(const hws_series *series)
{
    return kind_name(hws_series_has_total(series) ? HWS_COUNT : series->kind);
}

static void add_traits(cJSON *object, const hws_series *series)
{
    json_add_flag(object, "estimated", (series->traits & HWS_ESTIMATED) != 0);
    json_add_flag(object, "per_second", hws_series_is_rate(series));
}

static void add_chart(cJSON *object, chart_place place)
{
    json_add_text(object, "subject", place.subject);
    json_add_text(object, "chart", place.title);
    json_add_integer(object, "rank", place.rank);
}

void json_add_counter_traits(cJSON *object, const hws_counter *counter)
{
    add_traits(object, &(hws_series){.kind = counter->kind, .traits = counter->traits});
    add_chart(object, chart_place_of(counter->name));
}

void json_name_series(cJSON *object, const hws_series *series, const char *label)
{
    json_add_text(object, "name", series->name);
    json_add_text(object, "kind", series_kind_name(series));
    json_add_text(object, "unit", series->unit);
    json_add_optional_text(object, "label", label);
    add_traits(object, series);
}

void json_add_total(cJSON *object, hws_reading reading, hws_sum sum)
{
    if (reading.exact)
        json_add_integer(object, "total", sum.total);
    else
        json_add_number(object, "total", reading.total);
}

static const char *part_of(const hws_series *series)
{
    const char *at = strchr(series->name, '@');
    return at != NULL ? at + 1 : "";
}

/* That of "cpu" in the part "cpu3". A part with no number, such as a thermal zone, is of no family. */
static int family_length(const char *part)
{
    size_t letters = strspn(part, "abcdefghijklmnopqrstuvwxyz");
    size_t digits = strspn(part + letters, "0123456789");
    return digits > 0 && part[letters + digits] == '\0' ? (int)letters : 0;
}

bool series_is_of_thread(const hws_series *series)
{
    return family_length(part_of(series)) == 3 && strncmp(part_of(series), "tid", 3) == 0;
}

int32_t series_whole(const hws_series_set *set, const hws_series *part)
{
    char name[HWS_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(part->name, "@"), part->name);
    return hws_series_set_find(set, name);
}

static void add_place(cJSON *object, const hws_series *series)
{
    size_t length = strcspn(series->name, "@");
    const char *at_part = series->name + length;
    const char *part = part_of(series);
    char name[2 * HWS_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)length, series->name);
    json_add_text(object, "counter", name);
    json_add_optional_text(object, "part", part);
    char family[HWS_NAME_SIZE];
    snprintf(family, sizeof family, "%.*s", family_length(part), part);
    json_add_optional_text(object, "part_family", family);

    chart_place place = chart_place_of(name);
    add_chart(object, place);
    json_add_text(object, "budget", place.budget);
    if (place.cap_of != NULL)
        snprintf(name, sizeof name, "%s%s", place.cap_of, at_part);
    json_add_text(object, "cap_of", place.cap_of != NULL ? name : NULL);
}

void json_describe_series(cJSON *object, const hws_series_set *set, int32_t index, const char *label)
{
    const hws_series *series = hws_series_set_get(set, index);
    json_name_series(object, series, label);
    json_add_text(object, "group", series->group);
    json_add_text(object, "description", series->description);
    json_add_optional_text(object, "formula", series->formula);
    json_add_text(object, "role", series->role == HWS_ROLE_CHOSEN ? "chosen" : "input");
    add_place(object, series);
    int32_t dividend;
    int32_t divisor;
    bool is_per_frame = hws_series_set_quotient(set, index, &dividend, &divisor) &&
                        strcmp(hws_series_set_get(set, divisor)->name, "frame.count") == 0;
    json_add_text(object, "per_frame_of", is_per_frame ? hws_series_set_get(set, dividend)->name : NULL);
}
