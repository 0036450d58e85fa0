#include "query/summary/series.h"

#include <stdlib.h>

#include "session/parts.h"
#include "support/series_json.h"

static const spread no_spread = {{INFINITY, -INFINITY}, NAN, NAN, NAN};

static const char *reason_for_null(const hws_series_set *set, const series_summary *of)
{
    const hws_series *series = hws_series_set_get(set, of->index);
    if (isfinite(of->reading.value) && (series->traits & HWS_NO_RATE) != 0)
        return "it means something only over a whole range";
    if (isfinite(of->reading.value))
        return isnan(of->values.p50) ? "too few of its single samples have a value to give percentiles"
                                     : NULL;
    if (hws_series_set_check(set, of->index, NULL) != HWS_OK)
        return "its formula adds a count to a rate or a level";
    if (of->reading.coverage == 0)
        return "its counter never got a turn on the hardware; record fewer events at once";
    if (series->kind == HWS_DERIVED && of->reading.coverage > 0)
        return "its formula divides by zero in this window";
    if (of->values.samples == 0)
        return "it has no samples in this window";
    return series->kind == HWS_DERIVED ? "an input of its formula was not measured in this window"
                                       : "its source gave no value in this window";
}

static series_summary summarise(const reader *source, const meter *totals, int32_t index, spread values)
{
    const hws_series *series = hws_series_set_get(source->set, index);
    series_summary own = {
        index, false, meter_read(totals, index), meter_sum(totals, index), meter_read_bounds(totals, index),
        values};
    if ((series->traits & HWS_NO_RATE) != 0) {
        own.values = no_spread;
        own.values.samples = values.samples;
    }
    /* Its mean takes in the time outside its life. */
    if (series_is_of_thread(series) && own.reading.value < own.values.peaks.low * (1 - 1e-9))
        own.values.peaks.low = 0;
    own.reason = reason_for_null(source->set, &own);
    double margin = fabs(own.reading.value) / 100;
    if (series->kind == HWS_DERIVED && own.reason == NULL &&
        (own.reading.value > own.values.peaks.high + margin ||
         own.reading.value < own.values.peaks.low - margin)) {
        own.values = no_spread;
        own.values.samples = values.samples;
        own.reason = "its single samples do not stand for the range, as when some of them divide by zero";
    }
    return own;
}

/* The series whose threads' parts add up to it: itself, or the one count that it is a rate of. */
static int32_t additive_series(const hws_series_set *set, int32_t index)
{
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(set, index, &count);
    if (hws_series_is_rate(hws_series_set_get(set, index)))
        return index;
    return count == 1 && hws_series_is_rate(hws_series_set_get(set, leaves[0])) ? leaves[0] : HWS_NONE;
}

static int32_t whole_of(const hws_series_set *set, int32_t index)
{
    const hws_series *series = hws_series_set_get(set, index);
    int32_t whole = series_is_of_thread(series) ? series_whole(set, series) : HWS_NONE;
    return whole != HWS_NONE && additive_series(set, whole) != HWS_NONE ? whole : HWS_NONE;
}

static series_summary remainder_of(reader *source, int32_t whole, time_range range, double explained)
{
    meter *totals = meter_open(source, (series_list){&whole, 1});
    meter_add(totals, range);
    int32_t added = additive_series(source->set, whole);
    hws_reading all = meter_read(totals, added);
    double left = all.total > explained ? all.total - explained : isnan(all.total) ? NAN : 0;
    series_summary own = {whole,
                          true,
                          {all.total != 0 ? all.value * left / all.total : 0, left, false, all.coverage},
                          .values = no_spread,
                          .reason = "it is what the listed threads leave, and has no samples of its own"};
    if (added != whole) {
        hws_sum sum = {.weighted = left / hws_series_set_get(source->set, added)->scale,
                       .measured_ns = meter_sum(totals, added).measured_ns};
        own.reading = hws_series_read_from(source->set, whole, &sum, added);
    }
    own.bounds = (meter_bounds){own.reading, own.reading};
    meter_close(totals);
    return own;
}

static void add_remainders(reader *source, const meter *totals, time_range range, series_summaries *all)
{
    size_t listed = all->count;
    int32_t *wholes = reader_allocate(source, listed, sizeof *wholes);
    for (size_t at = 0; wholes != NULL && at < listed; at++)
        wholes[at] = whole_of(source->set, all->items[at].index);
    for (size_t first = 0; wholes != NULL && first < listed; first++) {
        int32_t whole = wholes[first];
        if (whole == HWS_NONE)
            continue;
        double explained = 0;
        for (size_t at = first; at < listed; at++) {
            int32_t added =
                wholes[at] == whole ? additive_series(source->set, all->items[at].index) : HWS_NONE;
            if (added != HWS_NONE)
                explained += fmax(meter_read(totals, added).total, 0);
            wholes[at] = wholes[at] == whole ? HWS_NONE : wholes[at];
        }
        all->items[all->count++] = remainder_of(source, whole, range, explained);
    }
    free(wholes);
}

series_summaries summarise_series(reader *source, series_list series, time_range range,
                                  const spread *frame_times)
{
    series_summaries all = {reader_allocate(source, 2 * series.count, sizeof *all.items)};
    spread *spreads = reader_allocate(source, series.count, sizeof *spreads);
    if (all.items != NULL && spreads != NULL) {
        summary_spreads(source, series, range, spreads);
        meter *totals = meter_open(source, series);
        meter_add(totals, range);
        int32_t frame_time =
            frame_times->samples > 0 ? hws_series_set_find(source->set, "frame.time") : HWS_NONE;
        for (; all.count < series.count; all.count++) {
            int32_t index = series.indexes[all.count];
            all.items[all.count] =
                summarise(source, totals, index, index == frame_time ? *frame_times : spreads[all.count]);
        }
        add_remainders(source, totals, range, &all);
        meter_close(totals);
    }
    free(spreads);
    return all;
}
