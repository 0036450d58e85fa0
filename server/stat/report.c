#include "stat/report.h"

#include <math.h>

#include "session/circumstances.h"
#include "support/array.h"
#include "support/clock.h"
#include "support/series_json.h"

enum { MAX_EVENT_NAMES = 10000, MAX_TIMESTAMPS = 200000 };

struct series_watch {
    hole_search search;
    bool has_hole;
    double peak;
};

void stat_report_add_message(stat_report *report, const char *message, const char *hint)
{
    problem added;
    problem_set(&added, PROBLEM_NONE, hint, "%s", message);
    for (size_t at = 0; at < report->message_count; at++)
        if (strcmp(report->messages[at].message, added.message) == 0)
            return;
    if (ARRAY_GROW(report->messages, report->message_count))
        report->messages[report->message_count++] = added;
    else
        report->out_of_memory = true;
}

void stat_report_add_failure(stat_report *report, stat_failure failure)
{
    if (ARRAY_GROW(report->failures, report->failure_count))
        report->failures[report->failure_count++] = failure;
    else
        report->out_of_memory = true;
}

static stat_figure *take_figure(stat_report *report, stat_list list, const char *name, const char *unit)
{
    stat_figure *one = run_table_find(&report->lists[list], name);
    one = one != NULL ? one : run_table_add(&report->lists[list], name, unit, sizeof *one);
    report->out_of_memory |= one == NULL;
    return one;
}

void stat_report_lead_with_basics(stat_report *report)
{
    static const char *const times[] = {"wall.time", "app.user_time", "app.system_time"};
    for (size_t at = 0; at < sizeof times / sizeof *times; at++)
        take_figure(report, STAT_SERIES, times[at], "ns");
    stat_report_add_peak_memory(report);
}

void stat_report_add_peak_memory(stat_report *report)
{
    take_figure(report, STAT_SERIES, PEAK_MEMORY, "bytes");
}

static void add_timestamp(stat_report *report, stat_timestamp stamp)
{
    stamp.run = report->runs;
    if (stamp.list != STAT_SERIES && report->timestamp_count >= MAX_TIMESTAMPS)
        stat_report_add_message(report, "Only the first 200000 timestamps are listed",
                                "store the runs with --name, and `hwscope export` gives them all");
    else if (ARRAY_GROW(report->timestamps, report->timestamp_count))
        report->timestamps[report->timestamp_count++] = stamp;
    else
        report->out_of_memory = true;
}

static void add_sizes(text *name, const char *label, const cJSON *sizes)
{
    const cJSON *size;
    cJSON_ArrayForEach (size, sizes)
        text_printf(name, "%s%.0f%s", size == sizes->child ? label : ",", json_number(size, NULL),
                    size->next == NULL ? "]" : "");
}

static int64_t detail_ns(const cJSON *detail, const char *key)
{
    return llround(fmax(json_number(detail, key), 0) * NS_PER_MS);
}

/* Kernels are told apart by their work sizes too. */
static void add_timed_event(stat_report *report, const hws_event *event, stat_list list, bool with_timestamps)
{
    cJSON *detail = *event->detail != '\0' ? cJSON_Parse(event->detail) : NULL;
    text name = {0};
    text_add(&name, event->name);
    add_sizes(&name, " GWS[", json_get(detail, "global"));
    add_sizes(&name, " LWS[", json_get(detail, "local"));
    const run_table *known = &report->lists[list];
    bool has_room = known->count < MAX_EVENT_NAMES || run_table_find(known, text_string(&name)) != NULL;
    stat_figure *one = take_figure(report, list, has_room ? text_string(&name) : "(all other names)", "ns");
    record_digest timed = digest_of(event->start_ns, event->end_ns);
    if (one != NULL)
        digest_merge(&one->present, &timed);
    if (one != NULL && with_timestamps)
        add_timestamp(report, (stat_timestamp){.list = list,
                                               .name = one->runs.name,
                                               .start_ns = event->start_ns,
                                               .end_ns = event->end_ns,
                                               .queued_ns = detail_ns(detail, "queued"),
                                               .submitted_ns = detail_ns(detail, "submitted"),
                                               .thread = event->thread,
                                               .depth = event->depth});
    text_finish(&name);
    cJSON_Delete(detail);
}

static stat_report *report_of(void *counted)
{
    return (stat_report *)((char *)counted - offsetof(stat_report, counted));
}

