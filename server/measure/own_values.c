#include "measure/own_values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "session/parts.h"
#include "storage/inbox.h"
#include "support/array.h"
#include "support/clock.h"

#define DOMAIN "prog."

static const char shape[] =
    "send {\"series\": \"requests\", \"kind\": \"count\", \"value\": 120}, and \"t\" in ms "
    "for a time other than now";

static bool read_value(const cJSON *given, store_value *out, problem *why)
{
    if (!json_check_keys(given, (const char *[]){"series", "kind", "value", "t", NULL}, why))
        return false;
    const char *name = json_text(given, "series", NULL);
    const char *kind = json_get(given, "kind") == NULL ? "gauge" : json_text(given, "kind", "");
    const cJSON *time = json_get(given, "t");
    double at_ms = json_number(given, "t");
    bool is_now = time == NULL || cJSON_IsNull(time);
    if (name == NULL || isnan(json_number(given, "value")))
        return refuse(why, PROBLEM_INVALID, shape, "a value needs a series and a number");
    if (strcasecmp(kind, "count") != 0 && strcasecmp(kind, "gauge") != 0)
        return refuse(why, PROBLEM_INVALID, shape, "a value's kind is count or gauge");
    if (!is_now && !(at_ms >= 0 && at_ms < (double)STORE_MAX_TIME / NS_PER_MS))
        return refuse(why, PROBLEM_INVALID, shape, "a value's t is a number of ms from the session's start");
    *out = (store_value){.name = name + (strncasecmp(name, DOMAIN, strlen(DOMAIN)) == 0 ? strlen(DOMAIN) : 0),
                         .is_count = strcasecmp(kind, "count") == 0,
                         .value = json_number(given, "value"),
                         .at_ns = is_now ? -1 : llround(at_ms * NS_PER_MS)};
    hws_error error = {0};
    return hws_value_check(&(hws_own_value){out->name, out->is_count ? HWS_COUNT : HWS_GAUGE, out->value},
                           &error) == HWS_OK ||
           refuse(why, PROBLEM_INVALID, "a count is how many more there were, and a gauge is any level", "%s",
                  error.cause);
}

static cJSON *values_json(const store_value *values, size_t count)
{
    cJSON *document = cJSON_CreateObject();
    cJSON *list = json_add_array(document, "values");
    for (const store_value *value = values; value < values + count; value++) {
        cJSON *entry = json_add_object(list, NULL);
        char name[HWS_NAME_SIZE];
        snprintf(name, sizeof name, DOMAIN "%s", value->name);
        json_add_text(entry, "series", name);
        json_add_text(entry, "kind", value->is_count ? "count" : "gauge");
        json_add_number(entry, "value", value->value);
        json_add_number(entry, "t", value->at_ns >= 0 ? (double)value->at_ns / NS_PER_MS : NAN);
    }
    return document;
}

cJSON *own_values_put(store *sessions, int64_t id, const cJSON *given, problem *why)
{
    size_t count = cJSON_IsArray(given) ? (size_t)cJSON_GetArraySize(given) : 1;
    store_value *values = calloc(count + 1, sizeof *values);
    bool good = values != NULL || refuse_memory(why);
    const cJSON *one = cJSON_IsArray(given) ? given->child : given;
    for (size_t at = 0; good && at < count; at++, one = one->next)
        good = read_value(one, &values[at], why);
    store_error error;
    good = good && (store_put_values(sessions, id, values, count, &error) || refuse_store(why, &error));
    cJSON *document = good ? values_json(values, count) : NULL;
    free(values);
    return document;
}

cJSON *own_values_annotate(hws_annotator *annotator, const cJSON *given, problem *why)
{
    store_value value;
    if (!read_value(given, &value, why))
        return NULL;
    hws_put(annotator, value.name, value.is_count ? HWS_COUNT : HWS_GAUGE, value.value);
    return values_json(&value, 1);
}

static void keep(void *arg, const store_value *value)
{
    own_values *taken = arg;
    hws_own_value *kept = ARRAY_ADD(taken->items, taken->count);
    if (kept != NULL)
        *kept = (hws_own_value){strdup(value->name), value->is_count ? HWS_COUNT : HWS_GAUGE, value->value,
                                value->at_ns};
    taken->count -= kept != NULL && kept->name == NULL;
}

own_values own_values_take(store *sessions, int64_t id)
{
    own_values taken = {0};
    store_take_values(sessions, id, keep, &taken);
    return taken;
}

void own_values_free(own_values *taken)
{
    for (size_t at = 0; at < taken->count; at++)
        free((char *)taken->items[at].name);
    free(taken->items);
    *taken = (own_values){0};
}
