/* A URL's query as typed JSON. */
#ifndef HTTP_QUERY_H
#define HTTP_QUERY_H

#include "support/json.h"

/* `query` may be NULL. `accepted` holds the names that the route takes, separated by spaces. A parameter with
 * an empty value is left out. */
cJSON *query_parse(const char *query, const char *accepted, problem *why);

/* For a parameter that is a number in some routes only. */
bool query_is_number(const char *value, double *out);

#endif
