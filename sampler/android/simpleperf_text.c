#include "android/simpleperf_text.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/fail.h"
#include "core/lines.h"
#include "hwscope/series.h"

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
        snprintf(name, HWS_SIMPLEPERF_NAME_SIZE, "%s:u", software[config]);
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

/* A report is "Performance counter statistics,", then "COUNT,NAME,..." for each event, where a clock's count
 * reads "12.345678(ms)", then "Total test time,SECONDS,seconds,". */
bool hws_parse_simpleperf_line(const char *line, hws_simpleperf_report *report)
{
    const char *seconds = hws_after(line, "Total test time,");
    if (seconds != NULL)
        return (report->elapsed_ns = nanoseconds(strtod(seconds, NULL), 1e9)) > 0;
    bool begins = hws_after(line, "Performance counter statistics") != NULL;
    const char *comma = strchr(line, ',');
    for (uint32_t at = 0; at < report->count; at++) {
        const char *rest = comma != NULL ? hws_after(comma + 1, report->names[at]) : NULL;
        const char *number = line;
        int64_t total;
        if (begins)
            report->totals[at] = HWS_NOT_MEASURED;
        else if (rest != NULL && *rest == ',' && hws_take_number(&number, &total))
            report->totals[at] = *number == ',' ? total
                                 : hws_after_word(number, "(ms),") != NULL
                                     ? nanoseconds(strtod(line, NULL), 1e6)
                                     : HWS_NOT_MEASURED;
    }
    return false;
}
