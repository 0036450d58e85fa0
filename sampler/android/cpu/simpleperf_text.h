/* simpleperf's names for events, and the parser of what `simpleperf stat --csv --interval` prints. */
#ifndef HWS_ANDROID_SIMPLEPERF_TEXT_H
#define HWS_ANDROID_SIMPLEPERF_TEXT_H

#include "hwscope/catalog.h"

#define HWS_SIMPLEPERF_CLOCK "task-clock"

enum { HWS_MAX_SIMPLEPERF_EVENTS = 16, HWS_SIMPLEPERF_NAME_SIZE = 40 };

/* False if simpleperf cannot count it in user mode. `name` gets the ":u", unless it is a clock:
 * those count both modes whatever is asked, and simpleperf refuses to be asked. */
bool hws_simpleperf_name(const hws_counter *counter, char name[HWS_SIMPLEPERF_NAME_SIZE], bool *is_hardware);

/* It prints a report at each interval, of the totals since it began. */
typedef struct hws_simpleperf_report {
    char names[HWS_MAX_SIMPLEPERF_EVENTS][HWS_SIMPLEPERF_NAME_SIZE];
    bool is_hardware[HWS_MAX_SIMPLEPERF_EVENTS];
    uint32_t count;
    int64_t totals[HWS_MAX_SIMPLEPERF_EVENTS]; /* HWS_NOT_MEASURED for one that the report lacks. */
    int64_t elapsed_ns;
    /* What the report says of how long its hardware events had a counter: the least of each, or 0. */
    double running_share;
    double running_ns;
} hws_simpleperf_report;

/* Returns true when the line completes a report. Hardware events that had a counter for only part of the
 * time are then not measured. */
bool hws_parse_simpleperf_line(const char *line, hws_simpleperf_report *report);
bool hws_simpleperf_was_displaced(const hws_simpleperf_report *report);

#endif
