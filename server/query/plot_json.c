#include "query/plot_json.h"

const char *const plot_figure_names[PLOT_FIGURES] = {"value", "min", "max"};

void plot_write_times(text *out, const plot *points, int64_t origin_ns, int64_t grain_ns)
{
    text_add(out, "[");
    for (size_t at = 0; at < points->count; at++) {
        text_append(out, ",", at > 0);
        text_milliseconds(out, (points->times[at] - origin_ns) / grain_ns * grain_ns);
    }
    text_add(out, "]");
}

void plot_write_figures(text *out, const plot *points, size_t series, plot_figure which)
{
    text_add(out, "[");
    for (size_t at = 0; at < points->count; at++) {
        char *first = text_reserve(out, TEXT_NUMBER_SIZE + 1);
        if (first == NULL)
            return;
        *first = ',';
        out->length +=
            (size_t)(format_number(first + (at > 0), plot_figure_at(points, at, series, which)) - first);
    }
    text_add(out, "]");
}
