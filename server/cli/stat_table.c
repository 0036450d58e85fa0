#include "cli/stat_table.h"

#include <math.h>
#include <string.h>

#include "cli/summary_table.h"
#include "cli/table.h"
#include "session/loss.h"
#include "stat/run_statistics.h"

enum { MOST_RUN_COLUMNS = 10, MOST_OUTLIERS_NAMED = 5 };

static const struct {
    const char *title;
    instrument_family family;
} lists[STAT_LISTS] = {{"Series", FAMILY_WALL_CLOCK},
                       {"Spans, summed", FAMILY_SCHEDULER},
                       {"Kernels, summed", FAMILY_OPENCL_TIME}};

static void value_cell(table *out, double value, const instrument_scale *scale)
{
    if (scale == NULL || isnan(value))
        table_quantity(out, value);
    else
        table_cell(out, "%.*f", scale->divisor == 1 && value == floor(value) ? 0 : 3, value / scale->divisor);
}

/* Gives the scale of the row's values, or NULL for a prefix on each. */
static const instrument_scale *name_cells(table *out, const stat_report *report, stat_list list,
                                          const run_series *series, double mean)
{
    const instrument_scale *scale = list == STAT_SERIES
                                        ? instruments_scale_of(report->chosen, series->name, series->unit)
                                        : report->chosen->scales[lists[list].family];
    bool is_time = strcmp(series->unit, "ns") == 0;
    if (is_time && (scale == NULL || strchr(scale->label, 's') == NULL))
        scale = instruments_time_scale(mean);
    if (strcmp(series->unit, "%") == 0)
        scale = NULL;
    table_cell(out, "%s", series->name);
    table_cell(out, "%s%s", scale != NULL ? scale->label : "", is_time ? "" : series->unit);
    return scale;
}

static const char *after(const text *remarks)
{
    return remarks->length > 0 ? "; " : "";
}

static void remarks_cell(table *out, const stat_figure *one, const run_statistics *figures)
{
    text remarks = {0};
    if (one->counts.runs > 0)
        text_printf(&remarks, "%.9g a run", run_statistics_of(&one->counts).mean);
    if (one->estimated)
        text_add(&remarks, "estimated");
    if (figures->coverage < 0.9995)
        text_printf(&remarks, "%sscaled from %.0f%%", after(&remarks), 100 * figures->coverage);
    size_t found = 0;
    for (size_t run = 0; run < one->runs.runs; run++) {
        if (!run_is_outlier(figures, one->runs.values[run]))
            continue;
        if (found++ == 0)
            text_printf(&remarks, "%soutlier:", after(&remarks));
        if (found <= MOST_OUTLIERS_NAMED)
            text_printf(&remarks, " #%zu", run + 1);
    }
    if (found > MOST_OUTLIERS_NAMED)
        text_printf(&remarks, " and %zu more", found - MOST_OUTLIERS_NAMED);
    table_cell(out, "%s", text_string(&remarks));
    text_finish(&remarks);
}

static void print_statistics(const stat_report *report, stat_list list, FILE *file)
{
    bool several = report->runs > 1;
    table out = {several ? "llrrrrrl" : "llrl"};
    char titles[80];
    snprintf(titles, sizeof titles, "%s|Unit|%s", lists[list].title,
             several ? "Mean|Stddev|Min|Median|Max" : "Value");
    table_heading(&out, titles);
    for (size_t at = 0; at < report->lists[list].count; at++) {
        const stat_figure *one = report->lists[list].rows[at];
        if (one->runs.runs == 0)
            continue;
        run_statistics figures = run_statistics_of(&one->runs);
        const instrument_scale *scale = name_cells(&out, report, list, &one->runs, figures.mean);
        value_cell(&out, figures.mean, scale);
        if (several) {
            double percent = figures.stddev == 0 ? 0 : 100 * figures.stddev / fabs(figures.mean);
            table_cell(&out, isfinite(percent) ? "%.1f%%" : "-", percent);
            value_cell(&out, figures.min.value, scale);
            value_cell(&out, figures.median.value, scale);
            value_cell(&out, figures.max.value, scale);
        }
        remarks_cell(&out, one, &figures);
    }
    fputc('\n', file);
    table_print(&out, file);
}

