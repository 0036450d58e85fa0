#include "compare/reduction.h"

#include "query/summary/spread.h"
#include "session/circumstances.h"
#include "support/clock.h"

/* A stream's last sample may end this much before the session does. */
#define EDGE_NS (10 * NS_PER_MS)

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

static int64_t first_sample_ns(const reduction *self, int32_t leaf)
{
    store_cursor *rows =
        reader_rows(self->session, series_at(self, leaf)->stream, (series_list){&leaf, 1}, 0);
    const int64_t *row = store_cursor_next(rows);
    int64_t start_ns = row != NULL ? row[HWS_ROW_START] : 0;
    store_cursor_close(rows);
    return start_ns;
}

/* A missed interval's counts go to the next sample, but one that did not fit in its buffer leaves a hole. */
static bool has_hole(const reduction *self, int32_t leaf)
{
    int64_t period_ns = reader_stream(self->session, series_at(self, leaf)->stream)->period_ns;
    int64_t hole_ns = period_ns * 9 / 10 > EDGE_NS ? period_ns * 9 / 10 : EDGE_NS;
    int64_t missing_ns = self->over->length_ns - meter_sum(self->sums, leaf).measured_ns;
    if (missing_ns < hole_ns)
        return false;
    int64_t began_ns = first_sample_ns(self, leaf);
    const time_range *end = self->over->items + self->over->count;
    for (const time_range *one = self->over->items; one < end && one->from_ns < began_ns; one++)
        missing_ns -= (one->to_ns < began_ns ? one->to_ns : began_ns) - one->from_ns;
    return missing_ns >= hole_ns;
}

bool reduction_is_spoiled(const reduction *self, int32_t series)
{
    const hws_series_set *set = reader_series(self->session);
    hws_loss lost = reader_loss(self->session);
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(set, series, &count);
    for (size_t at = 0; lost.of[HWS_LOST_SAMPLES] > 0 && at < count; at++)
        if (has_hole(self, leaves[at]))
            return true;
    bool is_per_frame = self->per == PER_FRAME && hws_series_is_rate(series_at(self, series));
    return loss_spoils(&lost, set, series) || (is_per_frame && loss_touches(&lost, HWS_LOST_FRAMES));
}
