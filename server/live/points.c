#include "live/points.h"

static text *next_item(text *array)
{
    text_add(array, array->length == 0 ? "[" : ",");
    return array;
}

void live_points_add(live_points *points, int64_t t_ns, double value, double min, double max)
{
    text_milliseconds(next_item(&points->t), t_ns / 1000 * 1000);
    text_number(next_item(&points->value), value);
    text_number(next_item(&points->min), min);
    text_number(next_item(&points->max), max);
}

static void take_array(cJSON *entry, const char *key, text *array)
{
    text_add(array, "]");
    json_add_raw(entry, key, array);
}

void live_points_take(live_points *points, const char *name, cJSON *list)
{
    if (points->t.length == 0 && !points->t.failed)
        return;
    cJSON *entry = json_add_object(list, NULL);
    json_add_text(entry, "name", name);
    take_array(entry, "t", &points->t);
    take_array(entry, "value", &points->value);
    take_array(entry, "min", &points->min);
    take_array(entry, "max", &points->max);
}
