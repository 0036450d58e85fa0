/* A span gets what was counted while it was open, with a share of each sample that it partly covers: its own
 * thread's counts where that has series of its own, and otherwise the whole series'. A kernel runs on no
 * thread. */
#include "query/summary/spans.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "query/meter.h"
#include "session/parts.h"
#include "session/records.h"
#include "session/summary_rows.h"
#include "support/series_json.h"

static const hws_record_kind *const kinds[] = {&hws_span_records, &hws_kernel_records};

/* What was counted in one name's spans. Each has a sum for each leaf. */
typedef struct {
    hws_sum *sums;
    int64_t covered_ns;
} counts;

typedef struct {
    counts all;
    counts own;
    int64_t until_ns; /* Spans of one name that overlap must not count the same time twice. */
} row_counts;

/* The series of one thread that stand for the leaves, or HWS_NONE. */
typedef struct {
    int32_t *counterparts;
    meter *meter;
} thread_series;

typedef struct {
    reader *source;
    time_range range;
    span_table *table;
    series_list series;
    series_list leaves;
    meter *meter;
    bool has_threads;
    keyed_table threads;      /* Of thread_series. */
    keyed_table thread_until; /* From a row and a thread to that thread's `until_ns`. */
    keyed_table measured;     /* From the names of the kind at hand to their rows' numbers. */
    row_counts rows[SPAN_TABLE_MOST_ROWS];
} measuring;

static int compare_longest_first(const void *left, const void *right)
{
    const span_row *a = left;
    const span_row *b = right;
    if (a->total.inside_ns != b->total.inside_ns)
        return a->total.inside_ns < b->total.inside_ns ? 1 : -1;
    return a->kind != b->kind ? (a->kind == &hws_span_records ? -1 : 1) : strcmp(a->name, b->name);
}

static bool is_shorter_than(const span_row *row, int64_t interval_ns)
{
    return row->total.whole.total_ns / row->total.whole.count < interval_ns;
}

static void choose_rows(reader *source, time_range range, span_table *self)
{
    for (size_t which = 0; which < 2; which++) {
        span_totals *totals = &self->totals[which];
        *totals = SPAN_TOTALS(range.from_ns, range.to_ns);
        span_totals_read(totals, source, kinds[which]);
        digest_add_to(&self->omitted, totals->unnamed.count);
        if (totals->out_of_memory)
            (void)refuse_memory(&source->failure);
    }
    self->rows = reader_allocate(source, self->totals[0].names.count + self->totals[1].names.count,
                                 sizeof *self->rows);
    if (self->rows == NULL)
        return;
    for (size_t which = 0; which < 2; which++) {
        for (size_t at = 0; at < self->totals[which].names.count; at++) {
            const span_total *total = span_totals_at(&self->totals[which], at);
            span_row *row = &self->rows[self->count++];
            *row = (span_row){kinds[which], span_totals_name(&self->totals[which], total), *total};
            row->too_short = is_shorter_than(row, reader_session(source)->interval_ns);
        }
    }
    qsort(self->rows, self->count, sizeof *self->rows, compare_longest_first);
    for (; self->count > SPAN_TABLE_MOST_ROWS; self->count--)
        digest_add_to(&self->omitted, self->rows[self->count - 1].total.whole.count);
}

static void pair(const measuring *self, thread_series *thread, int32_t leaf, int32_t counterpart)
{
    for (size_t at = 0; at < self->leaves.count; at++)
        if (self->leaves.indexes[at] == leaf)
            thread->counterparts[at] = counterpart;
}