static void on_rows(void *counted, int32_t stream, const int64_t *rows, size_t count)
{
    stat_report *report = report_of(counted);
    report->add_rows(counted, stream, rows, count);
    while (!report->counted.failed && report->watch_count < report->counted.series_count)
        report->counted.failed = ARRAY_ADD(report->watches, report->watch_count) == NULL;
    if (report->counted.failed)
        return;
    const tally_stream *of = &report->counted.streams[stream];
    for (const int32_t *member = of->members; member < of->members + of->member_count; member++) {
        const hws_series *series = hws_series_set_get(report->counted.set, *member);
        struct series_watch *watch = &report->watches[*member];
        for (const int64_t *row = rows; row < rows + count * (HWS_ROW_HEAD + of->width);
             row += HWS_ROW_HEAD + of->width) {
            watch->has_hole |= hole_before(&watch->search, series, row) > 0;
            if ((series->traits & HWS_PEAK_MATTERS) != 0)
                watch->peak = fmax(watch->peak, hws_series_row_value(report->counted.set, *member, row));
        }
    }
    if (report->intervals.visit != NULL)
        report->out_of_memory |=
            !intervals_add_rows(&report->intervals, &report->counted, stream, rows, count);
}

static void on_event(void *counted, const hws_event *event)
{
    stat_report *report = report_of(counted);
    const instruments *chosen = report->chosen;
    if (event->kind == HWS_EVENT_NOTE)
        stat_report_add_message(report, event->name, event->detail);
    else if (event->kind == HWS_EVENT_KERNEL)
        add_timed_event(report, event, STAT_KERNELS, chosen->timestamps[FAMILY_OPENCL_TIME]);
    else if (event->kind == HWS_EVENT_SPAN && (!chosen->given || chosen->scales[FAMILY_SCHEDULER] != NULL))
        add_timed_event(report, event, STAT_SPANS, chosen->timestamps[FAMILY_SCHEDULER]);
}

hws_sink stat_report_begin_run(stat_report *report)
{
    report->first_timestamp = report->timestamp_count;
    if (report->chosen->timestamps[FAMILY_WALL_CLOCK])
        add_timestamp(report, (stat_timestamp){.list = STAT_SERIES, .name = "wall.time"});
    hws_sink sink = tally_sink(&report->counted);
    report->watch_count = 0;
    report->add_rows = sink.rows;
    sink.rows = on_rows;
    sink.event = on_event;
    return sink;
}

static bool is_spoiled(const stat_report *report, int32_t index, const hws_loss *lost)
{
    const hws_series_set *set = report->counted.set;
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(set, index, &count);
    bool holes_matter =
        lost->of[HWS_LOST_SAMPLES] > 0 || hws_series_has_total(hws_series_set_get(set, index));
    for (size_t at = 0; holes_matter && at < count; at++)
        if (leaves[at] < report->watch_count && report->watches[leaves[at]].has_hole)
            return true;
    return loss_spoils(lost, set, index);
}

static void take_series(stat_report *report, int32_t index, const hws_loss *lost)
{
    const tally *counted = &report->counted;
    const hws_series *series = hws_series_set_get(counted->set, index);
    if (!is_shown(&report->filter, series))
        return;
    stat_figure *one = take_figure(report, STAT_SERIES, series->name, series->unit);
    if (one == NULL)
        return;
    one->kind = series_kind_name(series);
    one->estimated |= (series->traits & HWS_ESTIMATED) != 0;
    run_value value = report->filter.has_cpus
                          ? value_on_cpus(&report->filter, counted->set, index, counted->sums)
                          : run_value_of(series, tally_read(counted, index), counted->sums[index]);
    if (!isnan(value.value) && is_spoiled(report, index, lost)) {
        value = RUN_NOT_MEASURED;
        stat_report_add_message(
            report, "A run has no value for a series of which it lost or could not measure a part", NULL);
    }
    report->out_of_memory |= !run_series_set(&one->runs, report->runs, value);
}

static void take_peak_memory(stat_report *report, const hws_loss *lost)
{
    int32_t index =
        report->counted.set != NULL ? hws_series_set_find(report->counted.set, "app.rss") : HWS_NONE;
    stat_figure *one = run_table_find(&report->lists[STAT_SERIES], PEAK_MEMORY);
    if (one == NULL || index == HWS_NONE)
        return;
    bool is_known =
        index < report->watch_count && report->watches[index].peak > 0 && !is_spoiled(report, index, lost);
    one->kind = kind_name(HWS_GAUGE);
    report->out_of_memory |= !run_series_set(
        &one->runs, report->runs,
        is_known ? run_value_exactly(llround(report->watches[index].peak)) : RUN_NOT_MEASURED);
}

