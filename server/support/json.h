/* cJSON without its traps: exact integers, valid UTF-8, no trailing garbage, and keys matched by case. */
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include <cJSON.h>

#include "hwscope/catalog.h"
#include "support/problem.h"
#include "support/text.h"

#define JSON_MAX_DEPTH 32

/* Each adds to an object, or to an array when `key` is NULL. A NULL parent is ignored, so that a document can
 * be built with one check at the end. All that is added can be read back by the getters below. */
cJSON *json_add(cJSON *parent, const char *key, cJSON *item); /* Takes the item, and gives it or NULL. */
cJSON *json_add_object(cJSON *parent, const char *key);
cJSON *json_add_array(cJSON *parent, const char *key);
void json_add_text(cJSON *parent, const char *key, const char *value);          /* NULL is null. */
void json_add_optional_text(cJSON *parent, const char *key, const char *value); /* So is "". */
void json_add_integer(cJSON *parent, const char *key, int64_t value);
void json_add_number(cJSON *parent, const char *key, double value); /* NaN and infinity are null. */
void json_add_milliseconds(cJSON *parent, const char *key, int64_t ns);
void json_add_date(cJSON *parent, const char *key, int64_t unix_ns); /* ISO 8601, UTC. */
void json_add_flag(cJSON *parent, const char *key, bool value);
/* Takes ready JSON, such as a long array of numbers, and finishes `ready`. */
void json_add_raw(cJSON *parent, const char *key, text *ready);

/* Each reads a member, or the item itself when `key` is NULL. The parent may be NULL. */
cJSON *json_get(const cJSON *parent, const char *key);
const char *json_text(const cJSON *parent, const char *key, const char *fallback);
double json_number(const cJSON *parent, const char *key); /* NaN if it is not a number. */
int64_t json_integer(const cJSON *parent, const char *key, int64_t fallback);
bool json_flag(const cJSON *parent, const char *key);

/* Refuses trailing text, NUL characters and nesting past JSON_MAX_DEPTH. `what` is "the request's body". */
cJSON *json_parse(const char *bytes, size_t size, const char *what, problem *why);

/* Refuses an object that has a member outside `keys` (ended by NULL). */
bool json_check_keys(const cJSON *object, const char *const *keys, problem *why);

/* On one line. */
void json_print(text *out, const cJSON *item);
/* An object with members, but for its closing brace, so that more can be streamed after them. */
void json_print_unclosed(text *out, const cJSON *object);
/* A quoted JSON string. */
void json_print_text(text *out, const char *value);

/* {error: {code, message, hint}} */
cJSON *json_problem(const problem *why);

/* "count", "gauge" or "derived". */
const char *kind_name(hws_kind kind);

/* A copy with "?" for each byte that is not part of valid UTF-8. Free it with free(). */
char *valid_utf8(const char *value);

#endif
