#include "query/plot.h"

#include <stdlib.h>

#include "support/array.h"

bool plot_open(plot *self, const track *drawn, time_range range, int64_t bin_ns)
{
    *self = (plot){.drawn = drawn,
                   .range = range,
                   .bin_ns = bin_ns,
                   .sums = track_new_sums(drawn),
                   .peaks = calloc(drawn->series.count + 1, sizeof *self->peaks)};
    self->failed = self->sums == NULL || self->peaks == NULL;
    for (size_t at = 0; !self->failed && at < drawn->series.count; at++)
        self->peaks[at] = NO_PEAKS;
    return !self->failed;
}

void plot_close(plot *self)
{
    free(self->times);
    free(self->figures);
    free(self->sums);
    free(self->peaks);
}

/* Less than half a sample is only the time that a source takes between two readings. */
bool is_gap(const step *before, const step *after)
{
    int64_t gap_ns = after->start_ns - before->end_ns;
    return before->end_ns > 0 && (gap_ns > (before->end_ns - before->start_ns) / 2 ||
                                  gap_ns > (after->end_ns - after->start_ns) / 2);
}

/* With no steps added since the point before, this one is a gap. */
static void add_point(plot *self, int64_t at_ns)
{
    const track *drawn = self->drawn;
    size_t width = drawn->series.count * PLOT_FIGURES;
    self->failed = self->failed || !ARRAY_GROW(self->times, self->count) ||
                   !array_grow(&self->figures, self->count, width * sizeof *self->figures);
    if (self->failed)
        return;
    double *figures = self->figures + self->count * width;
    self->times[self->count++] = at_ns;
    for (size_t at = 0; at < drawn->series.count; at++, figures += PLOT_FIGURES) {
        figures[PLOT_VALUE] = self->is_open ? track_read(drawn, at, self->sums).value : NAN;
        /* What has no rate means something else in a step than in the point. */
        bool has_peaks =
            (hws_series_set_get(drawn->layout.set, drawn->series.indexes[at])->traits & HWS_NO_RATE) == 0;
        figures[PLOT_MIN] = has_peaks ? self->peaks[at].low : figures[PLOT_VALUE];
        figures[PLOT_MAX] = has_peaks ? self->peaks[at].high : figures[PLOT_VALUE];
        self->peaks[at] = NO_PEAKS;
    }
    track_clear_sums(drawn, self->sums);
    self->is_open = false;
}

void plot_end_point(plot *self)
{
    if (self->is_open)
        add_point(self, self->last.end_ns);
}

void plot_add(plot *self, const step *next)
{
    if (next->end_ns > self->bin_end_ns) {
        plot_end_point(self);
        /* In bins a gap is drawn when it leaves one empty, so that it never adds to the number of points. */
        if (self->bin_ns == 0 ? is_gap(&self->last, next)
                              : self->last.end_ns > 0 && next->start_ns >= self->bin_end_ns + self->bin_ns)
            add_point(self, next->start_ns);
        if (self->bin_ns > 0)
            self->bin_end_ns = self->range.from_ns +
                               ((next->end_ns - self->range.from_ns - 1) / self->bin_ns + 1) * self->bin_ns;
    }
    if (self->failed)
        return;
    track_add_step(self->drawn, next, range_length(step_within(next, self->range)), self->sums);
    for (size_t at = 0; at < self->drawn->series.count; at++)
        peaks_merge(&self->peaks[at], track_peaks(self->drawn, at, next));
    self->is_open = true;
    self->last = (step){.start_ns = next->start_ns, .end_ns = next->end_ns};
}
