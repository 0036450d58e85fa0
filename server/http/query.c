#include "http/query.h"

#include <civetweb.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum parameter_type {
    TEXT,
    LIST,     /* Text with commas. Repeating it adds to the list. */
    REPEATED, /* An array with each value given. */
    NUMBER,
    POSITIVE, /* An integer. */
    FLAG
} parameter_type;

/* Those that are not text. */
static const struct {
    const char *name;
    parameter_type type;
} types[] = {
    {"series", LIST},        {"names", LIST},   {"thresholds", LIST}, {"fail_if", REPEATED},
    {"interval_ms", NUMBER}, {"pid", LIST},     {"no_inherit", FLAG}, {"charts", LIST},
    {"points", POSITIVE},    {"per_cpu", FLAG}, {"per_thread", FLAG}, {"scenes", FLAG},
    {"paired", FLAG},
};

static parameter_type type_of(const char *name)
{
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (strcmp(types[i].name, name) == 0)
            return types[i].type;
    return TEXT;
}

static bool is_among(const char *word, const char *words)
{
    for (size_t length; *words != '\0'; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == strlen(word) && strncasecmp(words, word, length) == 0)
            return true;
    }
    return false;
}

bool query_is_number(const char *value, double *out)
{
    char *end;
    *out = strtod(value, &end);
    return end != value && end[strspn(end, " ")] == '\0' && isfinite(*out);
}

static bool add_value(cJSON *parameters, const char *name, const char *value, problem *why)
{
    parameter_type type = type_of(name);
    cJSON *earlier = json_get(parameters, name);
    if (type == LIST || type == REPEATED) {
        json_add_text(earlier != NULL ? earlier : json_add_array(parameters, name), NULL, value);
        return true;
    }
    if (earlier != NULL)
        return refuse(why, PROBLEM_INVALID, "give it once", "the parameter %s is given twice", name);
    if (type == TEXT) {
        json_add_text(parameters, name, value);
        return true;
    }
    if (type == FLAG) {
        json_add_flag(parameters, name, is_among(value, "true 1 yes on"));
        return is_among(value, "true 1 yes on false 0 no off") ||
               refuse(why, PROBLEM_INVALID, "give true or false", "%s=%.80s is not a flag", name, value);
    }
    double number;
    if (!query_is_number(value, &number))
        return refuse(why, PROBLEM_INVALID, "give a plain number, with no unit", "%s=%.80s is not a number",
                      name, value);
    if (type == POSITIVE && (number < 1 || number > INT_MAX || number != floor(number)))
        return refuse(why, PROBLEM_INVALID, "give a whole number from 1 up", "%s=%.80s is out of range", name,
                      value);
    json_add(parameters, name, cJSON_CreateNumber(number));
    return true;
}

static bool decode(char *encoded, problem *why)
{
    int size = (int)strlen(encoded);
    int length = mg_url_decode(encoded, size, encoded, size + 1, true);
    return length == (int)strlen(encoded) ||
           refuse(why, PROBLEM_INVALID, "leave %00 out", "the query holds a NUL character");
}

static bool add_pair(cJSON *parameters, char *pair, const char *accepted, problem *why)
{
    char *value = pair;
    char *name = strsep(&value, "=");
    if (!decode(name, why) || (value != NULL && !decode(value, why)))
        return false;
    for (char *at = name; *at != '\0'; at++)
        *at = (char)(*at == '-' ? '_' : tolower((unsigned char)*at));
    if (!is_among(name, accepted)) {
        char hint[256];
        snprintf(hint, sizeof hint, "this route takes %s%s", *accepted != '\0' ? "these: " : "none",
                 accepted);
        return refuse(why, PROBLEM_INVALID, hint, "there is no parameter \"%.80s\"", name);
    }
    if (value == NULL)
        return type_of(name) != FLAG || add_value(parameters, name, "true", why);
    return *value == '\0' || add_value(parameters, name, value, why);
}

static void join_list(cJSON *parameters, const char *name)
{
    cJSON *values = cJSON_DetachItemFromObjectCaseSensitive(parameters, name);
    text joined = {0};
    const cJSON *value;
    cJSON_ArrayForEach (value, values)
        text_printf(&joined, "%s%s", value == values->child ? "" : ",", json_text(value, NULL, ""));
    if (values != NULL)
        json_add_text(parameters, name, text_string(&joined));
    text_finish(&joined);
    cJSON_Delete(values);
}

cJSON *query_parse(const char *query, const char *accepted, problem *why)
{
    cJSON *parameters = cJSON_CreateObject();
    char *copy = strdup(query != NULL ? query : "");
    bool good = (parameters != NULL && copy != NULL) || refuse_memory(why);
    for (char *rest = copy, *pair; good && (pair = strsep(&rest, "&")) != NULL;)
        good = *pair == '\0' || add_pair(parameters, pair, accepted, why);
    free(copy);
    if (!good) {
        cJSON_Delete(parameters);
        return NULL;
    }
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (types[i].type == LIST)
            join_list(parameters, types[i].name);
    return parameters;
}
