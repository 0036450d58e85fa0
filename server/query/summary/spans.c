/* Spans and kernels summed by name, with the counters that fell in them. Counters are not split by thread:
 * a span gets all that was counted while it was open, and a share of each sample that it partly covers. */
#include <search.h>
#include <stdlib.h>

#include "query/summary/parts.h"

enum { MOST_NAMES = 20000, MOST_LISTED = 200, MOST_SERIES = 64 };

typedef struct {
    hws_event_kind kind;
    const char *name;
    int64_t count;
    double total_ns;
    peaks lengths_ns;
    hws_sum *sums;      /* One for each leaf, if its counters are being summed. */
    int64_t covered_ns; /* Spans of one name that overlap must not count the same time twice. */
} span_name;

typedef struct {
    reader *source;
    time_range range;
    void *tree;
    span_name **names;
    size_t count;
    int64_t unlisted; /* Spans whose names did not fit. */
    series_list series;
    series_list leaves;
    meter *meter;
} span_table;

static int compare_names(const void *left, const void *right)
{
    const span_name *a = left;
    const span_name *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->name, b->name);
}

static int compare_longest_first(const void *left, const void *right)
{
    const span_name *a = *(span_name *const *)left;
    const span_name *b = *(span_name *const *)right;
    return a->total_ns != b->total_ns ? (a->total_ns < b->total_ns) - (a->total_ns > b->total_ns)
                                      : compare_names(a, b);
}

static span_name *find_name(const span_table *self, const hws_event *span)
{
    span_name **found =
        tfind(&(span_name){.kind = span->kind, .name = span->name}, &self->tree, compare_names);
    return found != NULL ? *found : NULL;
}

static span_name *add_name(span_table *self, const hws_event *span)
{
    if (self->count == MOST_NAMES ||
        !reader_grow(self->source, &self->names, self->count, sizeof(span_name *)))
        return NULL;
    size_t length = strlen(span->name);
    span_name *added = reader_allocate(self->source, 0, sizeof *added + length + 1);
    if (added == NULL)
        return NULL;
    *added = (span_name){
        .kind = span->kind, .name = memcpy(added + 1, span->name, length + 1), .lengths_ns = NO_PEAKS};
    self->names[self->count++] = added;
    if (tsearch(added, &self->tree, compare_names) == NULL)
        (void)refuse_memory(&self->source->failure);
    return added;
}

static time_range part_within(const span_table *self, const hws_event *span)
{
    int64_t from_ns = span->start_ns > self->range.from_ns ? span->start_ns : self->range.from_ns;
    int64_t to_ns = span->end_ns < self->range.to_ns ? span->end_ns : self->range.to_ns;
    return (time_range){from_ns, to_ns > from_ns ? to_ns : from_ns};
}

static bool time_span(void *arg, const hws_event *span)
{
    span_table *self = arg;
    span_name *name = find_name(self, span);
    if (name == NULL && (name = add_name(self, span)) == NULL) {
        self->unlisted++;
        return true;
    }
    time_range part = part_within(self, span);
    name->count++;
    name->total_ns += (double)(part.to_ns - part.from_ns);
    peaks_merge(&name->lengths_ns, peaks_of((double)(part.to_ns - part.from_ns)));
    return true;
}

static bool measure_span(void *arg, const hws_event *span)
{
    span_table *self = arg;
    span_name *name = find_name(self, span);
    time_range part = part_within(self, span);
    if (name == NULL || name->sums == NULL || part.to_ns <= name->covered_ns)
        return true;
    part.from_ns = part.from_ns > name->covered_ns ? part.from_ns : name->covered_ns;
    name->covered_ns = part.to_ns;
    meter_reset(self->meter);
    meter_add(self->meter, part);
    for (size_t at = 0; at < self->leaves.count; at++)
        sum_merge(&name->sums[at], meter_sum(self->meter, self->leaves.indexes[at]));
    return true;
}

static void visit_spans(span_table *self, event_visitor visit)
{
    reader_events(self->source, HWS_EVENT_SPAN, self->range, visit, self);
    reader_events(self->source, HWS_EVENT_KERNEL, self->range, visit, self);
}

static bool is_shorter_than(const span_name *name, int64_t interval_ns)
{
    return name->total_ns / (double)name->count < (double)interval_ns;
}

static bool is_too_short(const span_table *self, const span_name *name)
{
    return is_shorter_than(name, reader_session(self->source)->interval_ns);
}

