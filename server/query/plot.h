/* Steps become points to draw, here alone, for stored sessions and live views. A point is one step, or all
 * the steps that end in one bin: its value comes from their sums, and its peaks are theirs. */
#ifndef QUERY_PLOT_H
#define QUERY_PLOT_H

#include "query/track.h"

typedef enum plot_figure { PLOT_VALUE, PLOT_MIN, PLOT_MAX, PLOT_FIGURES } plot_figure;

typedef struct plot {
    const track *drawn;
    time_range range; /* Bins count from its start. */
    int64_t bin_ns;   /* 0 when each step is a point. */

    size_t count;
    int64_t *times;  /* Each point's end. */
    double *figures; /* By point, then series, then plot_figure. A gap is a point of NaNs at its end. */
    bool failed;     /* Memory ran out. */

    step last; /* Its times only. Both are 0 before the first. */
    int64_t bin_end_ns;
    bool is_open; /* Steps have been added that are not yet a point. */
    hws_sum *sums;
    peaks *peaks;
} plot;

/* Close it whatever this gives. */
bool plot_open(plot *self, const track *drawn, time_range range, int64_t bin_ns);
void plot_close(plot *self);

void plot_add(plot *self, const step *next);
/* Makes a point of the steps that wait for their bin's end. */
void plot_end_point(plot *self);

/* Whether time is missing between two steps. */
bool is_gap(const step *before, const step *after);

static inline double plot_figure_at(const plot *self, size_t point, size_t series, plot_figure which)
{
    return self->figures[(point * self->drawn->series.count + series) * PLOT_FIGURES + which];
}

#endif
