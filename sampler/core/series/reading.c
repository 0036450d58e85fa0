/* From samples to shown values: rates, time-weighted means, multiplexing and formulas. */
#include <math.h>

#include "core/series/evaluate.h"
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
    int32_t first; /* The series of sums[0]. */
    const int64_t *row;
    int64_t length_ns;
} window;

static int64_t measured_ns(const window *w, int32_t index)
{
    return w->row != NULL ? w->length_ns : w->sums[index - w->first].measured_ns;
}

/* A count's sum or a gauge's mean, as stored. */
static inline double stored(const window *w, int32_t index)
{
    const hws_series *series = &w->set->entries[index]->series;
    if (w->row != NULL) {
        int64_t value = w->row[HWS_ROW_HEAD + series->column];
        return value == HWS_NOT_MEASURED ? NAN : (double)value;
    }
    const hws_sum *sum = &w->sums[index - w->first];
    if (sum->measured_ns <= 0)
        return NAN;
    return series->kind == HWS_GAUGE ? sum->weighted / (double)sum->measured_ns
                                     : (double)sum->total + sum->weighted;
}

/* A task that never ran was never enabled either: nothing was missed. */
static inline double coverage(const window *w, const hws_series *series)
{
    if (series->enabled == HWS_NONE)
        return 1;
    double enabled = stored(w, series->enabled);
    double running = stored(w, series->running);
    return running >= enabled ? 1 : running / enabled;
}

/* A count or gauge in its unit, over the window's length. */
static inline double leaf_amount(const window *w, int32_t index)
{
    const hws_series *series = &w->set->entries[index]->series;
    double amount = stored(w, index) * series->scale;
    double share = coverage(w, series);
    if (share != 1)
        amount = share > 0 ? amount / share : NAN;
    int64_t own_ns = measured_ns(w, index);
    return series->kind == HWS_GAUGE || own_ns == w->length_ns
               ? amount
               : amount * (double)w->length_ns / (double)own_ns;
}

static double formula_amount(const window *w, const hws_series_entry *entry);

static inline double amount(const window *w, int32_t index)
{
    const hws_series_entry *entry = w->set->entries[index];
    return entry->formula != NULL ? formula_amount(w, entry) : leaf_amount(w, index);
}

static double formula_amount(const window *w, const hws_series_entry *entry)
{
    if (entry->growth.is_mixed)
        return NAN;
    double inputs[HWS_MAX_FORMULA_INPUTS];
    for (size_t at = 0; at < entry->formula->input_count; at++)
        inputs[at] = amount(w, entry->inputs[at]);
    return hws_formula_evaluate_as(entry->formula, entry->series.traits, inputs, (double)w->length_ns / 1e9);
}

static double shown(const window *w, int32_t index, double in_window)
{
    return hws_series_is_rate(&w->set->entries[index]->series) ? in_window * 1e9 / (double)w->length_ns
                                                               : in_window;
}

double hws_series_row_value(const hws_series_set *set, int32_t index, const int64_t *row)
{
    window w = {.set = set, .row = row, .length_ns = row[HWS_ROW_END] - row[HWS_ROW_START]};
    return shown(&w, index, amount(&w, index));
}

static hws_reading read_window(window w, int32_t index)
{
    const hws_series_set *set = w.set;
    const hws_series_entry *entry = set->entries[index];
    hws_reading reading = {.value = NAN, .total = NAN, .coverage = NAN};
    double least_coverage = 1;
    for (size_t at = 0; at < entry->leaf_count; at++) {
        int32_t leaf = entry->leaves[at];
        int64_t own_ns = measured_ns(&w, leaf);
        if (own_ns <= 0)
            return reading;
        if (at == 0 || own_ns < w.length_ns)
            w.length_ns = own_ns;
        double share = entry->is_constant ? 1 : coverage(&w, &set->entries[leaf]->series);
        least_coverage = share < least_coverage || isnan(share) ? share : least_coverage;
    }
    double in_window = amount(&w, index);
    reading.value = shown(&w, index, in_window);
    reading.coverage = least_coverage;
    if (hws_series_has_total(&entry->series))
        reading.total = in_window;
    reading.exact = entry->series.kind == HWS_COUNT && least_coverage == 1 && entry->series.scale == 1 &&
                    !isnan(in_window) && (w.row != NULL || w.sums[index - w.first].weighted == 0);
    return reading;
}

hws_reading hws_series_read_row(const hws_series_set *set, int32_t index, const int64_t *row)
{
    return read_window((window){.set = set, .row = row, .length_ns = row[HWS_ROW_END] - row[HWS_ROW_START]},
                       index);
}

hws_reading hws_series_read_from(const hws_series_set *set, int32_t index, const hws_sum *sums, int32_t first)
{
    return read_window((window){.set = set, .sums = sums, .first = first}, index);
}

hws_reading hws_series_read(const hws_series_set *set, int32_t index, const hws_sum *sums)
{
    return hws_series_read_from(set, index, sums, 0);
}
