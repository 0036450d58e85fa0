/* The circumstances of a session, which both the comparison and the diagnosis weigh. */
#ifndef ANALYSIS_CIRCUMSTANCES_H
#define ANALYSIS_CIRCUMSTANCES_H

#include "analysis/reader.h"

/* A condition of a session's JSON, such as "display_hz". NaN if it has none. */
double condition_number(const cJSON *session, const char *key);

/* The share of the range, from 0 to 1, that lies between the sampler's markers "throttling began" and
 * "throttling ended". */
double throttled_share(reader *session, time_range range);

#endif