/* A source with a slower pace of its own may still be unable to tell. */
static bool can_tell(const span_table *self, const span_name *name, int32_t series)
{
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(self->source->set, series, &count);
    while (count > 0) {
        int32_t stream = hws_series_set_get(self->source->set, leaves[--count])->stream;
        if (is_shorter_than(name, reader_stream(self->source, stream)->period_ns))
            return false;
    }
    return true;
}

/* `sums` is room for one sum a series. */
static void describe(const span_table *self, const span_name *name, hws_sum *sums, cJSON *entry)
{
    json_add_text(entry, "kind", name->kind == HWS_EVENT_SPAN ? "span" : "kernel");
    json_add_text(entry, "name", name->name);
    json_add_integer(entry, "count", name->count);
    json_add_number(entry, "total_ms", name->total_ns / 1e6);
    json_add_number(entry, "mean_ms", name->total_ns / (double)name->count / 1e6);
    json_add_number(entry, "min_ms", name->lengths_ns.low / 1e6);
    json_add_number(entry, "max_ms", name->lengths_ns.high / 1e6);
    json_add_flag(entry, "too_short", is_too_short(self, name));

    cJSON *list = json_add_array(entry, "series");
    bool has_nulls = false;
    for (size_t at = 0; name->sums != NULL && at < self->leaves.count; at++)
        sums[self->leaves.indexes[at]] = name->sums[at];
    for (size_t at = 0; name->sums != NULL && at < self->series.count; at++) {
        int32_t index = self->series.indexes[at];
        hws_reading reading = {.value = NAN, .total = NAN};
        if (can_tell(self, name, index))
            reading = hws_series_read(self->source->set, index, sums);
        cJSON *series = json_add_object(list, NULL);
        json_add_text(series, "name", hws_series_set_get(self->source->set, index)->name);
        json_add_text(series, "unit", hws_series_set_get(self->source->set, index)->unit);
        add_total(series, reading, sums[index]);
        json_add_number(series, "mean", reading.value);
        has_nulls |= !isfinite(reading.value);
    }
    const char *partly =
        "a series is null where it was not measured, or its source is read too seldom to tell";
    json_add_text(entry, "reason",
                  is_too_short(self, name)
                      ? "it is shorter than the sampling interval, so the counters that fell in it cannot be "
                        "told from those around it; record with a shorter --interval"
                  : has_nulls ? partly
                              : NULL);
}

static void measure_listed(span_table *self, size_t listed)
{
    self->leaves = reader_leaves(self->source, self->series);
    bool any = false;
    for (size_t at = 0; at < listed; at++) {
        if (!is_too_short(self, self->names[at]))
            self->names[at]->sums = reader_allocate(self->source, self->leaves.count, sizeof(hws_sum));
        any |= self->names[at]->sums != NULL;
    }
    if (!any)
        return;
    self->meter = meter_open(self->source, self->series);
    visit_spans(self, measure_span);
    meter_close(self->meter);
}

/* With many series, the whole ones that were chosen at recording. */
static series_list choose_series(const reader *source, series_list asked, int32_t chosen[MOST_SERIES])
{
    if (asked.count <= MOST_SERIES)
        return asked;
    size_t count = 0;
    for (size_t at = 0; at < asked.count && count < MOST_SERIES; at++) {
        const hws_series *series = hws_series_set_get(source->set, asked.indexes[at]);
        if (series->role == HWS_ROLE_CHOSEN && strchr(series->name, '@') == NULL)
            chosen[count++] = asked.indexes[at];
    }
    return (series_list){chosen, count};
}

void summary_add_spans(reader *source, series_list series, time_range range, cJSON *summary)
{
    int32_t chosen[MOST_SERIES];
    span_table self = {.source = source, .range = range, .series = choose_series(source, series, chosen)};
    visit_spans(&self, time_span);
    if (self.count > 0)
        qsort(self.names, self.count, sizeof(span_name *), compare_longest_first);
    measure_listed(&self, self.count < MOST_LISTED ? self.count : MOST_LISTED);

    hws_sum *sums = reader_allocate(source, (size_t)hws_series_set_count(source->set), sizeof *sums);
    cJSON *list = json_add_array(summary, "spans");
    for (size_t at = 0; at < self.count; at++) {
        if (at < MOST_LISTED && sums != NULL)
            describe(&self, self.names[at], sums, json_add_object(list, NULL));
        else
            self.unlisted += self.names[at]->count;
        tdelete(self.names[at], &self.tree, compare_names);
        free(self.names[at]->sums);
        free(self.names[at]);
    }
    json_add_integer(summary, "spans_omitted", self.unlisted);
    free(sums);
    free(self.names);
    free(self.leaves.indexes);
}
