/* A user's own figures, such as a load generator's requests, on their way into a recording of any process. */
#ifndef MEASURE_OWN_VALUES_H
#define MEASURE_OWN_VALUES_H

#include "hwscope/hwscope.h"
#include "session/sessions.h"

/* `given` is {series, kind, value, t} or a list of them; `kind` defaults to gauge, and `t` to now. Gives
 * {values: [...]} with every field. */
cJSON *own_values_put(store *sessions, int64_t id, const cJSON *given, problem *why);

/* The same for one value, through the annotations of a launched command. Its `t` is null. */
cJSON *own_values_annotate(hws_annotator *annotator, const cJSON *given, problem *why);

/* Those taken from the store and not yet in the sampler. Start from {0}. */
typedef struct own_values {
    hws_own_value *items; /* Their times are the session's. */
    size_t count;
} own_values;

own_values own_values_take(store *sessions, int64_t id);
void own_values_free(own_values *taken);

#endif
