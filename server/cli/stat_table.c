/* What `hwscope stat` prints for a person. */
#include <math.h>
#include <string.h>

#include "cli/summary_table.h"
#include "cli/table.h"
#include "stat/report.h"

enum { MOST_RUN_COLUMNS = 10 };

static const instrument_scale *time_scale_for(double ns)
{
    static const instrument_scale scales[] = {{"", 1e3, "us"}, {"", 1e6, "ms"}, {"", 1e9, "s"}};
    return &scales[(fabs(ns) >= 1e6) + (fabs(ns) >= 1e9)];
}

static void value_cell(table *out, double value, const instrument_scale *scale)
{
    if (scale == NULL || isnan(value))
        table_quantity(out, value);
    else
        table_cell(out, "%.*f", scale->divisor == 1 && value == floor(value) ? 0 : 3, value / scale->divisor);
}

static const instrument_scale *name_cells(table *out, const cJSON *entry, const instrument_scale *scale)
{
    const char *unit = json_text(entry, "unit", "");
    bool is_time = strcmp(unit, "ns") == 0;
    if (is_time && (scale == NULL || strchr(scale->label, 's') == NULL))
        scale = time_scale_for(json_number(entry, "mean"));
    if (strcmp(unit, "%") == 0)
        scale = NULL;
    table_cell(out, "%s", json_text(entry, "name", ""));
    table_cell(out, "%s%s", scale != NULL ? scale->label : "", is_time ? "" : unit);
    return scale;
}

static void remarks_cell(table *out, const cJSON *entry)
{
    text remarks = {0};
    const cJSON *item;
    const cJSON *counts = json_get(entry, "counts");
    double calls = 0;
    cJSON_ArrayForEach (item, counts)
        calls += json_number(item, NULL) / cJSON_GetArraySize(counts);
    if (counts != NULL)
        text_printf(&remarks, "%.9g a run", calls);
    if (json_number(entry, "coverage") < 0.9995)
        text_printf(&remarks, "scaled from %.0f%%", 100 * json_number(entry, "coverage"));
    const cJSON *outliers = json_get(entry, "outliers");
    if (remarks.length > 0 && cJSON_GetArraySize(outliers) > 0)
        text_add(&remarks, "; ");
    cJSON_ArrayForEach (item, outliers)
        text_printf(&remarks, "%s#%.0f", item == outliers->child ? "outlier: " : " ",
                    json_number(item, NULL) + 1);
    table_cell(out, "%s", text_string(&remarks));
    text_finish(&remarks);
}

static const instrument_scale *scale_of(const cJSON *entry, const instruments *chosen,
                                        instrument_family family)
{
    return family != FAMILY_COUNT
               ? chosen->scales[family]
               : instruments_scale_of(chosen, json_text(entry, "name", ""), json_text(entry, "unit", ""));
}

/* `family` is FAMILY_COUNT for series, whose names tell theirs. */
static void print_statistics(const char *title, const cJSON *list, int64_t runs, const instruments *chosen,
                             instrument_family family)
{
    table out = {runs > 1 ? "llrrrrrl" : "llrl"};
    char titles[80];
    snprintf(titles, sizeof titles, "%s|Unit|%s", title, runs > 1 ? "Mean|Stddev|Min|Median|Max" : "Value");
    table_heading(&out, titles);
    const cJSON *entry;
    cJSON_ArrayForEach (entry, list) {
        const instrument_scale *scale = name_cells(&out, entry, scale_of(entry, chosen, family));
        double mean = json_number(entry, "mean");
        value_cell(&out, mean, scale);
        if (runs > 1) {
            double spread = json_number(entry, "stddev");
            double percent = spread == 0 ? 0 : 100 * spread / fabs(mean);
            table_cell(&out, isfinite(percent) ? "%.1f%%" : "-", percent);
            value_cell(&out, json_number(entry, "min"), scale);
            value_cell(&out, json_number(entry, "median"), scale);
            value_cell(&out, json_number(entry, "max"), scale);
        }
        remarks_cell(&out, entry);
    }
    putchar('\n');
    table_print(&out, stdout);
}

