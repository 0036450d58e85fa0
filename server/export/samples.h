/* What every export reads: a session's chosen series, sample by sample. */
#ifndef EXPORT_SAMPLES_H
#define EXPORT_SAMPLES_H

#include "session/reader.h"

typedef struct export_source {
    store *sessions;
    const session_query *query;
    reader *session;
    const hws_series_set *set;
    series_list series;
    time_range range; /* A sample belongs to it if it ends after its start, and no later than its end. */
    meter *totals;    /* Of the series over the range. */
    meter *mixed;     /* For the formulas whose inputs lie in several streams. */
} export_source;

/* Writes one format. Failures of reading and of `out` stick, so it need only report its own. */
typedef bool (*export_writer)(export_source *source, text *out, problem *why);

/* Checks the query, runs the writer, and checks that all was read. */
bool export_run(store *sessions, const session_query *query, export_writer write, text *out, problem *why);

/* A count's amount, a gauge's level or a formula's result in one row. */
typedef struct sample {
    bool exact; /* `integer` holds it, which a double would round. */
    int64_t integer;
    double number; /* Not finite if it was not measured. */
} sample;

/* The stream whose rows a series is exported at, or HWS_NONE. */
int32_t export_stream_of(const export_source *source, int32_t index);
store_cursor *export_rows(export_source *source, int32_t stream, series_list series);
/* The rows of one series. */
store_cursor *export_series_rows(export_source *source, int32_t index);
/* NULL at the end of the range. */
const int64_t *export_next_row(const export_source *source, store_cursor *rows);

sample export_sample(export_source *source, int32_t index, const hws_series *series, const int64_t *row);
/* The share of a row for which a multiplexed count ran. */
double export_row_coverage(const export_source *source, const hws_series *series, const int64_t *row);

/* Into a buffer of TEXT_NUMBER_SIZE; nothing if it was not measured. Returns the end. */
char *format_sample(char *at, sample value);

/* The kinds of event that are exported, by hws_event_kind, up to a NULL. */
extern const char *const export_event_kinds[];

#endif
