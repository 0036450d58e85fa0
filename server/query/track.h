/* A track is some series that go through time in the same steps: those of one stream, or formulas across the
 * same streams. It turns steps into values, and does not know whether they are stored or live. */
#ifndef QUERY_TRACK_H
#define QUERY_TRACK_H

#include "session/ranges.h"
#include "session/summary_rows.h"

/* A sample or a summary row of one stream, or a stretch over which several streams were joined. */
typedef struct step {
    int level;
    int64_t start_ns;
    int64_t end_ns;
    const int64_t *row;  /* NULL if it is joined. */
    const hws_sum *sums; /* Of a joined step. */
} step;

static inline step step_of_row(int level, const int64_t *row)
{
    return (step){level, row[HWS_ROW_START], row[HWS_ROW_END], row};
}

static inline time_range step_within(const step *of, time_range range)
{
    return range_within((time_range){of->start_ns, of->end_ns}, range);
}

#define ALL_TIME ((time_range){0, INT64_MAX})

/* Series, and where the first `summarised` of them stand in summary rows. */
typedef struct series_layout {
    const hws_series_set *set;
    const int32_t *summary_columns;
    int32_t summarised;
} series_layout;

/* A count or gauge, and where it stands in a row. */
typedef struct track_leaf {
    uint32_t sum_at; /* In the track's sums. */
    hws_kind kind;
    uint32_t sample_at;
    uint32_t summary_at;
} track_leaf;

/* What a track reads of one stream. */
typedef struct track_input {
    int32_t stream;
    series_list series; /* The leaves' own indexes. */
    track_leaf *leaves;
} track_input;

typedef struct track {
    series_layout layout;
    series_list series;
    size_t *places; /* Where each series stood in the list that was split. */
    track_input *inputs;
    size_t input_count; /* 0 if the series have no samples at all. */
    bool has_summaries; /* Summary rows hold the peaks of its series. */
    int32_t first;      /* Its sums are an array for the series from this one on. */
    size_t sum_count;
    series_list leaves;
    track_leaf *all_leaves;
} track;

typedef struct track_list {
    track **items;
    size_t count;
} track_list;

/* Splits series into tracks, and appends those. False when memory runs out. */
bool tracks_add(track_list *list, series_layout layout, series_list series);
void tracks_free(track_list *list);

/* Any series together, for their sums alone. NULL when memory runs out. */
track *track_new(series_layout layout, series_list series);
void track_free(track *self);

bool track_reads(const track *self, int32_t stream);

/* Empty sums, to be freed. */
hws_sum *track_new_sums(const track *self);
void track_clear_sums(const track *self, hws_sum *sums);
void track_merge_sums(const track *self, hws_sum *into, const hws_sum *more);

/* Adds the `inside_ns` of one input's row that lie in some window. Only a sample may lie partly outside. */
void track_add_row(const track_input *input, int level, const int64_t *row, int64_t inside_ns, hws_sum *sums);
/* The same for a step. A joined one counts by that share of its time. */
void track_add_step(const track *self, const step *next, int64_t inside_ns, hws_sum *sums);

/* In these, `at` is a place in the track's series. */
hws_reading track_read(const track *self, size_t at, const hws_sum *sums);
/* Of a step of level 0, and just its `value`. */
hws_reading track_read_step(const track *self, size_t at, const step *of);
double track_step_value(const track *self, size_t at, const step *of);
/* Of a step of any level. */
peaks track_peaks(const track *self, size_t at, const step *of);

#endif
