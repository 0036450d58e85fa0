#include "cli/summary_table.h"

#include <math.h>
#include <string.h>

#include "cli/findings.h"
#include "cli/schedule_table.h"
#include "cli/table.h"
#include "session/loss.h"
#include "support/array.h"
#include "support/quantity.h"

const char *duration_text(double ms, char buffer[32])
{
    long long seconds = isfinite(ms) ? llround(ms / 1000) : 0;
    if (ms < 999.5)
        snprintf(buffer, 32, "%.3g ms", ms);
    else if (seconds < 100)
        snprintf(buffer, 32, "%.3g s", ms / 1000);
    else
        snprintf(buffer, 32, "%lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
    return buffer;
}

void print_message(const char *message, const char *hint, FILE *file)
{
    print_line(file, "Note: %s", message);
    if (hint != NULL && *hint != '\0')
        print_line(file, "      %s", hint);
}

void print_messages(const cJSON *messages, FILE *file)
{
    const cJSON *message;
    cJSON_ArrayForEach (message, messages)
        print_message(json_text(message, "message", ""), json_text(message, "hint", NULL), file);
}

static void print_heading(const cJSON *summary)
{
    const cJSON *session = json_get(summary, "session");
    char duration[32];
    hws_loss loss = json_loss(session);
    print_line(stdout, "Session %lld, \"%s\"%s", (long long)json_integer(session, "id", 0),
               json_text(session, "name", ""), json_flag(session, "simulated") ? " (SIMULATED)" : "");
    print_line(stdout, "%s, %s from %s, %lld samples, %s", json_text(session, "state", ""),
               duration_text(json_number(session, "duration_ms"), duration),
               json_text(session, "started_at", ""), (long long)json_integer(session, "samples", 0),
               loss_words(&loss).text);
    print_line(stdout, "%s from %.3f s to %.3f s", json_flag(summary, "selection") ? "Only" : "All of it,",
               json_number(summary, "from") / 1000, json_number(summary, "to") / 1000);
}

static void add_name(table *rows, const cJSON *series)
{
    const char *name = json_text(series, "name", "");
    const char *label = strchr(name, '@') != NULL ? json_text(series, "label", "") : "";
    table_cell(rows, *label != '\0' ? "%s (%s)" : "%s", name, label);
}

static void add_total(table *rows, const cJSON *series, const char *unit)
{
    double total = json_number(series, "total");
    if (*unit == '\0' && total == floor(total) && fabs(total) < 0x1p63)
        table_cell(rows, "%lld", (long long)json_integer(series, "total", 0));
    else
        table_cell(rows, "%s", quantity(total, unit).text);
}

static void add_remark(table *rows, const cJSON *series)
{
    const char *unit = json_text(series, "unit", "");
    double coverage = json_number(series, "coverage");
    double low = json_number(series, "total_low");
    double high = json_number(series, "total_high");
    text remark = {0};
    if (json_text(series, "reason", NULL) != NULL && !json_flag(series, "remainder"))
        text_printf(&remark, "; %s", json_text(series, "reason", ""));
    else if (coverage < 0.9995)
        text_printf(&remark, "; scaled: counted %.1f%% of the time", 100 * coverage);
    if (json_flag(series, "estimated"))
        text_add(&remark, "; estimated");
    if (high - low > fabs(json_number(series, "total")) / 100)
        text_printf(&remark, "; cut samples: the total is %s to %s", quantity(low, unit).text,
                    quantity(high, unit).text);
    table_cell(rows, "%s", text_string(&remark) + (remark.length > 0 && !remark.failed ? strlen("; ") : 0));
    text_finish(&remark);
}

static void add_series(table *rows, const cJSON *series)
{
    char unit[64];
    snprintf(unit, sizeof unit, "%s%s", json_text(series, "unit", ""),
             json_flag(series, "per_second") ? "/s" : "");
    add_name(rows, series);
    if (strcmp(json_text(series, "kind", ""), "count") == 0)
        add_total(rows, series, json_text(series, "unit", ""));
    else
        table_cell(rows, "%s", "");
    for (const char *const *key = (const char *[]){"mean", "min", "p95", "max", NULL}; *key != NULL; key++)
        table_cell(rows, "%s", quantity(json_number(series, *key), unit).text);
    add_remark(rows, series);
}

/* By counter, the busiest first, and what they leave last. */
static int compare_threads(const void *left, const void *right)
{
    const cJSON *a = *(const cJSON *const *)left;
    const cJSON *b = *(const cJSON *const *)right;
    int order = strcmp(json_text(a, "counter", ""), json_text(b, "counter", ""));
    order = order != 0 ? order : json_flag(a, "remainder") - json_flag(b, "remainder");
    double a_mean = fmax(json_number(a, "mean"), 0);
    double b_mean = fmax(json_number(b, "mean"), 0);
    return order != 0 ? order : (a_mean < b_mean) - (a_mean > b_mean);
}

static void print_series(const cJSON *all, bool with_inputs)
{
    int inputs = 0;
    const cJSON **threads = NULL;
    size_t thread_count = 0;
    table rows = {"lrrrrrl"};
    table_heading(&rows, "series|total|mean|min|p95|max|");
    const cJSON *series;
    cJSON_ArrayForEach (series, all)
        if (!with_inputs && strcmp(json_text(series, "role", ""), "input") == 0)
            inputs++;
        else if (strcmp(json_text(series, "part_family", ""), "tid") == 0 &&
                 array_grow(&threads, thread_count, sizeof(cJSON *)))
            threads[thread_count++] = series;
        else
            add_series(&rows, series);
    if (thread_count > 0)
        qsort(threads, thread_count, sizeof(cJSON *), compare_threads);
    for (size_t at = 0; at < thread_count; at++)
        add_series(&rows, threads[at]);
    free(threads);
    putchar('\n');
    table_print(&rows, stdout);
    if (inputs > 1)
        printf("%d more series were stored as inputs: see --json, or name them with `show -e`.\n", inputs);
}

static void print_frames(const cJSON *frames)
{
    if (!(json_number(frames, "count") > 0 || json_number(frames, "max") > 0 ||
          json_number(frames, "pauses") > 0))
        return;
    table rows = {"rrrrrrrrr"};
    table_heading(&rows, "frames|FPS|1% low|p50 ms|p99 ms|longest ms|jank|big jank|stutter %");
    table_cell(&rows, "%lld", (long long)json_integer(frames, "count", 0));
    for (const char *const *key =
             (const char *[]){"fps", "one_percent_low", "p50", "p99", "max", "jank", "big_jank", NULL};
         *key != NULL; key++)
        table_quantity(&rows, json_number(frames, *key));
    table_quantity(&rows, 100 * json_number(frames, "stutter"));
    putchar('\n');
    table_print(&rows, stdout);
    long long pauses = json_integer(frames, "pauses", 0);
    const cJSON *longest = json_get(frames, "longest_pause");
    if (pauses > 0)
        printf("%lld still screen%s, the longest %.3f s at %.3f s\n", pauses, pauses == 1 ? "" : "s",
               json_number(longest, "ms") / 1000, json_number(longest, "start") / 1000);
}

static void print_spans(const cJSON *spans)
{
    if (cJSON_GetArraySize(spans) == 0)
        return;
    table rows = {"llrrrrrl"};
    table_heading(&rows, "span||count|cut|total ms|mean ms|max ms|");
    const cJSON *span;
    cJSON_ArrayForEach (span, spans) {
        table_cell(&rows, "%s", json_text(span, "name", ""));
        table_cell(&rows, "%s", strcmp(json_text(span, "kind", ""), "kernel") == 0 ? "kernel" : "");
        table_cell(&rows, "%lld", (long long)json_integer(span, "count", 0));
        table_cell(&rows, "%lld", (long long)json_integer(span, "cut", 0));
        for (const char *const *key = (const char *[]){"total_ms", "mean_ms", "max_ms", NULL}; *key != NULL;
             key++)
            table_quantity(&rows, json_number(span, *key));
        table_cell(&rows, "%s", json_text(span, "reason", ""));
    }
    putchar('\n');
    table_print(&rows, stdout);
}

static void print_markers(const cJSON *markers)
{
    if (cJSON_GetArraySize(markers) == 0)
        return;
    table rows = {"rl"};
    table_heading(&rows, "at|marker");
    const cJSON *marker;
    cJSON_ArrayForEach (marker, markers) {
        table_cell(&rows, "%.3f s", json_number(marker, "t") / 1000);
        table_cell(&rows, "%s", json_text(marker, "text", ""));
    }
    putchar('\n');
    table_print(&rows, stdout);
}

static void print_summary(const cJSON *summary, bool with_inputs)
{
    const cJSON *session = json_get(summary, "session");
    print_heading(summary);
    print_series(json_get(summary, "series"), with_inputs);
    print_frames(json_get(summary, "frames"));
    print_spans(json_get(summary, "spans"));
    print_schedule(summary);
    print_markers(json_get(session, "markers"));
    if (cJSON_GetArraySize(json_get(session, "messages")) +
            cJSON_GetArraySize(json_get(summary, "messages")) >
        0)
        putchar('\n');
    print_messages(json_get(session, "messages"), stdout);
    print_messages(json_get(summary, "messages"), stdout);
}

/* The inputs of formulas would bury the answers. */
static void print_chosen(const cJSON *summary)
{
    print_summary(summary, false);
}

static void print_named(const cJSON *summary)
{
    print_summary(summary, true);
}

int cli_answer_summary(invocation *call, const session_query *query, problem *why)
{
    cli_answer(call, sessions_summary(call->sessions, query, why),
               query->series != NULL ? print_named : print_chosen);
    if (call->answered && !call->json)
        print_findings_of(call->sessions, query, why);
    return 0;
}
