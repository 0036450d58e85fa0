/* Gathers the runs of `hwscope stat` into its JSON document, which docs/stat.md describes. */
#ifndef STAT_REPORT_H
#define STAT_REPORT_H

#include "measure/run.h"
#include "measure/tally.h"
#include "stat/figures.h"
#include "stat/instruments.h"

typedef struct stat_report {
    const instruments *chosen;
    bool hides_wall_time;
    cJSON *document;
    cJSON *messages;
    size_t runs; /* Those that count. */
    figures series;
    figures spans;
    figures kernels;
    size_t timestamp_count;
    int64_t lost_samples;
    int64_t lost_events;
    bool out_of_memory;

    /* The present run. */
    tally counted;
    struct timed_event *events;
    size_t event_count;
} stat_report;

void stat_report_open(stat_report *report, const instruments *chosen, char **command, bool simulated);
/* The sink for the next run. */
hws_sink stat_report_begin_run(stat_report *report);
/* Takes the run's values if it `counts`, and otherwise forgets them. */
void stat_report_end_run(stat_report *report, const run_result *result, bool counts);
/* `run` counts from 1, among the warm-up runs or among the others. */
void stat_report_add_failure(stat_report *report, int64_t run, bool warmup, const run_result *result);
/* Gives the document, and frees the rest. */
cJSON *stat_report_finish(stat_report *report);

/* The document as tables. In stat_table.c. */
void stat_print(const cJSON *document, const instruments *chosen);

#endif
