/* From samples to shown values: rates, time-weighted means, multiplexing and formulas. */
#include <math.h>

#include "core/series/set.h"

void hws_sum_add(hws_sum *sum, hws_kind kind, int64_t value, int64_t row_ns, int64_t inside_ns)
{
    if (value == HWS_NOT_MEASURED || inside_ns <= 0)
        return;
    sum->measured_ns += inside_ns;
    if (kind == HWS_GAUGE)
        sum->weighted += (double)value * (double)inside_ns;
    else if (inside_ns >= row_ns)
        sum->total = (int64_t)((uint64_t)sum->total + (uint64_t)value);
    else
        sum->weighted += (double)value * (double)inside_ns / (double)row_ns;
}

/* Either a window's sums or one row. */
typedef struct {
    const hws_series_set *set;
    const hws_sum *sums;
    const int64_t *row;
    int64_t length_ns;
} window;

static int64_t measured_ns(const window *w, int32_t index)
{
    return w->row != NULL ? w->length_ns : w->sums[index].measured_ns;
}

/* A count's sum or a gauge's mean, as stored. */
static double stored(const window *w, int32_t index)
{
    const hws_series *series = &w->set->entries[index]->series;
    if (w->row != NULL) {
        int64_t value = w->row[HWS_ROW_HEAD + series->column];
        return value == HWS_NOT_MEASURED ? NAN : (double)value;
    }
    const hws_sum *sum = &w->sums[index];
    if (sum->measured_ns <= 0)
        return NAN;
    return series->kind == HWS_GAUGE ? sum->weighted / (double)sum->measured_ns
                                     : (double)sum->total + sum->weighted;
}

/* A task that never ran was never enabled either: nothing was missed. */
static double coverage(const window *w, const hws_series *series)
{
    if (series->enabled == HWS_NONE)
        return 1;
    double enabled = stored(w, series->enabled);
    double running = stored(w, series->running);
    return running >= enabled ? 1 : running / enabled;
}

static double amount(const window *w, int32_t index)
{
    const hws_series *series = &w->set->entries[index]->series;
    double share = coverage(w, series);
    return share > 0 ? stored(w, index) * series->scale / share : NAN;
}

static double formula_input(const window *w, int32_t index)
{
    const hws_series_entry *entry = w->set->entries[index];
    if (entry->series.kind != HWS_DERIVED) {
        int64_t own_ns = measured_ns(w, index);
        bool as_it_is = entry->series.kind == HWS_GAUGE || own_ns == w->length_ns;
        return as_it_is ? amount(w, index) : amount(w, index) * (double)w->length_ns / (double)own_ns;
    }
    double inputs[HWS_MAX_FORMULA_INPUTS];
    size_t count = hws_formula_input_count(entry->formula);
    for (size_t at = 0; at < count; at++)
        inputs[at] = formula_input(w, entry->inputs[at]);
    return hws_formula_evaluate(entry->formula, inputs, (double)w->length_ns / 1e9);
}

static double shown(const window *w, int32_t index)
{
    double value = formula_input(w, index);
    return w->set->entries[index]->series.kind == HWS_COUNT ? value * 1e9 / (double)w->length_ns : value;
}

double hws_series_row_value(const hws_series_set *set, int32_t index, const int64_t *row)
{
    /* The same sum as below, by a short way: zooms and the writer do this for every sample. */
    const hws_series *series = &set->entries[index]->series;
    if (series->kind != HWS_DERIVED && series->enabled == HWS_NONE) {
        int64_t value = row[HWS_ROW_HEAD + series->column];
        double in_unit = value == HWS_NOT_MEASURED ? NAN : (double)value * series->scale;
        return series->kind == HWS_COUNT ? in_unit * 1e9 / (double)(row[HWS_ROW_END] - row[HWS_ROW_START])
                                         : in_unit;
    }
    return shown(&(window){.set = set, .row = row, .length_ns = row[HWS_ROW_END] - row[HWS_ROW_START]},
                 index);
}

hws_reading hws_series_read(const hws_series_set *set, int32_t index, const hws_sum *sums)
{
    const hws_series_entry *entry = set->entries[index];
    hws_reading reading = {.value = NAN, .total = NAN, .coverage = NAN};
    window w = {.set = set, .sums = sums};
    double least_coverage = 1;
    for (size_t at = 0; at < entry->leaf_count; at++) {
        int32_t leaf = entry->leaves[at];
        if (sums[leaf].measured_ns <= 0)
            return reading;
        if (at == 0 || sums[leaf].measured_ns < w.length_ns)
            w.length_ns = sums[leaf].measured_ns;
        double share = entry->is_constant ? 1 : coverage(&w, &set->entries[leaf]->series);
        least_coverage = share < least_coverage ? share : least_coverage;
    }
    reading.value = shown(&w, index);
    reading.coverage = least_coverage;
    if (entry->series.kind == HWS_COUNT) {
        reading.total = amount(&w, index);
        reading.exact = least_coverage == 1 && entry->series.scale == 1 && sums[index].weighted == 0;
    }
    return reading;
}
