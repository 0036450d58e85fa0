/* Series, the streams that carry their samples, and the arithmetic that turns samples into shown values.
 *
 * A stream is a table with its own sample times. Its row is int64_t[HWS_ROW_HEAD + width]: the interval's
 * start and end in CLOCK_BOOTTIME ns, then a value for each column. Rows ascend and never overlap; time that
 * no row covers is a gap. Streams and series are numbered from 0 in the order they appear, and never change.
 */
#ifndef HWSCOPE_SERIES_H
#define HWSCOPE_SERIES_H

#include "hwscope/catalog.h"

#define HWS_NOT_MEASURED INT64_MIN
#define HWS_NONE (-1)

enum { HWS_ROW_START = 0, HWS_ROW_END = 1, HWS_ROW_HEAD = 2 };

typedef enum hws_role {
    HWS_ROLE_CHOSEN = 0,  /* Asked for, by name or preset. */
    HWS_ROLE_INPUT = 1,   /* A count or gauge that a chosen formula needs. */
    HWS_ROLE_INTERNAL = 2 /* Enabled and running times, and formulas that only other formulas use. */
} hws_role;

/* No string is NULL. */
typedef struct hws_series {
    const char *name; /* DOMAIN.NAME[@PART] */
    hws_kind kind;
    hws_role role;
    const char *unit;
    const char *group;
    const char *description;
    const char *formula; /* Names earlier series, in full. Empty unless derived. */
    double scale;        /* A stored value times this is in `unit`. */
    int32_t stream;      /* For a formula, the stream of all its inputs; HWS_NONE if they lie in several. */
    int32_t column;      /* HWS_NONE for a formula. */
    /* For a count that may be multiplexed, the earlier series that hold its times in ns; else HWS_NONE. */
    int32_t enabled;
    int32_t running;
    uint32_t traits; /* Of hws_trait. */
} hws_series;

/* Whether it has a total: a count, or a formula that grows with the window, such as "page-faults * 2". */
static inline bool hws_series_has_total(const hws_series *series)
{
    return series->kind == HWS_COUNT || (series->traits & HWS_GROWS) != 0;
}

/* Whether its values are its total per second. */
static inline bool hws_series_is_rate(const hws_series *series)
{
    return hws_series_has_total(series) && (series->traits & HWS_NO_RATE) == 0;
}

typedef struct hws_stream {
    const char *source;
    const char *label; /* What its part is called, such as a thread's name. May be empty. */
    uint32_t width;
    int64_t period_ns; /* The usual length of a row. 0 if rows have none, as with frames. */
} hws_stream;

/* One count's or gauge's samples within a window. Start from zero. */
typedef struct hws_sum {
    int64_t total;       /* A count: the exact sum of the rows that lie wholly inside. */
    double weighted;     /* A count: the shares of rows that lie partly inside. A gauge: sum of value x ns. */
    int64_t measured_ns; /* How much of the window had a value. */
} hws_sum;

/* Adds a row's value, of which `inside_ns` out of `row_ns` lie in the window. */
HWS_API void hws_sum_add(hws_sum *sum, hws_kind kind, int64_t value, int64_t row_ns, int64_t inside_ns);

/* A series over a window, in its unit. NaN is "not measured"; a formula can also be infinite. */
typedef struct hws_reading {
    double value;    /* The total per second if it is a rate; else a gauge's time-weighted mean, a count's
                        total, or a formula over the sums. */
    double total;    /* Scaled up if it was multiplexed. NaN for a series that has none. */
    bool exact;      /* `total` is the hws_sum's own integer: print that, since a double would round it. */
    double coverage; /* The share of its enabled time that a count ran; for a formula, the least of its
                        inputs'. */
} hws_reading;

/* A growing list of series with their formulas compiled. Threads may share it while none adds to it. */
typedef struct hws_series_set hws_series_set;

HWS_API hws_series_set *hws_series_set_new(void);
HWS_API void hws_series_set_free(hws_series_set *set);

/* Copies the series. Works out a formula's traits, and its `stream` unless it has no count or gauge among its
 * inputs. */
HWS_API hws_status hws_series_set_add(hws_series_set *set, const hws_series *series, hws_error *error);
/* Fails for a formula that adds a count to a rate or a level. Such a one has no values. */
HWS_API hws_status hws_series_set_check(const hws_series_set *set, int32_t index, hws_error *error);
HWS_API int32_t hws_series_set_count(const hws_series_set *set);
/* The pointer lasts as long as the set. */
HWS_API const hws_series *hws_series_set_get(const hws_series_set *set, int32_t index);
/* The series that `input` names (see hws_name_matches), or HWS_NONE. */
HWS_API int32_t hws_series_set_find(const hws_series_set *set, const char *input);

/* Whether the series is a formula of the form A / B, and then which two those are. */
HWS_API bool hws_series_set_quotient(const hws_series_set *set, int32_t index, int32_t *dividend,
                                     int32_t *divisor);

/* The counts and gauges whose sums a series is read from: itself and its times, or all of a formula's. */
HWS_API const int32_t *hws_series_set_leaves(const hws_series_set *set, int32_t index, size_t *count);

/* `sums` is indexed by series; only the leaves are looked at. Where a formula's counts were measured for
 * unequal times, each is brought to the shortest. */
HWS_API hws_reading hws_series_read(const hws_series_set *set, int32_t index, const hws_sum *sums);

/* The same where sums[0] is that of the series `first`, which no leaf comes before. */
HWS_API hws_reading hws_series_read_from(const hws_series_set *set, int32_t index, const hws_sum *sums,
                                         int32_t first);

/* The reading of one row of the series' own stream, and just its `value`. */
HWS_API hws_reading hws_series_read_row(const hws_series_set *set, int32_t index, const int64_t *row);
HWS_API double hws_series_row_value(const hws_series_set *set, int32_t index, const int64_t *row);

#endif
