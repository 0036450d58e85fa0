/* A series as JSON, the same whether it is live or stored. */
#ifndef SUPPORT_SERIES_JSON_H
#define SUPPORT_SERIES_JSON_H

#include "hwscope/series.h"
#include "support/json.h"

/* The kind that users see: a formula that grows with the window is a "count". */
const char *series_kind_name(const hws_series *series);

/* Whether its part is a thread, whose id differs from run to run. */
bool series_is_of_thread(const hws_series *series);
/* The series of the same counter with no part, or HWS_NONE. */
int32_t series_whole(const hws_series_set *set, const hws_series *part);

/* Adds `total`: the exact integer where there is one. */
void json_add_total(cJSON *object, hws_reading reading, hws_sum sum);

/* Adds what is needed to read its values: name, kind, unit, label, estimated and per_second. `label` is its
 * stream's, and may be NULL. */
void json_name_series(cJSON *object, const hws_series *series, const char *label);

/* For a counter in the catalog: estimated, per_second, subject, chart and rank. */
void json_add_counter_traits(cJSON *object, const hws_counter *counter);

/* Adds a series' name as above, its texts and role, and where it is drawn. */
void json_describe_series(cJSON *object, const hws_series_set *set, int32_t index, const char *label);

#endif