static void find_counterparts(measuring *self, int64_t id, thread_series *thread)
{
    const hws_series_set *set = self->source->set;
    int32_t *found = reader_allocate(self->source, self->leaves.count, sizeof *found);
    thread->counterparts = reader_allocate(self->source, self->leaves.count, sizeof *found);
    size_t count = 0;
    for (size_t at = 0; thread->counterparts != NULL && at < self->leaves.count; at++)
        thread->counterparts[at] = HWS_NONE;
    for (size_t at = 0; found != NULL && thread->counterparts != NULL && at < self->leaves.count; at++) {
        const hws_series *whole = hws_series_set_get(set, self->leaves.indexes[at]);
        char name[HWS_NAME_SIZE + 32];
        snprintf(name, sizeof name, "%s@tid%lld", whole->name, (long long)id);
        int32_t index = whole->role != HWS_ROLE_INTERNAL ? hws_series_set_find(set, name) : HWS_NONE;
        const hws_series *part = index != HWS_NONE ? hws_series_set_get(set, index) : NULL;
        if (part == NULL || part->kind != whole->kind || part->scale != whole->scale ||
            (part->enabled == HWS_NONE) != (whole->enabled == HWS_NONE))
            continue;
        found[count++] = thread->counterparts[at] = index;
        pair(self, thread, whole->enabled, part->enabled);
        pair(self, thread, whole->running, part->running);
    }
    if (count > 0)
        thread->meter = meter_open(self->source, (series_list){found, count});
    free(found);
}

/* Counts the part of `part` after `*until_ns`. `series` stand for the leaves. */
static void count_once(const measuring *self, counts *to, int64_t *until_ns, time_range part, meter *with,
                       const int32_t *series)
{
    part.from_ns = part.from_ns > *until_ns ? part.from_ns : *until_ns;
    if (part.from_ns >= part.to_ns)
        return;
    *until_ns = part.to_ns;
    to->covered_ns += part.to_ns - part.from_ns;
    meter_reset(with);
    meter_add(with, part);
    for (size_t at = 0; with != NULL && at < self->leaves.count; at++)
        if (series[at] != HWS_NONE)
            sum_merge(&to->sums[at], meter_sum(with, series[at]));
}

static bool count_on_thread(measuring *self, size_t row, int64_t id, time_range part)
{
    int64_t *until_ns = keyed_table_add(&self->thread_until, (int64_t[]){(int64_t)row, id}, 2 * sizeof id);
    thread_series *thread = keyed_table_add(&self->threads, &id, sizeof id);
    if (until_ns == NULL || thread == NULL)
        return refuse_memory(&self->source->failure);
    if (thread->counterparts == NULL)
        find_counterparts(self, id, thread);
    count_once(self, &self->rows[row].own, until_ns, part, thread->meter, thread->counterparts);
    return true;
}

static bool count_span(void *arg, const hws_record *span)
{
    measuring *self = arg;
    const char *name = span->values[HWS_SPAN_NAME].bytes;
    const size_t *row = keyed_table_find(&self->measured, name, strlen(name));
    if (row == NULL)
        return true;
    time_range part = {span->start_ns > self->range.from_ns ? span->start_ns : self->range.from_ns,
                       span->end_ns < self->range.to_ns ? span->end_ns : self->range.to_ns};
    count_once(self, &self->rows[*row].all, &self->rows[*row].until_ns, part, self->meter,
               self->leaves.indexes);
    return !self->has_threads || span->kind != &hws_span_records ||
           count_on_thread(self, *row, span->values[HWS_SPAN_THREAD].number, part);
}

static void count_kind(measuring *self, const hws_record_kind *kind)
{
    int64_t shortest_ns = INT64_MAX;
    for (size_t at = 0; at < self->table->count; at++) {
        const span_row *row = &self->table->rows[at];
        if (row->kind != kind || row->too_short)
            continue;
        hws_sum *sums = reader_allocate(self->source, 2 * self->leaves.count, sizeof *sums);
        size_t *number = sums != NULL ? keyed_table_add(&self->measured, row->name, strlen(row->name)) : NULL;
        if (number == NULL) {
            (void)refuse_memory(&self->source->failure);
            free(sums);
            continue;
        }
        *number = at;
        self->rows[at] = (row_counts){{sums}, {sums + self->leaves.count}};
        shortest_ns = row->total.whole.shortest_ns < shortest_ns ? row->total.whole.shortest_ns : shortest_ns;
    }
    if (self->measured.count > 0 && self->meter == NULL)
        self->meter = meter_open(self->source, self->leaves);
    if (self->measured.count > 0)
        reader_long_records(self->source, kind, self->range, shortest_ns, count_span, self);
    keyed_table_free(&self->measured);
}

