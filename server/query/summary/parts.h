/* The parts of a session's summary. */
#ifndef QUERY_SUMMARY_PARTS_H
#define QUERY_SUMMARY_PARTS_H

#include "query/meter.h"
#include "query/summary/spread.h"
#include "session/parts.h"
#include "support/series_json.h"

#define add_total json_add_total

cJSON *summary_frames(reader *source, time_range range, spread *times);

/* Adds `spans` and `spans_omitted`. */
void summary_add_spans(reader *source, series_list series, time_range range, cJSON *summary);

#endif
