#include "compare/reduction.h"

#include "query/summary/spread.h"
#include "session/circumstances.h"
#include "support/clock.h"

/* A stream may end this much before its session. */
#define EDGE_NS (10.0 * NS_PER_MS)

static const hws_series *series_at(const reduction *self, int32_t index)
{
    return hws_series_set_get(reader_series(self->session), index);
}

/* Frames have their own sample times, so a count per frame is a ratio of rates. */
static double in_basis(const reduction *self, const hws_series *series, hws_reading reading, double fps)
{
    if (!hws_series_is_rate(series))
        return run_value_of(series, reading, (hws_sum){0}).value;
    switch (self->per) {
    case PER_SECOND:
        return reading.value;
    case PER_FRAME:
        return reading.value / fps;
    case PER_SPAN:
        return reading.total / (double)self->over->stretches;
    default:
        return reading.total;
    }
}

static double frame_rate(const reduction *self)
{
    return self->frames != HWS_NONE ? meter_read(self->sums, self->frames).value : NAN;
}

/* A bound that cannot be worked out is no bound. */
static double distance(double from, double to)
{
    return isfinite(to - from) ? fmax(0, to - from) : INFINITY;
}

run_value reduce(const reduction *self, int32_t series)
{
    const hws_series *described = series_at(self, series);
    hws_reading reading = meter_read(self->sums, series);
    double fps = self->per == PER_FRAME ? frame_rate(self) : NAN;
    run_value result = {.value = in_basis(self, described, reading, fps), .coverage = reading.coverage};
    if (!isfinite(result.value))
        return RUN_NOT_MEASURED;
    if (self->is_cut) {
        meter_bounds bounds = meter_read_bounds(self->sums, series);
        result.below = distance(in_basis(self, described, bounds.low, fps), result.value);
        result.above = distance(result.value, in_basis(self, described, bounds.high, fps));
    }
    return result;
}

double reduce_total(const reduction *self, double total)
{
    hws_reading reading = {.total = total, .value = total * 1e9 / (double)self->over->length_ns};
    return in_basis(self, &(hws_series){.kind = HWS_COUNT}, reading, frame_rate(self));
}

double reduce_step(const reduction *self, int32_t series)
{
    const hws_series *described = series_at(self, series);
    if (described->kind != HWS_COUNT)
        return 0;
    double seconds = (double)meter_sum(self->sums, series).measured_ns / 1e9;
    hws_reading one = {.total = described->scale, .value = described->scale / seconds};
    return in_basis(self, described, one, frame_rate(self));
}

double reduce_to_peak(const reduction *self, int32_t series)
{
    peaks found = NO_PEAKS;
    for (size_t at = 0; at < self->over->count; at++) {
        spread within = {.peaks = NO_PEAKS};
        summary_spreads(self->session, (series_list){&series, 1}, self->over->items[at], &within);
        peaks_merge(&found, within.peaks);
    }
    return isfinite(found.high) ? found.high : NAN;
}

/* Without one, `until_ns` gets the end of its last value that the cover needs. */
static bool has_hole(const reduction *self, int32_t leaf, int64_t *until_ns)
{
    const hws_series *series = series_at(self, leaf);
    const time_range *next = self->over->items;
    const time_range *end = next + self->over->count;
    store_cursor *rows = reader_rows(self->session, series->stream, (series_list){&leaf, 1}, 0);
    hole_search search = {0};
    bool found = false;
    for (const int64_t *row; !found && next < end && (row = store_cursor_next(rows)) != NULL;) {
        found = hole_before(&search, series, row) > 0 && row[HWS_ROW_START] > next->from_ns;
        while (next < end && search.has_begun && next->to_ns <= search.until_ns)
            next++;
    }
    store_cursor_close(rows);
    *until_ns = search.until_ns;
    return found;
}

/* A missed interval's counts go to the next sample, but one that did not fit in its buffer leaves a hole.
 * Time after a series' last value is mostly its own, as when its process has exited. It counts only for a
 * stream that is sampled at the interval, and if the lost samples could account for it. */
static bool lacks_samples(const reduction *self, int32_t leaf, int64_t lost_samples)
{
    int64_t until_ns;
    if (meter_sum(self->sums, leaf).measured_ns >= self->over->length_ns)
        return false;
    if (has_hole(self, leaf, &until_ns))
        return true;
    int64_t interval_ns = reader_session(self->session)->interval_ns;
    double after_ns = (double)(self->over->items[self->over->count - 1].to_ns - until_ns);
    double samples = after_ns / (double)interval_ns;
    return reader_stream(self->session, series_at(self, leaf)->stream)->period_ns == interval_ns &&
           after_ns > EDGE_NS && samples >= 0.9 && samples <= (double)lost_samples + 0.1;
}

bool reduction_is_spoiled(const reduction *self, int32_t series)
{
    const hws_series_set *set = reader_series(self->session);
    const hws_series *described = series_at(self, series);
    hws_loss lost = reader_loss(self->session);
    /* A hole makes a total smaller whatever its cause. */
    bool is_total = hws_series_has_total(described) && (self->per == IN_TOTAL || self->per == PER_SPAN);
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(set, series, &count);
    for (size_t at = 0; (is_total || lost.of[HWS_LOST_SAMPLES] > 0) && at < count; at++)
        if (lacks_samples(self, leaves[at], lost.of[HWS_LOST_SAMPLES]))
            return true;
    bool is_per_frame = self->per == PER_FRAME && hws_series_is_rate(described);
    return loss_spoils(&lost, set, series) || (is_per_frame && loss_touches(&lost, HWS_LOST_FRAMES));
}
