#include "stat/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/clock.h"

enum { MAX_EVENT_NAMES = 10000, MAX_TIMESTAMPS = 200000 };

/* A span or kernel whose timestamps are wanted. */
struct timed_event {
    const figure *of;
    hws_event event; /* Without its strings. */
    double queued_ms;
    double submitted_ms;
};

void stat_report_open(stat_report *report, const instruments *chosen, char **command, bool simulated)
{
    cJSON *document = cJSON_CreateObject();
    *report = (stat_report){.chosen = chosen, .document = document};
    for (cJSON *words = json_add_array(document, "command"); *command != NULL; command++)
        json_add_text(words, NULL, *command);
    json_add_flag(document, "simulated", simulated);
    report->series.list = json_add_array(document, "series");
    report->spans.list = json_add_array(document, "spans");
    report->kernels.list = json_add_array(document, "kernels");
    json_add_array(document, "timestamps");
    json_add_array(document, "sessions");
    json_add_array(document, "failed");
    report->messages = json_add_array(document, "messages");
}

static void add_message(stat_report *report, const char *message, const char *hint)
{
    cJSON *entry;
    cJSON_ArrayForEach (entry, report->messages)
        if (strcmp(json_text(entry, "message", ""), message) == 0)
            return;
    entry = json_add_object(report->messages, NULL);
    json_add_text(entry, "message", message);
    json_add_optional_text(entry, "hint", hint);
}

static void add_sizes(text *name, const char *label, const cJSON *sizes)
{
    const cJSON *size;
    cJSON_ArrayForEach (size, sizes)
        text_printf(name, "%s%.0f%s", size == sizes->child ? label : ",", json_number(size, NULL),
                    size->next == NULL ? "]" : "");
}

static void keep_timestamps(stat_report *report, const struct timed_event *timed)
{
    if (report->events == NULL && (report->events = malloc(MAX_TIMESTAMPS * sizeof *timed)) == NULL)
        report->out_of_memory = true;
    else if (report->timestamp_count + report->event_count < MAX_TIMESTAMPS)
        report->events[report->event_count++] = *timed;
    else
        add_message(report, "Only the first 200000 timestamps are listed",
                    "store the runs with --name, and `hwscope export` gives them all");
}

/* Kernels are told apart by their work sizes too. */
static void add_timed_event(stat_report *report, const hws_event *event, figures *set, bool with_timestamps)
{
    cJSON *detail = *event->detail != '\0' ? cJSON_Parse(event->detail) : NULL;
    text name = {0};
    text_add(&name, event->name);
    add_sizes(&name, " GWS[", json_get(detail, "global"));
    add_sizes(&name, " LWS[", json_get(detail, "local"));
    bool has_room = set->count < MAX_EVENT_NAMES || figures_has(set, text_string(&name));
    figure *one = figures_find(set, has_room ? text_string(&name) : "(all other names)", "ns");
    report->out_of_memory |= one == NULL;
    if (one != NULL) {
        one->count++;
        one->total_ns += event->end_ns - event->start_ns;
    }
    if (one != NULL && with_timestamps)
        keep_timestamps(report, &(struct timed_event){one, *event, json_number(detail, "queued"),
                                                      json_number(detail, "submitted")});
    text_finish(&name);
    cJSON_Delete(detail);
}

static void on_event(void *counted, const hws_event *event)
{
    stat_report *report = (stat_report *)((char *)counted - offsetof(stat_report, counted));
    const instruments *chosen = report->chosen;
    if (event->kind == HWS_EVENT_NOTE)
        add_message(report, event->name, event->detail);
    else if (event->kind == HWS_EVENT_KERNEL)
        add_timed_event(report, event, &report->kernels, chosen->timestamps[FAMILY_OPENCL_TIME]);
    else if (event->kind == HWS_EVENT_SPAN && (!chosen->given || chosen->scales[FAMILY_SCHEDULER] != NULL))
        add_timed_event(report, event, &report->spans, chosen->timestamps[FAMILY_SCHEDULER]);
}

hws_sink stat_report_begin_run(stat_report *report)
{
    hws_sink sink = tally_sink(&report->counted);
    sink.event = on_event;
    return sink;
}

/* A count's total, a gauge's mean, or a formula over the whole run. */
static void take_series(stat_report *report, int32_t index)
{
    const tally *counted = &report->counted;
    const hws_series *series = hws_series_set_get(counted->set, index);
    if (series->role != HWS_ROLE_CHOSEN ||
        (report->hides_wall_time && strcmp(series->name, "wall.time") == 0))
        return;
    figure *one = figures_find(&report->series, series->name, series->unit);
    report->out_of_memory |= one == NULL;
    if (one == NULL)
        return;
    if (one->runs == 0)
        json_add_text(one->entry, "kind", kind_name(series->kind));
    hws_reading reading = hws_series_read(counted->set, index, counted->sums);
    cJSON *values = figure_values(one, report->runs);
    if (reading.exact)
        json_add_integer(values, NULL, counted->sums[index].total);
    else
        json_add_number(values, NULL, series->kind == HWS_COUNT ? reading.total : reading.value);
    if (reading.coverage < json_number(one->entry, "coverage") || json_get(one->entry, "coverage") == NULL) {
        cJSON_DeleteItemFromObjectCaseSensitive(one->entry, "coverage");
        json_add_number(one->entry, "coverage", reading.coverage);
    }
}

