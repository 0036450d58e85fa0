/* How a series' samples are spread. */
#ifndef QUERY_SUMMARY_SPREAD_H
#define QUERY_SUMMARY_SPREAD_H

#include "query/track.h"

typedef struct spread {
    peaks peaks;
    double p50;
    double p95;
    double p99;
    int64_t samples;
    /* 0 if the percentiles are exact. Else, 19 times in 20, each is off by less than this share of ranks. */
    double rank_error;
} spread;

/* Fills in one spread for each series. */
void summary_spreads(reader *source, series_list series, time_range range, spread *out);

/* Sets the percentiles, by nearest rank, and reorders the values. */
void find_percentiles(spread *out, double *values, size_t count);
/* Moves the finite value of that rank, from 0, to its place, with none greater before it and none less after.
 */
void place_rank(double *values, size_t count, size_t rank);

#endif
