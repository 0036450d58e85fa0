#include "stat/run_statistics.h"

#include <math.h>

#include "support/statistics.h"

/* An outlier has a modified z-score (Iglewicz and Hoaglin) above 3.5. It must also lie 5% from the median,
 * since nearly constant counts would give a high score to the least difference. */
#define OUTLIER_DEVIATIONS (3.5 / 0.6745)
#define OUTLIER_LEAST_SHARE 0.05
enum { OUTLIER_LEAST_RUNS = 5 };

/* The run's own value, so that an integer keeps all its digits. */
static run_value run_with(const run_series *series, double value)
{
    for (size_t run = 0; run < series->runs; run++)
        if (series->values[run].value == value)
            return series->values[run];
    return RUN_NOT_MEASURED;
}

run_statistics run_statistics_of(const run_series *series)
{
    double values[STAT_MAX_RUNS];
    size_t count = run_series_measured(series, 0, series->runs, values);
    double median = statistics_median(values, count);
    run_statistics figures = {.mean = statistics_mean(values, count),
                              .stddev = statistics_population_deviation(values, count),
                              .min = run_with(series, count > 0 ? values[0] : NAN),
                              .median = run_with(series, median),
                              .max = run_with(series, count > 0 ? values[count - 1] : NAN),
                              .coverage = run_series_coverage(series, 0, series->runs),
                              .outlier_distance = INFINITY};
    for (size_t at = 0; at < count; at++)
        values[at] = fabs(values[at] - median);
    if (count >= OUTLIER_LEAST_RUNS)
        figures.outlier_distance =
            fmax(OUTLIER_DEVIATIONS * statistics_median(values, count), OUTLIER_LEAST_SHARE * fabs(median));
    return figures;
}

bool run_is_outlier(const run_statistics *figures, run_value one)
{
    return fabs(one.value - figures->median.value) > figures->outlier_distance;
}
