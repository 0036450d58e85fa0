/* Each series' figures over a range. */
#ifndef QUERY_SUMMARY_SERIES_H
#define QUERY_SUMMARY_SERIES_H

#include "query/meter.h"
#include "query/summary/spread.h"

typedef struct series_summary {
    int32_t index;
    /* This is what the listed threads leave unexplained of the series, which has only a reading. */
    bool is_remainder;
    hws_reading reading;
    hws_sum sum;
    meter_bounds bounds;
    spread values;
    const char *reason; /* Why any figure is missing, or NULL. */
} series_summary;

typedef struct series_summaries {
    series_summary *items; /* One for each series in turn, then the remainders. Free it. */
    size_t count;
} series_summaries;

/* `frame_times`, if it has samples, is the exact spread of frame.time. */
series_summaries summarise_series(reader *source, series_list series, time_range range,
                                  const spread *frame_times);

#endif