/* The runs from `first` on, as many as fit. */
static void print_values(const stat_report *report, stat_list list, size_t first, FILE *file)
{
    size_t end = first + MOST_RUN_COLUMNS < report->runs ? first + MOST_RUN_COLUMNS : report->runs;
    char alignment[2 + MOST_RUN_COLUMNS + 1] = "ll";
    memset(alignment + 2, 'r', end - first);
    table out = {alignment};
    table_cell(&out, "Each run");
    table_cell(&out, "Unit");
    for (size_t run = first; run < end; run++)
        table_cell(&out, "#%zu", run + 1);
    for (size_t at = 0; at < report->lists[list].count; at++) {
        const run_series *series = report->lists[list].rows[at];
        if (series->runs == 0)
            continue;
        const instrument_scale *scale =
            name_cells(&out, report, list, series, run_statistics_of(series).mean);
        for (size_t run = first; run < end; run++)
            value_cell(&out, run_series_get(series, run).value, scale);
    }
    fputc('\n', file);
    table_print(&out, file);
}

static void print_timestamps(const stat_report *report, FILE *file)
{
    table out = {"llllrrrr"};
    table_heading(&out, "Run|Kind|Name|Unit|Queued|Submitted|Start|End");
    for (size_t at = 0; at < report->timestamp_count; at++) {
        const stat_timestamp *stamp = &report->timestamps[at];
        const instrument_scale *scale = report->chosen->scales[lists[stamp->list].family];
        table_cell(&out, "#%zu", stamp->run + 1);
        table_cell(&out, "%s", stat_timestamp_kind(stamp));
        table_cell(&out, "%s", stamp->list == STAT_SERIES ? "since 1970" : stamp->name);
        table_cell(&out, "%s", scale->label);
        value_cell(&out, stamp->list == STAT_KERNELS ? (double)stamp->queued_ns : NAN, scale);
        value_cell(&out, stamp->list == STAT_KERNELS ? (double)stamp->submitted_ns : NAN, scale);
        value_cell(&out, (double)(stamp->start_ns + stamp->to_unix_ns), scale);
        value_cell(&out,
                   stamp->end_ns != HWS_NOT_MEASURED ? (double)(stamp->end_ns + stamp->to_unix_ns) : NAN,
                   scale);
    }
    fputc('\n', file);
    table_print(&out, file);
}

static void print_heading(const stat_report *report, FILE *file)
{
    text line = {0};
    text_printf(&line, "%zu run%s%s", report->runs, report->runs == 1 ? "" : "s",
                report->command != NULL ? " of" : "");
    for (char **word = report->command; word != NULL && *word != NULL; word++)
        text_printf(&line, " %s", *word);
    if (report->simulated)
        text_add(&line, " (simulated GPU)");
    for (size_t at = 0; at < report->session_count; at++)
        text_printf(&line, "%s%lld", at == 0 ? ", stored as " : ",", (long long)report->sessions[at]);
    if (loss_is_any(&report->lost))
        text_printf(&line, "; %s", loss_words(&report->lost).text);
    print_line(file, "%s", text_string(&line));
    text_finish(&line);
}

static bool has_runs(const run_table *list)
{
    for (size_t at = 0; at < list->count; at++)
        if (((const run_series *)list->rows[at])->runs > 0)
            return true;
    return false;
}

void print_stat_report(const stat_report *report, FILE *file)
{
    print_heading(report, file);
    for (stat_list list = 0; list < STAT_LISTS; list++) {
        if (!has_runs(&report->lists[list]))
            continue;
        for (size_t first = 0; report->runs > 1 && first < report->runs; first += MOST_RUN_COLUMNS)
            print_values(report, list, first, file);
        print_statistics(report, list, file);
    }
    if (report->timestamp_count > 0)
        print_timestamps(report, file);
    for (size_t at = 0; at < report->message_count; at++) {
        fputs(at == 0 ? "\n" : "", file);
        print_message(report->messages[at].message, report->is_default ? NULL : report->messages[at].hint,
                      file);
    }
}
