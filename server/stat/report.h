/* What `hwscope stat` found, gathered run by run. docs/stat.md describes it. */
#ifndef STAT_REPORT_H
#define STAT_REPORT_H

#include "measure/run.h"
#include "measure/tally.h"
#include "stat/instruments.h"
#include "stat/intervals.h"
#include "stat/shown_series.h"
#include "storage/digest.h"
#include "support/run_table.h"

#define PEAK_MEMORY "max(app.rss)"

/* A series, or the summed time of the spans or kernels of one name. */
typedef struct stat_figure {
    run_series runs;
    const char *kind; /* NULL for spans and kernels. */
    bool estimated;
    run_series counts;     /* For spans and kernels: how many there were. */
    record_digest present; /* Those of the present run. */
} stat_figure;

typedef enum stat_list { STAT_SERIES, STAT_SPANS, STAT_KERNELS, STAT_LISTS } stat_list;

/* A run (in STAT_SERIES), span or kernel. Times are ns from the start of its run. */
typedef struct stat_timestamp {
    size_t run;
    stat_list list;
    const char *name;
    int64_t start_ns;
    int64_t end_ns;     /* HWS_NOT_MEASURED for a run whose end was not seen. */
    int64_t to_unix_ns; /* Of a run: what to add for the time since 1970. */
    int64_t queued_ns;  /* Of a kernel. */
    int64_t submitted_ns;
    int32_t thread;
    int32_t depth;
} stat_timestamp;

static inline const char *stat_timestamp_kind(const stat_timestamp *stamp)
{
    return stamp->list == STAT_SERIES ? "run" : stamp->list == STAT_SPANS ? "span" : "kernel";
}

typedef struct stat_failure {
    int64_t run; /* From 1, among the warm-up runs or among the others. */
    bool warmup;
    int exit_code;
    int signal;
    int64_t session_id;
} stat_failure;

/* Start from {chosen, command, simulated}. */
typedef struct stat_report {
    const instruments *chosen;
    char **command; /* NULL if a running target is measured. */
    bool simulated;
    series_filter filter;
    bool is_default;          /* No counters were chosen. */
    interval_queue intervals; /* Unused while it has no visitor. */

    size_t runs;                 /* Those that count. */
    run_table lists[STAT_LISTS]; /* Of stat_figure. One with no runs came only in runs that did not count. */
    stat_timestamp *timestamps;
    size_t timestamp_count;
    int64_t *sessions;
    size_t session_count;
    stat_failure *failures;
    size_t failure_count;
    problem *messages;
    size_t message_count;
    hws_loss lost;
    int64_t measured_ns;
    bool has_wall_time_alone; /* The last run had no other series, and no spans. */
    bool out_of_memory;

    /* The present run. */
    tally counted;
    size_t first_timestamp;
    void (*add_rows)(void *counted, int32_t stream, const int64_t *rows, size_t count);
    struct series_watch *watches; /* By series. */
    int32_t watch_count;
} stat_report;

/* Puts wall, user and system time and peak memory first. */
void stat_report_lead_with_basics(stat_report *report);
void stat_report_add_peak_memory(stat_report *report);
/* The sink for the next run. */
hws_sink stat_report_begin_run(stat_report *report);
/* Takes the run's values if it `counts`, and otherwise forgets them. */
void stat_report_end_run(stat_report *report, const run_result *result, bool counts);
/* In place of both, for a run that had no sampler. */
void stat_report_add_timed_run(stat_report *report, const run_result *result);
void stat_report_add_failure(stat_report *report, stat_failure failure);
/* One that is there already is left out. */
void stat_report_add_message(stat_report *report, const char *message, const char *hint);
void stat_report_free(stat_report *report);

#endif
