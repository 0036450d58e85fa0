/* The circumstances of a session, which both the comparison and the diagnosis weigh. */
#ifndef SESSION_CIRCUMSTANCES_H
#define SESSION_CIRCUMSTANCES_H

#include "session/reader.h"

/* A condition of a session's JSON, such as "display_hz". NaN if it has none. */
double condition_number(const cJSON *session, const char *key);

/* Follows the sampler's markers "throttling began" and "throttling ended". Start from {0}. */
typedef struct throttling {
    bool throttled;
    int64_t until_ns;
    int64_t throttled_ns;
} throttling;

/* The share of the range that was throttled, from 0 to 1. Ranges in time order read each marker once. */
double throttled_share(throttling *self, reader *session, time_range range);

#endif
