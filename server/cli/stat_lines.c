#include "cli/stat_lines.h"

#include <string.h>

#include "cli/table.h"
#include "session/loss.h"
#include "stat/run_statistics.h"
#include "support/quantity.h"

enum { NARROWEST_COLUMN = 10 };

static void add_field(text *line, const char *separator, const char *field)
{
    bool is_quoted = strstr(field, separator) != NULL || strchr(field, '"') != NULL;
    text_add(line, is_quoted ? "\"" : "");
    for (; *field != '\0'; field += control_length(field) > 0 ? control_length(field) : 1)
        text_printf(line, *field == '"' ? "%c\"" : "%c", control_length(field) > 0 ? '?' : *field);
    text_printf(line, "%s%s", is_quoted ? "\"" : "", separator);
}

static void add_number(text *line, const char *separator, double value, int decimals, const char *suffix)
{
    char digits[TEXT_NUMBER_SIZE] = "";
    if (isfinite(value))
        snprintf(digits, sizeof digits, "%.*f%s", decimals, value, suffix);
    add_field(line, separator, digits);
}

/* perf's fields: value, unit, name, with several runs their spread, the time counted in ns, that as a share,
 * and two for a metric, which here is a series of its own. `spread` is NULL for one run. */
static void print_fields(const line_printer *self, text *line, const char *name, const char *unit,
                         run_value one, const double *spread, double length_ns)
{
    char digits[TEXT_NUMBER_SIZE + 1] = {0};
    if (one.exact)
        format_integer(digits, one.integer);
    else
        format_number(digits, one.value);
    add_field(line, self->separator, isnan(one.value) ? "<not counted>" : digits);
    add_field(line, self->separator, unit);
    add_field(line, self->separator, name);
    if (spread != NULL)
        add_number(line, self->separator, *spread, 2, "%");
    add_number(line, self->separator, length_ns * one.coverage, 0, "");
    add_number(line, self->separator, 100 * one.coverage, 2, "");
    fprintf(self->file, "%s%s\n", text_string(line), self->separator);
    text_finish(line);
}

void print_separated_report(const line_printer *self, const stat_report *report)
{
    /* As in perf, intervals take the place of the totals. */
    for (stat_list list = 0; report->intervals.visit == NULL && list < STAT_LISTS; list++)
        for (size_t at = 0; at < report->lists[list].count; at++) {
            const run_series *series = report->lists[list].rows[at];
            if (series->runs == 0)
                continue;
            run_statistics figures = run_statistics_of(series);
            double spread = figures.stddev == 0 ? 0 : 100 * figures.stddev / fabs(figures.mean);
            run_value mean = {.value = figures.mean, .coverage = figures.coverage};
            text name = {0};
            text_printf(&name, "%s%s", list == STAT_SERIES ? "" : "span:", series->name);
            print_fields(self, &(text){0}, text_string(&name), series->unit,
                         report->runs > 1 ? mean : figures.median, report->runs > 1 ? &spread : NULL,
                         (double)report->measured_ns / (double)report->runs);
            text_finish(&name);
        }
    if (loss_is_any(&report->lost))
        fprintf(self->file, "# %s\n", loss_words(&report->lost).text);
}

static int width_of(const hws_series *series)
{
    return strlen(series->name) > NARROWEST_COLUMN ? (int)strlen(series->name) : NARROWEST_COLUMN;
}

static void print_columns(line_printer *self, const stat_interval *next)
{
    text heading = {0};
    text line = {0};
    text_printf(&heading, "%9s", "time");
    text_printf(&line, "%9.3f", (double)next->end_ns / 1e9);
    size_t columns = 0;
    for (int32_t index = 0; index < hws_series_set_count(next->set); index++) {
        const hws_series *series = hws_series_set_get(next->set, index);
        if (!is_shown(self->filter, series))
            continue;
        double value = value_on_cpus(self->filter, next->set, index, next->sums).value;
        text_printf(&heading, "  %*s", width_of(series), series->name);
        text_printf(&line, "  %*s", width_of(series), quantity(value, series->unit).text);
        columns++;
    }
    if (columns != self->columns)
        print_line(self->file, "%s", text_string(&heading));
    self->columns = columns;
    print_line(self->file, "%s", text_string(&line));
    text_finish(&heading);
    text_finish(&line);
}

void print_interval(void *printer, const stat_interval *next)
{
    line_printer *self = printer;
    if (self->separator == NULL)
        print_columns(self, next);
    for (int32_t index = 0; self->separator != NULL && index < hws_series_set_count(next->set); index++) {
        const hws_series *series = hws_series_set_get(next->set, index);
        if (!is_shown(self->filter, series))
            continue;
        text line = {0};
        text_printf(&line, "%.9f%s", (double)next->end_ns / 1e9, self->separator);
        print_fields(self, &line, series->name, series->unit,
                     value_on_cpus(self->filter, next->set, index, next->sums), NULL,
                     (double)next->length_ns);
    }
    fflush(self->file);
}