/* `sums` is room for one sum a series. */
static span_figure read_figure(const measuring *self, const span_row *row, const counts *from, int32_t series,
                               hws_sum *sums)
{
    const hws_series_set *set = self->source->set;
    for (size_t at = 0; at < self->leaves.count; at++)
        sums[self->leaves.indexes[at]] = from->sums[at];
    span_figure figure = {series, hws_series_read(set, series, sums), sums[series], .counted = 1};
    size_t count;
    for (const int32_t *leaves = hws_series_set_leaves(set, series, &count); count > 0; count--) {
        int32_t leaf = leaves[count - 1];
        figure.counted =
            fmin(figure.counted,
                 from->covered_ns > 0 ? (double)sums[leaf].measured_ns / (double)from->covered_ns : 0);
        if (is_shorter_than(row,
                            reader_stream(self->source, hws_series_set_get(set, leaf)->stream)->period_ns))
            figure.reading = (hws_reading){.value = NAN, .total = NAN};
    }
    return figure;
}

static void read_figures(const measuring *self, span_row *row, const row_counts *from, hws_sum *sums)
{
    row->figures = reader_allocate(self->source, self->series.count, sizeof *row->figures);
    for (size_t at = 0; row->figures != NULL && at < self->series.count; at++) {
        span_figure own = read_figure(self, row, &from->own, self->series.indexes[at], sums);
        own.own_thread = own.counted > 0 && from->own.covered_ns > 0;
        row->figures[row->figure_count++] =
            own.own_thread ? own : read_figure(self, row, &from->all, own.series, sums);
    }
}

static bool is_whole_and_chosen(const hws_series *series)
{
    return series->role == HWS_ROLE_CHOSEN && strchr(series->name, '@') == NULL;
}

/* Threads' series only serve the wholes. With many series, the wholes that were chosen at recording. */
static series_list choose_series(const hws_series_set *set, series_list asked,
                                 int32_t chosen[SPAN_TABLE_MOST_SERIES])
{
    size_t wanted = 0;
    for (size_t at = 0; at < asked.count; at++)
        wanted += !series_is_of_thread(hws_series_set_get(set, asked.indexes[at]));
    size_t count = 0;
    for (size_t at = 0; at < asked.count && count < SPAN_TABLE_MOST_SERIES; at++) {
        const hws_series *series = hws_series_set_get(set, asked.indexes[at]);
        if (wanted <= SPAN_TABLE_MOST_SERIES ? !series_is_of_thread(series) : is_whole_and_chosen(series))
            chosen[count++] = asked.indexes[at];
    }
    return (series_list){chosen, count};
}

static void measure(measuring *self)
{
    int32_t series_count = hws_series_set_count(self->source->set);
    for (int32_t index = 0; index < series_count; index++)
        self->has_threads |= series_is_of_thread(hws_series_set_get(self->source->set, index));
    self->leaves = reader_leaves(self->source, self->series);
    for (size_t which = 0; which < 2; which++)
        count_kind(self, kinds[which]);

    hws_sum *sums = reader_allocate(self->source, (size_t)series_count, sizeof *sums);
    for (size_t at = 0; at < self->table->count; at++) {
        if (sums != NULL && self->rows[at].all.sums != NULL)
            read_figures(self, &self->table->rows[at], &self->rows[at], sums);
        free(self->rows[at].all.sums);
    }
    free(sums);
    for (size_t at = 0; at < self->threads.count; at++) {
        thread_series *thread = keyed_table_item(&self->threads, at);
        meter_close(thread->meter);
        free(thread->counterparts);
    }
    keyed_table_free(&self->threads);
    keyed_table_free(&self->thread_until);
    meter_close(self->meter);
    free(self->leaves.indexes);
}

span_table span_table_of(reader *source, series_list series, time_range range)
{
    span_table table = {0};
    choose_rows(source, range, &table);
    int32_t chosen[SPAN_TABLE_MOST_SERIES];
    if (table.count > 0)
        measure(&(measuring){source, range, &table, choose_series(source->set, series, chosen),
                             .threads = KEYED_TABLE(thread_series), .thread_until = KEYED_TABLE(int64_t),
                             .measured = KEYED_TABLE(size_t)});
    return table;
}

void span_table_free(span_table *self)
{
    for (size_t at = 0; at < self->count; at++)
        free(self->rows[at].figures);
    free(self->rows);
    span_totals_free(&self->totals[0]);
    span_totals_free(&self->totals[1]);
}
