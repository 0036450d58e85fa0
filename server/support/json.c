#include "support/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The length of the well-formed multi-byte sequence at `bytes`, by table 3-7 of the Unicode standard, or 0.
 */
static size_t sequence_length(const unsigned char *bytes)
{
    unsigned char first = bytes[0];
    if (first < 0xC2 || first > 0xF4)
        return 0;
    unsigned char low = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    unsigned char high = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < low || bytes[1] > high)
        return 0;
    size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    for (size_t at = 2; at < length; at++)
        if ((bytes[at] & 0xC0) != 0x80)
            return 0;
    return length;
}

static void mend_utf8(char *value)
{
    for (unsigned char *at = (unsigned char *)value; at != NULL && *at != '\0';) {
        size_t length = *at < 0x80 ? 1 : sequence_length(at);
        if (length == 0)
            *at = '?';
        at += length;
    }
}

char *valid_utf8(const char *value)
{
    char *copy = strdup(value);
    mend_utf8(copy);
    return copy;
}

cJSON *json_add(cJSON *parent, const char *key, cJSON *item)
{
    if (key != NULL ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item)) {
        mend_utf8(item->string);
        return item;
    }
    cJSON_Delete(item);
    return NULL;
}

cJSON *json_add_object(cJSON *parent, const char *key)
{
    return json_add(parent, key, cJSON_CreateObject());
}

cJSON *json_add_array(cJSON *parent, const char *key)
{
    return json_add(parent, key, cJSON_CreateArray());
}

void json_add_text(cJSON *parent, const char *key, const char *value)
{
    cJSON *item = json_add(parent, key, value != NULL ? cJSON_CreateString(value) : cJSON_CreateNull());
    mend_utf8(cJSON_GetStringValue(item));
}

void json_add_optional_text(cJSON *parent, const char *key, const char *value)
{
    json_add_text(parent, key, value != NULL && *value != '\0' ? value : NULL);
}

static void add_digits(cJSON *parent, const char *key, const char *digits, char *end, double value)
{
    *end = '\0';
    cJSON *item = json_add(parent, key, cJSON_CreateRaw(digits));
    if (item != NULL)
        item->valuedouble = value;
}

void json_add_integer(cJSON *parent, const char *key, int64_t value)
{
    char digits[TEXT_NUMBER_SIZE];
    add_digits(parent, key, digits, format_integer(digits, value), (double)value);
}

void json_add_number(cJSON *parent, const char *key, double value)
{
    char digits[TEXT_NUMBER_SIZE];
    if (isfinite(value))
        add_digits(parent, key, digits, format_number(digits, value), value);
    else
        json_add(parent, key, cJSON_CreateNull());
}

void json_add_milliseconds(cJSON *parent, const char *key, int64_t ns)
{
    char digits[TEXT_NUMBER_SIZE];
    add_digits(parent, key, digits, format_milliseconds(digits, ns), (double)ns / 1e6);
}

void json_add_date(cJSON *parent, const char *key, int64_t unix_ns)
{
    time_t seconds = (time_t)(unix_ns / 1000000000);
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);
    char date[48];
    size_t length = strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(date + length, sizeof date - length, ".%03dZ", (int)(unix_ns / 1000000 % 1000));
    json_add_text(parent, key, date);
}

void json_add_flag(cJSON *parent, const char *key, bool value)
{
    json_add(parent, key, cJSON_CreateBool(value));
}

void json_add_raw(cJSON *parent, const char *key, text *ready)
{
    const char *raw = text_string(ready);
    cJSON *item = json_add(parent, key, cJSON_CreateRaw(*raw != '\0' ? raw : "null"));
    if (item != NULL)
        item->valuedouble = NAN;
    text_finish(ready);
}

cJSON *json_get(const cJSON *parent, const char *key)
{
    if (key == NULL)
        return (cJSON *)parent;
    return cJSON_IsObject(parent) ? cJSON_GetObjectItemCaseSensitive(parent, key) : NULL;
}

const char *json_text(const cJSON *parent, const char *key, const char *fallback)
{
    const char *value = cJSON_GetStringValue(json_get(parent, key));
    return value != NULL ? value : fallback;
}

double json_number(const cJSON *parent, const char *key)
{
    const cJSON *item = json_get(parent, key);
    return cJSON_IsNumber(item) || cJSON_IsRaw(item) ? item->valuedouble : NAN;
}

