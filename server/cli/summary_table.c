#include "cli/summary_table.h"

#include <math.h>
#include <string.h>

#include "cli/findings.h"
#include "cli/table.h"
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

void print_messages(const cJSON *messages, FILE *file)
{
    const cJSON *message;
    cJSON_ArrayForEach (message, messages) {
        print_line(file, "Note: %s", json_text(message, "message", ""));
        if (json_text(message, "hint", NULL) != NULL)
            print_line(file, "      %s", json_text(message, "hint", ""));
    }
}

static void print_heading(const cJSON *session)
{
    char duration[32];
    print_line(stdout, "Session %lld, \"%s\"%s", (long long)json_integer(session, "id", 0),
               json_text(session, "name", ""), json_flag(session, "simulated") ? " (SIMULATED)" : "");
    print_line(stdout, "%s, %s from %s, %lld samples, %lld lost", json_text(session, "state", ""),
               duration_text(json_number(session, "duration_ms"), duration),
               json_text(session, "started_at", ""), (long long)json_integer(session, "samples", 0),
               (long long)json_integer(session, "lost_samples", 0));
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

static void print_series(const cJSON *all, bool with_inputs)
{
    int inputs = 0;
    table rows = {"lrrrrrl"};
    table_heading(&rows, "series|total|mean|min|p95|max|");
    const cJSON *series;
    cJSON_ArrayForEach (series, all) {
        if (!with_inputs && strcmp(json_text(series, "role", ""), "input") == 0) {
            inputs++;
            continue;
        }
        bool is_count = strcmp(json_text(series, "kind", ""), "count") == 0;
        char unit[64];
        snprintf(unit, sizeof unit, "%s%s", json_text(series, "unit", ""), is_count ? "/s" : "");
        add_name(&rows, series);
        if (is_count)
            add_total(&rows, series, json_text(series, "unit", ""));
        else
            table_cell(&rows, "%s", "");
        for (const char *const *key = (const char *[]){"mean", "min", "p95", "max", NULL}; *key != NULL;
             key++)
            table_cell(&rows, "%s", quantity(json_number(series, *key), unit).text);
        double coverage = json_number(series, "coverage");
        if (json_text(series, "reason", NULL) != NULL || !(coverage < 0.9995))
            table_cell(&rows, "%s", json_text(series, "reason", ""));
        else
            table_cell(&rows, "scaled: counted %.1f%% of the time", 100 * coverage);
    }
    putchar('\n');
    table_print(&rows, stdout);
    if (inputs > 1)
        printf("%d more series were stored as inputs: see --json, or name them with `show -e`.\n", inputs);
}

static void print_frames(const cJSON *frames)
{
    if (!(json_number(frames, "count") > 0))
        return;
    table rows = {"rrrrrrrr"};
    table_heading(&rows, "frames|FPS|1% low|p50 ms|p99 ms|jank|big jank|stutter %");
    table_cell(&rows, "%lld", (long long)json_integer(frames, "count", 0));
    for (const char *const *key =
             (const char *[]){"fps", "one_percent_low", "p50", "p99", "jank", "big_jank", NULL};
         *key != NULL; key++)
        table_quantity(&rows, json_number(frames, *key));
    table_quantity(&rows, 100 * json_number(frames, "stutter"));
    putchar('\n');
    table_print(&rows, stdout);
}

static void print_spans(const cJSON *spans)
{
    if (cJSON_GetArraySize(spans) == 0)
        return;
    table rows = {"llrrrrl"};
    table_heading(&rows, "span||count|total ms|mean ms|max ms|");
    const cJSON *span;
    cJSON_ArrayForEach (span, spans) {
        table_cell(&rows, "%s", json_text(span, "name", ""));
        table_cell(&rows, "%s", strcmp(json_text(span, "kind", ""), "kernel") == 0 ? "kernel" : "");
        table_cell(&rows, "%lld", (long long)json_integer(span, "count", 0));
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
    print_heading(session);
    print_series(json_get(summary, "series"), with_inputs);
    print_frames(json_get(summary, "frames"));
    print_spans(json_get(summary, "spans"));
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
    if (call->answered && !call->json) {
        session_query whole = {.id = query->id, .from_ms = query->from_ms, .to_ms = query->to_ms};
        cJSON *diagnosis = diagnose_session(call->sessions, &whole, NULL, why);
        print_findings(diagnosis);
        cJSON_Delete(diagnosis);
    }
    return 0;
}
