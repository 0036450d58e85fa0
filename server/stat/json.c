#include "stat/json.h"

#include <math.h>
#include <string.h>

#include "session/loss.h"
#include "stat/run_statistics.h"

static void add_value(cJSON *parent, const char *key, run_value one)
{
    if (one.exact)
        json_add_integer(parent, key, one.integer);
    else
        json_add_number(parent, key, one.value);
}

static void add_values(cJSON *list, const run_series *series, size_t runs)
{
    for (size_t run = 0; run < runs; run++)
        add_value(list, NULL, run_series_get(series, run));
}

static void add_figure(cJSON *list, const stat_figure *one, size_t runs)
{
    run_statistics figures = run_statistics_of(&one->runs);
    cJSON *entry = json_add_object(list, NULL);
    json_add_text(entry, "name", one->runs.name);
    json_add_text(entry, "unit", one->runs.unit);
    add_values(json_add_array(entry, "values"), &one->runs, runs);
    if (one->kind != NULL) {
        json_add_text(entry, "kind", one->kind);
        json_add_flag(entry, "estimated", one->estimated);
        json_add_number(entry, "coverage", figures.coverage);
    } else {
        add_values(json_add_array(entry, "counts"), &one->counts, runs);
    }
    json_add_number(entry, "mean", figures.mean);
    json_add_number(entry, "stddev", figures.stddev);
    add_value(entry, "min", figures.min);
    add_value(entry, "median", figures.median);
    add_value(entry, "max", figures.max);
    cJSON *outliers = json_add_array(entry, "outliers");
    for (size_t run = 0; run < one->runs.runs; run++)
        if (run_is_outlier(&figures, one->runs.values[run]))
            json_add_integer(outliers, NULL, (int64_t)run);
}

static void add_timestamp(cJSON *list, const stat_timestamp *stamp)
{
    cJSON *entry = json_add_object(list, NULL);
    json_add_integer(entry, "index", (int64_t)stamp->run);
    json_add_text(entry, "kind", stat_timestamp_kind(stamp));
    json_add_text(entry, "name", stamp->name);
    json_add_milliseconds(entry, "start", stamp->start_ns);
    bool has_end = stamp->end_ns != HWS_NOT_MEASURED;
    if (has_end)
        json_add_milliseconds(entry, "end", stamp->end_ns);
    else
        json_add_text(entry, "end", NULL);
    if (stamp->list == STAT_SERIES) {
        json_add_integer(entry, "start_unix_us", (stamp->start_ns + stamp->to_unix_ns) / 1000);
        add_value(entry, "end_unix_us",
                  has_end ? run_value_exactly((stamp->end_ns + stamp->to_unix_ns) / 1000) : RUN_NOT_MEASURED);
        return;
    }
    json_add_integer(entry, "thread", stamp->thread);
    if (stamp->list == STAT_KERNELS) {
        json_add_milliseconds(entry, "queued", stamp->queued_ns);
        json_add_milliseconds(entry, "submitted", stamp->submitted_ns);
    } else {
        json_add_integer(entry, "depth", stamp->depth);
    }
}

static void add_failure(cJSON *list, const stat_failure *failure)
{
    cJSON *entry = json_add_object(list, NULL);
    json_add_integer(entry, "run", failure->run);
    json_add_flag(entry, "warmup", failure->warmup);
    json_add_integer(entry, "exit_code", failure->exit_code);
    json_add_text(entry, "signal", failure->signal != 0 ? strsignal(failure->signal) : NULL);
    json_add_number(entry, "session", failure->session_id != 0 ? (double)failure->session_id : NAN);
}

cJSON *stat_report_json(const stat_report *report)
{
    static const char *const keys[STAT_LISTS] = {"series", "spans", "kernels"};
    cJSON *document = cJSON_CreateObject();
    cJSON *list = json_add_array(document, "command");
    for (char **word = report->command; word != NULL && *word != NULL; word++)
        json_add_text(list, NULL, *word);
    json_add_flag(document, "simulated", report->simulated);
    json_add_integer(document, "runs", (int64_t)report->runs);
    for (stat_list which = 0; which < STAT_LISTS; which++) {
        list = json_add_array(document, keys[which]);
        for (size_t at = 0; at < report->lists[which].count; at++) {
            const stat_figure *one = report->lists[which].rows[at];
            if (one->runs.runs > 0)
                add_figure(list, one, report->runs);
        }
    }
    list = json_add_array(document, "timestamps");
    for (size_t at = 0; at < report->timestamp_count; at++)
        add_timestamp(list, &report->timestamps[at]);
    list = json_add_array(document, "sessions");
    for (size_t at = 0; at < report->session_count; at++)
        json_add_integer(list, NULL, report->sessions[at]);
    list = json_add_array(document, "failed");
    for (size_t at = 0; at < report->failure_count; at++)
        add_failure(list, &report->failures[at]);
    list = json_add_array(document, "messages");
    for (size_t at = 0; at < report->message_count; at++) {
        cJSON *entry = json_add_object(list, NULL);
        json_add_text(entry, "message", report->messages[at].message);
        json_add_optional_text(entry, "hint", report->messages[at].hint);
    }
    json_add_loss(document, &report->lost);
    return document;
}