int64_t json_integer(const cJSON *parent, const char *key, int64_t fallback)
{
    const cJSON *item = json_get(parent, key);
    double value = json_number(item, NULL);
    if (!(fabs(value) <= 0x1p63))
        return fallback;
    if (cJSON_IsRaw(item) && strchr(item->valuestring, 'e') == NULL)
        return strtoll(item->valuestring, NULL, 10);
    return fabs(value) < 0x1p63 ? (int64_t)value : fallback;
}

bool json_flag(const cJSON *parent, const char *key)
{
    return cJSON_IsTrue(json_get(parent, key));
}

/* cJSON recurses once for each level, and cuts a string short at a NUL. */
static const char *unsafe_to_parse(const char *bytes, size_t size)
{
    int depth = 0;
    bool in_string = false;
    for (size_t at = 0; at < size; at++) {
        char c = bytes[at];
        if (c == '\0' || (size - at >= 6 && memcmp(bytes + at, "\\u0000", 6) == 0))
            return "holds a NUL character";
        if (c == '\\')
            at++;
        else if (c == '"')
            in_string = !in_string;
        else if (!in_string && (c == '[' || c == '{') && ++depth > JSON_MAX_DEPTH)
            return "is nested more than 32 deep";
        else if (!in_string && (c == ']' || c == '}'))
            depth--;
    }
    return NULL;
}

cJSON *json_parse(const char *bytes, size_t size, const char *what, problem *why)
{
    static const char hint[] =
        "send one JSON value, with names and strings in double quotes: {\"name\": \"menu\"}";
    const char *fault = unsafe_to_parse(bytes, size);
    if (fault != NULL) {
        problem_set(why, PROBLEM_INVALID, hint, "%s %s", what, fault);
        return NULL;
    }
    const char *end = bytes;
    cJSON *document = cJSON_ParseWithLengthOpts(bytes, size, &end, false);
    while (document != NULL && end < bytes + size && strchr(" \t\r\n", *end) != NULL)
        end++;
    if (document != NULL && end == bytes + size)
        return document;
    cJSON_Delete(document);
    problem_set(why, PROBLEM_INVALID, hint, "%s is not valid JSON, near byte %td", what, end - bytes + 1);
    return NULL;
}

bool json_check_keys(const cJSON *object, const char *const *keys, problem *why)
{
    if (!cJSON_IsObject(object))
        return refuse(why, PROBLEM_INVALID, "send an object, such as {}", "the JSON is not an object");
    for (const cJSON *member = object->child; member != NULL; member = member->next) {
        const char *const *key = keys;
        while (*key != NULL && strcmp(*key, member->string) != 0)
            key++;
        if (*key != NULL)
            continue;
        text hint = {0};
        for (key = keys; *key != NULL; key++)
            text_printf(&hint, "%s%s", key == keys ? "the fields are " : ", ", *key);
        problem_set(why, PROBLEM_INVALID, text_string(&hint), "there is no field \"%.80s\"", member->string);
        text_finish(&hint);
        return false;
    }
    return true;
}

static void print_but_for(text *out, const cJSON *item, size_t left_out)
{
    char *printed = cJSON_PrintUnformatted(item);
    mend_utf8(printed);
    if (printed != NULL)
        text_append(out, printed, strlen(printed) - left_out);
    else
        out->failed = true;
    cJSON_free(printed);
}

void json_print(text *out, const cJSON *item)
{
    print_but_for(out, item, 0);
}

void json_print_unclosed(text *out, const cJSON *object)
{
    print_but_for(out, object, 1);
}

void json_print_text(text *out, const char *value)
{
    json_print(out, &(cJSON){.type = cJSON_String, .valuestring = (char *)value});
}

cJSON *json_problem(const problem *why)
{
    cJSON *document = cJSON_CreateObject();
    cJSON *error = json_add_object(document, "error");
    json_add_text(error, "code", problem_name(why->code));
    json_add_text(error, "message", why->message);
    json_add_optional_text(error, "hint", why->hint);
    return document;
}

const char *kind_name(hws_kind kind)
{
    return kind == HWS_COUNT ? "count" : kind == HWS_GAUGE ? "gauge" : "derived";
}
