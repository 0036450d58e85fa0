#include "compare/change.h"

#include <math.h>

#include "support/statistics.h"

/* Runs that happen to count the same small number are not free of noise, so the variance is at least that of
 * rounding to a whole step. */
static double variance_of_mean(run_values runs)
{
    double deviation = statistics_sample_deviation(runs.values, runs.count);
    return fmax(deviation * deviation, runs.step * runs.step / 12) / (double)runs.count;
}

static double welch_margin(run_values base, run_values new, double p)
{
    double a = variance_of_mean(base);
    double b = variance_of_mean(new);
    if (a + b == 0)
        return 0;
    double share = a / (a + b);
    double freedom =
        1 / (share * share / (double)(base.count - 1) + (1 - share) * (1 - share) / (double)(new.count - 1));
    return student_critical_t(p, freedom) * sqrt(a + b);
}

static double percent_of(double difference, double base)
{
    return difference == 0 ? 0 : 100 * difference / fabs(base);
}

change change_estimate(run_values base, run_values new, size_t family)
{
    change result = {.base = statistics_mean(base.values, base.count),
                     .new = statistics_mean(new.values, new.count),
                     .margin = NAN,
                     .verdict = VERDICT_NOISE_UNKNOWN};
    double difference = result.new - result.base;
    if (base.count > 1 && new.count > 1) {
        result.margin = welch_margin(base, new, FALSE_ALARM_RATE / (double)family);
        result.verdict = difference > result.margin    ? VERDICT_HIGHER
                         : difference < -result.margin ? VERDICT_LOWER
                                                       : VERDICT_NO_CLEAR_CHANGE;
    }
    result.percent = percent_of(difference, result.base);
    result.low = percent_of(difference - result.margin, result.base);
    result.high = percent_of(difference + result.margin, result.base);
    return result;
}

const char *verdict_name(verdict which)
{
    static const char *const names[] = {"higher", "lower", "no clear change", "noise unknown"};
    return names[which];
}
