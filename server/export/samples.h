/* What every export reads: a session's chosen series, sample by sample. */
#ifndef EXPORT_SAMPLES_H
#define EXPORT_SAMPLES_H

#include "query/meter.h"
#include "query/trace.h"

typedef struct export_source {
    store *sessions;
    const session_query *query;
    reader *session;
    const hws_series_set *set;
    series_list series;
    time_range range;
    meter *totals; /* Of the series over the range. */
} export_source;

/* Writes one format. Failures of reading and of `out` stick, so it need only report its own. */
typedef bool (*export_writer)(export_source *source, text *out, problem *why);

/* Checks the query, runs the writer, and checks that all was read. */
bool export_run(store *sessions, const session_query *query, export_writer write, text *out, problem *why);

/* A track's samples that overlap the range. One that the range cuts is given as the part inside, with that
 * share of its counts, as in a summary. If the query has an interval, the rows are of that length instead. */
typedef struct export_rows {
    const track *followed;
    time_range range;
    trace *steps;
    const step *current;
    meter *intervals; /* In place of those two. */
    int64_t interval_ns;
    bool has_row; /* False at the end. */
    time_range inside;
    track_list own; /* If it made the track. */
} export_rows;

/* Each begins before the first sample. */
export_rows export_track_rows(export_source *source, const track *followed);
export_rows export_series_rows(export_source *source, int32_t index);
bool export_next_row(export_rows *rows);
void export_close_rows(export_rows *rows);

/* A count's amount, a gauge's level or a formula's result in one row. */
typedef struct sample {
    bool exact; /* `integer` holds it, which a double would round. */
    int64_t integer;
    double number;   /* Not finite if it was not measured. */
    double coverage; /* The share of the row for which a multiplexed count ran. */
} sample;

/* `at` is a place in the track's series. */
sample export_sample(const export_rows *rows, size_t at);

/* The same as a chart shows it, so a count per second. */
double export_shown_value(const export_rows *rows, size_t at);

/* Into a buffer of TEXT_NUMBER_SIZE; nothing if it was not measured. Returns the end. */
char *format_sample(char *at, sample value);

/* The kinds of event that are exported, by hws_event_kind, up to a NULL. */
extern const char *const export_event_kinds[];

#endif
