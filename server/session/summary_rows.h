/* The rows that sum up a stream's samples at each level, as docs/storage.md lays them out. */
#ifndef SESSION_SUMMARY_ROWS_H
#define SESSION_SUMMARY_ROWS_H

#include <math.h>
#include <string.h>

#include "hwscope/series.h"
#include "storage/recorder.h"

/* A row starts with the length of one sample picked at random, from which percentiles are estimated. */
enum { SUMMARY_PICK_LENGTH, SUMMARY_HEAD };

/* Then come each series' columns. A formula has only its peaks. */
enum { SUMMARY_LOW, SUMMARY_HIGH, SUMMARY_SUM, SUMMARY_MEASURED, SUMMARY_PICK, SUMMARY_COLUMNS };

/* A stored trait, beside those of hws_trait: the formula's peaks were made by an earlier release's rules. */
enum { SUMMARY_STALE_PEAKS = 1 << 16 };

static inline uint32_t summary_column_count(const hws_series *series)
{
    return series->kind == HWS_DERIVED ? SUMMARY_SUM : SUMMARY_COLUMNS;
}

/* How many samples a row of the level stands for. */
static inline int64_t samples_in_row(int level)
{
    return level == 0 ? 1 : INT64_C(4) << (4 * level);
}

/* The least and greatest value among some samples. With none, low is above high. */
typedef struct peaks {
    double low;
    double high;
} peaks;

#define NO_PEAKS ((peaks){INFINITY, -INFINITY})

static inline void peaks_merge(peaks *into, peaks more)
{
    into->low = more.low < into->low ? more.low : into->low;
    into->high = more.high > into->high ? more.high : into->high;
}

static inline peaks peaks_of(double value)
{
    return isfinite(value) ? (peaks){value, value} : NO_PEAKS;
}

static inline void sum_merge(hws_sum *into, hws_sum more)
{
    into->total = (int64_t)((uint64_t)into->total + (uint64_t)more.total);
    into->weighted += more.weighted;
    into->measured_ns += more.measured_ns;
}

/* These read one series' columns. */
peaks summary_peaks(const int64_t *columns);
hws_sum summary_sum(const int64_t *columns, hws_kind kind, int64_t row_ns);

/* Which of `count` things to pick, the `turn`th time. It looks random and is the same on every run. */
int64_t pick_one_of(int64_t count, int64_t turn);

/* Makes one stream's summary rows as its samples arrive. */
typedef struct summariser summariser;

summariser *summariser_new(const hws_series_set *set, store_recorder *recorder, int32_t stream);
void summariser_free(summariser *self);
/* Gives the series' first column, or HWS_NONE once samples have come. False if memory ran out. */
bool summariser_add_series(summariser *self, int32_t series, int32_t *column);
bool summariser_add_sample(summariser *self, const int64_t *row);

#endif