/* The runs from `first` on, as many as fit. */
static void print_values(const cJSON *list, int first, int count, const instruments *chosen,
                         instrument_family family)
{
    char alignment[2 + MOST_RUN_COLUMNS + 1] = "ll";
    memset(alignment + 2, 'r', (size_t)count);
    table out = {alignment};
    table_cell(&out, "Each run");
    table_cell(&out, "Unit");
    for (int run = first; run < first + count; run++)
        table_cell(&out, "#%d", run + 1);
    const cJSON *entry;
    cJSON_ArrayForEach (entry, list) {
        const instrument_scale *scale = name_cells(&out, entry, scale_of(entry, chosen, family));
        const cJSON *value = cJSON_GetArrayItem(json_get(entry, "values"), first);
        for (int column = 0; value != NULL && column < count; column++, value = value->next)
            value_cell(&out, json_number(value, NULL), scale);
    }
    putchar('\n');
    table_print(&out, stdout);
}

static void print_timestamps(const cJSON *list, const instruments *chosen)
{
    table out = {"llllrrrr"};
    table_heading(&out, "Run|Kind|Name|Unit|Queued|Submitted|Start|End");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, list) {
        const char *kind = json_text(entry, "kind", "");
        bool is_run = strcmp(kind, "run") == 0;
        const instrument_scale *scale = chosen->scales[is_run                      ? FAMILY_WALL_CLOCK
                                                       : strcmp(kind, "span") == 0 ? FAMILY_SCHEDULER
                                                                                   : FAMILY_OPENCL_TIME];
        table_cell(&out, "#%.0f", json_number(entry, "index") + 1);
        table_cell(&out, "%s", kind);
        table_cell(&out, "%s", is_run ? "since 1970" : json_text(entry, "name", ""));
        table_cell(&out, "%s", scale->label);
        const instrument_scale from_us = {.divisor = scale->divisor / 1e3};
        static const char *const keys[] = {"queued", "submitted", "start", "end"};
        for (size_t at = 0; at < (is_run ? 2 : 4); at++)
            value_cell(&out, round(json_number(entry, keys[at]) * 1e6), scale);
        if (is_run) {
            value_cell(&out, json_number(entry, "start_unix_us"), &from_us);
            value_cell(&out, json_number(entry, "end_unix_us"), &from_us);
        }
    }
    putchar('\n');
    table_print(&out, stdout);
}

static void print_heading(const cJSON *document, int64_t runs)
{
    text line = {0};
    text_printf(&line, "%lld run%s of", (long long)runs, runs == 1 ? "" : "s");
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(document, "command"))
        text_printf(&line, " %s", json_text(item, NULL, ""));
    if (json_flag(document, "simulated"))
        text_add(&line, " (simulated GPU)");
    const cJSON *sessions = json_get(document, "sessions");
    cJSON_ArrayForEach (item, sessions)
        text_printf(&line, "%s%.0f", item == sessions->child ? ", stored as " : ",", json_number(item, NULL));
    print_line(stdout, "%s", text_string(&line));
    text_finish(&line);
}

void stat_print(const cJSON *document, const instruments *chosen)
{
    static const struct {
        const char *key;
        const char *title;
        instrument_family family;
    } lists[] = {{"series", "Series", FAMILY_COUNT},
                 {"spans", "Spans, summed", FAMILY_SCHEDULER},
                 {"kernels", "Kernels, summed", FAMILY_OPENCL_TIME}};
    int runs = (int)json_integer(document, "runs", 0);
    print_heading(document, runs);
    for (size_t at = 0; at < sizeof lists / sizeof lists[0]; at++) {
        const cJSON *list = json_get(document, lists[at].key);
        if (cJSON_GetArraySize(list) == 0)
            continue;
        for (int first = 0; runs > 1 && first < runs; first += MOST_RUN_COLUMNS)
            print_values(list, first, runs - first < MOST_RUN_COLUMNS ? runs - first : MOST_RUN_COLUMNS,
                         chosen, lists[at].family);
        print_statistics(lists[at].title, list, runs, chosen, lists[at].family);
    }
    if (cJSON_GetArraySize(json_get(document, "timestamps")) > 0)
        print_timestamps(json_get(document, "timestamps"), chosen);
    if (cJSON_GetArraySize(json_get(document, "messages")) > 0)
        putchar('\n');
    print_messages(json_get(document, "messages"), stdout);
}
