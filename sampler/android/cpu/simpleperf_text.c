#include "android/cpu/simpleperf_text.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/fail.h"
#include "core/lines.h"
#include "hwscope/series.h"

/* The events are read one after another, and their rates are rounded. */
#define WHOLE_SHARE 0.98

/* By perf's config. Switches and migrations happen in the kernel, so user mode would count none. */
static const char *const hardware[] = {
    "cpu-cycles",
    "instructions",
    "cache-references",
    "cache-misses",
    "branch-instructions",
    "branch-misses",
    "bus-cycles",
    "stalled-cycles-frontend",
    "stalled-cycles-backend",
};
static const char *const software[] = {"cpu-clock", "task-clock",   "page-faults", NULL,
                                       NULL,        "minor-faults", "major-faults"};
static const char *const caches[] = {"L1-dcache", "L1-icache", "LLC", "dTLB", "iTLB", "branch", "node"};
static const char *const accesses[][2] = {
    {"loads", "load-misses"}, {"stores", "store-misses"}, {"prefetches", "prefetch-misses"}};

static uint64_t attribute(const hws_counter *counter, const char *name)
{
    for (size_t at = 0; at < counter->attribute_count; at++)
        if (strcmp(counter->attributes[at].name, name) == 0)
            return counter->attributes[at].value;
    return UINT64_MAX;
}

bool hws_simpleperf_name(const hws_counter *counter, char name[HWS_SIMPLEPERF_NAME_SIZE], bool *is_hardware)
{
    uint64_t type = attribute(counter, "type");
    uint64_t config = attribute(counter, "config");
    uint64_t cache = config & 0xff;
    uint64_t access = config >> 8 & 0xff;
    uint64_t misses = config >> 16;
    const char *modifier = strchr(counter->name, ':');
    *is_hardware = type != PERF_TYPE_SOFTWARE;
    if (modifier != NULL && strcmp(modifier, ":u") != 0)
        return false;
    if (type == PERF_TYPE_HARDWARE && config < HWS_LENGTH(hardware))
        snprintf(name, HWS_SIMPLEPERF_NAME_SIZE, "%s:u", hardware[config]);
    else if (type == PERF_TYPE_SOFTWARE && config < HWS_LENGTH(software) && software[config] != NULL)
        snprintf(name, HWS_SIMPLEPERF_NAME_SIZE, "%s%s", software[config],
                 config <= PERF_COUNT_SW_TASK_CLOCK ? "" : ":u");
    else if (type == PERF_TYPE_HW_CACHE && cache < HWS_LENGTH(caches) && access < HWS_LENGTH(accesses) &&
             misses < 2)
        snprintf(name, HWS_SIMPLEPERF_NAME_SIZE, "%s-%s:u", caches[cache], accesses[access][misses]);
    else if (type == PERF_TYPE_RAW)
        snprintf(name, HWS_SIMPLEPERF_NAME_SIZE, "r%" PRIx64 ":u", config);
    else
        return false;
    return true;
}

static int64_t nanoseconds(double amount, double unit_ns)
{
    return amount >= 0 && amount * unit_ns < 1e18 ? (int64_t)(amount * unit_ns + 0.5) : HWS_NOT_MEASURED;
}

static void keep_least(double *least, double value)
{
    if (value > 0 && (*least == 0 || value < *least))
        *least = value;
}

/* After the name comes a rate over the time that the event ran, such as "1.2,GHz". Older versions end the
 * line with that time's share, as in "(75%)". */
static void read_running_time(const char *comment, int64_t total, hws_simpleperf_report *report)
{
    static const struct {
        const char *unit;
        double per_ns;
    } rates[] = {{",GHz", 1}, {",G/sec", 1}, {",M/sec", 1e-3}, {",K/sec", 1e-6}, {",/sec", 1e-9}};
    const char *share = hws_after_word(comment, ",(");
    int64_t percent;
    if (hws_take_number(&share, &percent) && *share == '%') {
        keep_least(&report->running_share, ((double)percent + 0.5) / 100);
        return;
    }
    char *unit;
    double rate = strtod(comment + 1, &unit);
    for (size_t at = 0; at < HWS_LENGTH(rates); at++)
        if (rate >= 0.1 && hws_after(unit, rates[at].unit) != NULL)
            keep_least(&report->running_ns, (double)total / (rate * rates[at].per_ns));
}

bool hws_simpleperf_was_displaced(const hws_simpleperf_report *report)
{
    return report->running_share > 0 && report->running_share < WHOLE_SHARE;
}

/* Events take turns on the counters, so all are short if one is. simpleperf does not scale them up. */
static void drop_partial_counts(hws_simpleperf_report *report)
{
    for (uint32_t at = 0; at < report->count; at++)
        if (strcmp(report->names[at], HWS_SIMPLEPERF_CLOCK) == 0 && report->totals[at] > 0)
            keep_least(&report->running_share, report->running_ns / (double)report->totals[at]);
    for (uint32_t at = 0; at < report->count; at++)
        if (report->is_hardware[at] && hws_simpleperf_was_displaced(report))
            report->totals[at] = HWS_NOT_MEASURED;
}

/* A report is "Performance counter statistics,", then "COUNT,NAME,..." for each event, where a clock's count
 * reads "12.345678(ms)", then "Total test time,SECONDS,seconds,". */
bool hws_parse_simpleperf_line(const char *line, hws_simpleperf_report *report)
{
    const char *seconds = hws_after(line, "Total test time,");
    if (seconds != NULL) {
        drop_partial_counts(report);
        return (report->elapsed_ns = nanoseconds(strtod(seconds, NULL), 1e9)) > 0;
    }
    bool begins = hws_after(line, "Performance counter statistics") != NULL;
    if (begins)
        report->running_share = report->running_ns = 0;
    const char *comma = strchr(line, ',');
    for (uint32_t at = 0; at < report->count; at++) {
        const char *rest = comma != NULL ? hws_after(comma + 1, report->names[at]) : NULL;
        const char *number = line;
        int64_t total;
        if (begins)
            report->totals[at] = HWS_NOT_MEASURED;
        if (rest == NULL || *rest != ',' || !hws_take_number(&number, &total))
            continue;
        report->totals[at] = *number == ','                            ? total
                             : hws_after_word(number, "(ms),") != NULL ? nanoseconds(strtod(line, NULL), 1e6)
                                                                       : HWS_NOT_MEASURED;
        if (report->is_hardware[at])
            read_running_time(rest, total, report);
    }
    return false;
}