/* In the runs before its first, an event did not happen: that is 0, and not unmeasured. A sum from which some
 * were lost would make the run look quicker, so it is not measured. */
static void take_events(stat_report *report, stat_list list, bool counts, bool lost_some)
{
    for (size_t at = 0; at < report->lists[list].count; at++) {
        stat_figure *one = report->lists[list].rows[at];
        bool is_known = one->runs.runs > 0 || one->present.count > 0;
        for (size_t run = one->runs.runs; counts && is_known && run <= report->runs; run++) {
            bool now = run == report->runs;
            run_value total = run_value_exactly(now ? one->present.total_ns : 0);
            report->out_of_memory |=
                !run_series_set(&one->counts, run, run_value_exactly(now ? one->present.count : 0)) ||
                !run_series_set(&one->runs, run, now && lost_some ? RUN_NOT_MEASURED : total);
        }
        if (counts && is_known && lost_some)
            stat_report_add_message(report, "A run that lost spans or kernels has no sum of their times",
                                    "have the program report fewer each second");
        one->present = (record_digest){0};
    }
}

static void take_timestamps(stat_report *report, const hws_progress *progress)
{
    for (size_t at = report->first_timestamp; at < report->timestamp_count; at++) {
        stat_timestamp *stamp = &report->timestamps[at];
        if (stamp->list == STAT_SERIES) {
            stamp->start_ns = progress->command_began_ns;
            stamp->end_ns = progress->command_ended_ns;
            stamp->to_unix_ns = progress->start_ns + clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_BOOTTIME);
        }
        stamp->start_ns -= progress->start_ns;
        if (stamp->end_ns != HWS_NOT_MEASURED)
            stamp->end_ns -= progress->start_ns;
    }
}

static void take_run(stat_report *report, const run_result *result)
{
    for (int32_t index = 0; index < report->counted.series_count; index++)
        take_series(report, index, &result->progress.lost);
    take_peak_memory(report, &result->progress.lost);
    report->measured_ns += result->progress.stop_ns - result->progress.start_ns;
    take_timestamps(report, &result->progress);
    if (result->session_id != 0 && ARRAY_GROW(report->sessions, report->session_count))
        report->sessions[report->session_count++] = result->session_id;
    else
        report->out_of_memory |= result->session_id != 0;
    loss_add(&report->lost, &result->progress.lost);
    report->runs++;
}

void stat_report_end_run(stat_report *report, const run_result *result, bool counts)
{
    const hws_loss *lost = &result->progress.lost;
    if (report->intervals.visit != NULL)
        intervals_finish(&report->intervals, &report->counted);
    report->has_wall_time_alone = report->counted.series_count == 1 &&
                                  hws_series_set_find(report->counted.set, "wall.time") == 0 &&
                                  report->lists[STAT_SPANS].count + report->lists[STAT_KERNELS].count == 0 &&
                                  !report->filter.hides_wall_time;
    take_events(report, STAT_SPANS, counts, loss_touches(lost, HWS_LOST_SPANS));
    take_events(report, STAT_KERNELS, counts, loss_touches(lost, HWS_LOST_KERNELS));
    if (counts)
        take_run(report, result);
    else
        report->timestamp_count = report->first_timestamp;
    report->out_of_memory |= report->counted.failed;
    tally_free(&report->counted);
}

void stat_report_add_timed_run(stat_report *report, const run_result *result)
{
    const hws_progress *times = &result->progress;
    stat_figure *one = take_figure(report, STAT_SERIES, "wall.time", "ns");
    run_value value = RUN_NOT_MEASURED;
    if (times->command_ended_ns != HWS_NOT_MEASURED)
        value = run_value_exactly(times->command_ended_ns - times->command_began_ns);
    else
        stat_report_add_message(report, "hwscope was stopped during a run, whose time is not known", NULL);
    if (one != NULL) {
        one->kind = kind_name(HWS_COUNT);
        report->out_of_memory |= !run_series_set(&one->runs, report->runs, value);
    }
    report->measured_ns += value.integer;
    report->runs++;
}

static void free_counts(void *one)
{
    free(((stat_figure *)one)->counts.values);
}

void stat_report_free(stat_report *report)
{
    for (stat_list list = 0; list < STAT_LISTS; list++)
        run_table_free(&report->lists[list], free_counts);
    free(report->watches);
    free(report->timestamps);
    free(report->sessions);
    free(report->failures);
    free(report->messages);
}
