/* A plot's points as JSON arrays. */
#ifndef QUERY_PLOT_JSON_H
#define QUERY_PLOT_JSON_H

#include "query/plot.h"

extern const char *const plot_figure_names[PLOT_FIGURES];

/* In ms from `origin_ns`, rounded down to a multiple of `grain_ns`. */
void plot_write_times(text *out, const plot *points, int64_t origin_ns, int64_t grain_ns);
void plot_write_figures(text *out, const plot *points, size_t series, plot_figure which);

#endif
