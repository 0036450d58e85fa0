/* An explanation as the API's JSON. */
#ifndef EXPLAIN_JSON_H
#define EXPLAIN_JSON_H

#include "explain/result.h"

cJSON *explanation_json(const explanation *found);
/* `span` is NULL for frames. */
cJSON *explain_as_json(store *sessions, const session_query *query, const char *span, problem *why);

#endif