/* In the runs before its first, an event did not happen: that is 0, and not unmeasured. */
static void take_events(stat_report *report, const figures *set, bool counts)
{
    for (size_t at = 0; at < set->count; at++) {
        figure *one = set->all[at];
        cJSON *numbers = json_get(one->entry, "counts");
        numbers = numbers != NULL ? numbers : json_add_array(one->entry, "counts");
        while (counts && one->runs <= report->runs && (one->runs > 0 || one->count > 0)) {
            bool now = one->runs == report->runs;
            json_add_integer(numbers, NULL, now ? one->count : 0);
            json_add_integer(figure_values(one, one->runs), NULL, now ? one->total_ns : 0);
        }
        one->count = one->total_ns = 0;
    }
}

static cJSON *add_timestamp(const stat_report *report, const char *kind, const char *name, int64_t start_ns,
                            int64_t end_ns)
{
    cJSON *entry = json_add_object(json_get(report->document, "timestamps"), NULL);
    json_add_integer(entry, "index", (int64_t)report->runs);
    json_add_text(entry, "kind", kind);
    json_add_text(entry, "name", name);
    json_add_milliseconds(entry, "start", start_ns);
    json_add_milliseconds(entry, "end", end_ns);
    return entry;
}

static void take_timestamps(stat_report *report, const run_result *result)
{
    int64_t origin_ns = result->progress.start_ns;
    if (report->chosen->timestamps[FAMILY_WALL_CLOCK]) {
        int64_t to_unix_ns = clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_BOOTTIME);
        int64_t began_ns = result->progress.command_began_ns;
        int64_t ended_ns = result->progress.command_ended_ns;
        cJSON *entry = add_timestamp(report, "run", "wall.time", began_ns - origin_ns, ended_ns - origin_ns);
        json_add_integer(entry, "start_unix_us", (began_ns + to_unix_ns) / 1000);
        json_add_integer(entry, "end_unix_us", (ended_ns + to_unix_ns) / 1000);
    }
    for (size_t at = 0; at < report->event_count; at++) {
        const struct timed_event *timed = &report->events[at];
        bool is_kernel = timed->event.kind == HWS_EVENT_KERNEL;
        cJSON *entry = add_timestamp(report, is_kernel ? "kernel" : "span", timed->of->name,
                                     timed->event.start_ns - origin_ns, timed->event.end_ns - origin_ns);
        json_add_integer(entry, "thread", timed->event.thread);
        if (is_kernel) {
            json_add_milliseconds(entry, "queued", llround(timed->queued_ms * NS_PER_MS));
            json_add_milliseconds(entry, "submitted", llround(timed->submitted_ms * NS_PER_MS));
        } else {
            json_add_integer(entry, "depth", timed->event.depth);
        }
    }
    report->timestamp_count += report->event_count;
}

void stat_report_end_run(stat_report *report, const run_result *result, bool counts)
{
    take_events(report, &report->spans, counts);
    take_events(report, &report->kernels, counts);
    if (counts) {
        for (int32_t index = 0; index < report->counted.series_count; index++)
            take_series(report, index);
        take_timestamps(report, result);
        if (result->session_id != 0)
            json_add_integer(json_get(report->document, "sessions"), NULL, result->session_id);
        report->lost_samples += result->progress.lost_samples;
        report->lost_events += result->progress.lost_events;
        report->runs++;
    }
    report->out_of_memory |= report->counted.failed;
    report->event_count = 0;
    tally_free(&report->counted);
}

void stat_report_add_failure(stat_report *report, int64_t run, bool warmup, const run_result *result)
{
    cJSON *entry = json_add_object(json_get(report->document, "failed"), NULL);
    json_add_integer(entry, "run", run);
    json_add_flag(entry, "warmup", warmup);
    json_add_integer(entry, "exit_code", result->exit_code);
    json_add_optional_text(entry, "signal", result->signal != 0 ? strsignal(result->signal) : NULL);
    json_add_number(entry, "session", result->session_id != 0 ? (double)result->session_id : NAN);
}

cJSON *stat_report_finish(stat_report *report)
{
    figures_finish(&report->series, report->runs);
    figures_finish(&report->spans, report->runs);
    figures_finish(&report->kernels, report->runs);
    free(report->events);
    json_add_integer(report->document, "runs", (int64_t)report->runs);
    json_add_integer(report->document, "lost_samples", report->lost_samples);
    json_add_integer(report->document, "lost_events", report->lost_events);
    return report->document;
}
