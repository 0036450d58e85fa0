#include "compare/change.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/statistics.h"

/* The most of the false-alarm rate that ranks may take. It lets four runs a side show a change. */
#define RANKS_SHARE 0.6
/* The part of the rest that goes to the means without outliers. */
#define OUTLIERS_SHARE 0.2
/* An outlier lies so far out that normal noise would put a run there this seldom. */
#define OUTLIER_CHANCE 1e-4

/* Runs in ascending order. */
typedef struct {
    const double *values;
    size_t count;
    double step;
} sorted_runs;

static sorted_runs sort_runs(run_values runs, double *room)
{
    memcpy(room, runs.values, runs.count * sizeof *room);
    statistics_sort(room, runs.count);
    return (sorted_runs){room, runs.count, runs.step};
}

static double middle_of(sorted_runs runs)
{
    return (runs.values[(runs.count - 1) / 2] + runs.values[runs.count / 2]) / 2;
}

/* Runs that happen to count the same small number are not free of noise, so the variance is at least that of
 * rounding to a whole step. */
static change_side describe(sorted_runs runs)
{
    double deviation = statistics_sample_deviation(runs.values, runs.count);
    return (change_side){.value = statistics_mean(runs.values, runs.count),
                         .variance = fmax(deviation * deviation, runs.step * runs.step / 12),
                         .least = runs.values[0],
                         .most = runs.values[runs.count - 1]};
}

static verdict verdict_of(double low, double high)
{
    return low > 0 ? VERDICT_HIGHER : high < 0 ? VERDICT_LOWER : VERDICT_NO_CLEAR_CHANGE;
}

/* Half the width of Welch's interval, with the Welch-Satterthwaite degrees of freedom. */
static double welch_margin(const change *found, size_t base_runs, size_t new_runs, double p)
{
    double a = found->base.variance / (double)base_runs;
    double b = found->new.variance / (double)new_runs;
    if (a + b == 0)
        return 0;
    double share = a / (a + b);
    double freedom =
        1 / (share * share / (double)(base_runs - 1) + (1 - share) * (1 - share) / (double)(new_runs - 1));
    return student_critical_t(p, freedom) * sqrt(a + b);
}

static change without_interval(sorted_runs base, sorted_runs new)
{
    return (change){describe(base), describe(new), .low = NAN, .high = NAN, .verdict = VERDICT_NOISE_UNKNOWN};
}

static change by_means(sorted_runs base, sorted_runs new, double p)
{
    change found = without_interval(base, new);
    if (base.count < 2 || new.count < 2)
        return found;
    double margin = welch_margin(&found, base.count, new.count, p);
    found.low = change_difference(&found) - margin;
    found.high = change_difference(&found) + margin;
    found.verdict = verdict_of(found.low, found.high);
    return found;
}

/* Leaves out the runs furthest from the median, as long as they lie beyond `reach`: one of three to seven
 * runs at most, and a quarter of more. */
static sorted_runs within(sorted_runs runs, double reach)
{
    double middle = middle_of(runs);
    for (size_t left = (runs.count + (runs.count == 3)) / 4; left > 0; left--) {
        double under = middle - runs.values[0];
        double over = runs.values[runs.count - 1] - middle;
        if (!(fmax(under, over) > reach))
            break;
        runs.values += under > over;
        runs.count--;
    }
    return runs;
}

/* The noise is that of both sides, judged without the runs under suspicion. */
static double outlier_reach(sorted_runs base, sorted_runs new)
{
    base = within(base, 0);
    new = within(new, 0);
    change trimmed = without_interval(base, new);
    return welch_margin(&trimmed, base.count, new.count, OUTLIER_CHANCE) *
           sqrt((double)(base.count < new.count ? base.count : new.count));
}

/* The difference new - base that has that rank, from 0, among those of all pairs of runs. */
static double ranked_difference(sorted_runs base, sorted_runs new, size_t rank)
{
    double low = new.values[0] - base.values[base.count - 1];
    double high = new.values[new.count - 1] - base.values[0];
    while (low < high) {
        /* Bisection, with both ends moved to differences that occur. */
        double guess = fmin(low + (high - low) / 2, nextafter(high, low));
        double under = low;
        double over = high;
        size_t at_most = 0;
        for (size_t n = 0, b = 0; n < new.count; n++) {
            while (b < base.count && guess < new.values[n] - base.values[b])
                b++;
            at_most += base.count - b;
            under = b < base.count ? fmax(under, new.values[n] - base.values[b]) : under;
            over = b > 0 ? fmin(over, new.values[n] - base.values[b - 1]) : over;
        }
        *(at_most > rank ? &high : &low) = at_most > rank ? under : over;
    }
    return low;
}

/* The interval that belongs to the Mann-Whitney test. It holds whatever the noise's shape. */
static change by_ranks(sorted_runs base, sorted_runs new, size_t rank)
{
    change found = {describe(base), describe(new), .by_rank = true};
    found.base.value = middle_of(base);
    found.new.value = middle_of(new);
    double difference = change_difference(&found);
    found.low = fmin(difference, ranked_difference(base, new, rank));
    found.high = fmax(difference, ranked_difference(base, new, base.count * new.count - 1 - rank));
    found.verdict = verdict_of(found.low, found.high);
    return found;
}

/* Three looks share the rate, and the first that is clear stands: the means, the means without outliers, and
 * the ranks. */
static change look_thrice(sorted_runs base, sorted_runs new, double p, bool paired)
{
    rank_limit ranks = paired ? sign_test_limit(new.count, RANKS_SHARE * p)
                              : mann_whitney_limit(base.count, new.count, RANKS_SHARE * p);
    change found = by_means(base, new, (p - ranks.p) * (1 - OUTLIERS_SHARE));
    if (found.verdict != VERDICT_NO_CLEAR_CHANGE)
        return found;
    double reach = outlier_reach(base, new);
    sorted_runs usual_base = within(base, reach);
    sorted_runs usual_new = within(new, reach);
    if (usual_base.count + usual_new.count < base.count + new.count)
        found = by_means(usual_base, usual_new, (p - ranks.p) * OUTLIERS_SHARE);
    if (change_is_clear(&found) || ranks.p == 0)
        return found;
    base.count = paired ? 1 : base.count;
    change ranked = by_ranks(base, new, ranks.pairs);
    return change_is_clear(&ranked) || ranked.high - ranked.low < (found.high - found.low) / 2 ? ranked
                                                                                               : found;
}

change change_estimate(run_values base, run_values new, size_t family)
{
    double room[2][CHANGE_MAX_RUNS];
    return look_thrice(sort_runs(base, room[0]), sort_runs(new, room[1]), FALSE_ALARM_RATE / (double)family,
                       false);
}

static double pair_distance(bool by_ratio, double base, double new)
{
    return by_ratio ? log(new / base) : new - base;
}

bool change_leaves_out_pair(const change *found, double base, double new)
{
    double distance = pair_distance(found->by_ratio, base, new);
    return distance < found->least_pair || distance > found->most_pair;
}

static double moved(const change *found, double distance)
{
    return found->by_ratio ? found->base.value * exp(distance) : found->base.value + distance;
}

/* From the pairs' distances back to the series' own unit. */
static change in_own_unit(change pairs, run_values base, run_values new)
{
    pairs.least_pair = pairs.new.least;
    pairs.most_pair = pairs.new.most;
    double kept[CHANGE_MAX_RUNS];
    size_t count = 0;
    for (size_t at = 0; at < base.count; at++)
        if (!change_leaves_out_pair(&pairs, base.values[at], new.values[at]))
            kept[count++] = pairs.by_ratio ? log(base.values[at] / base.values[0]) : base.values[at];
    double mean = statistics_mean(kept, count);
    double value = pairs.by_ratio ? base.values[0] * exp(mean) : mean;
    change found = pairs;
    found.base = (change_side){.value = value, .least = value, .most = value};
    found.new = (change_side){.value = moved(&found, pairs.new.value),
                              .variance = pairs.new.variance *(pairs.by_ratio ? value * value : 1),
                              .least = moved(&found, pairs.new.least),
                              .most = moved(&found, pairs.new.most)};
    found.low = moved(&found, pairs.low) - value;
    found.high = moved(&found, pairs.high) - value;
    return found;
}

/* The pairs' distances are judged against a side of zeros, which makes Welch's t the paired one and the ranks
 * a sign test. Drift is a factor, so ratios are used where every value allows it. */
change change_estimate_paired(run_values base, run_values new, size_t family)
{
    static const double zeros[CHANGE_MAX_RUNS];
    bool by_ratio = true;
    for (size_t at = 0; at < base.count; at++)
        by_ratio &= base.values[at] > 0 && new.values[at] > 0;
    double distances[CHANGE_MAX_RUNS];
    for (size_t at = 0; at < base.count; at++)
        distances[at] = pair_distance(by_ratio, base.values[at], new.values[at]);
    statistics_sort(distances, base.count);
    double step = hypot(base.step, new.step) / (by_ratio ? statistics_mean(base.values, base.count) : 1);
    change pairs = look_thrice((sorted_runs){zeros, base.count}, (sorted_runs){distances, base.count, step},
                               FALSE_ALARM_RATE / (double)family, true);
    pairs.by_ratio = by_ratio;
    return in_own_unit(pairs, base, new);
}

change change_of_means(run_values base, run_values new)
{
    double room[2][CHANGE_MAX_RUNS];
    return without_interval(sort_runs(base, room[0]), sort_runs(new, room[1]));
}

double change_percent(const change *found, double difference)
{
    return difference == 0 ? 0 : 100 * difference / fabs(found->base.value);
}

size_t change_runs_needed(const change *found, double size, size_t family, size_t least)
{
    double p = FALSE_ALARM_RATE / (double)family * (1 - RANKS_SHARE) * (1 - OUTLIERS_SHARE);
    for (size_t runs = least; runs <= CHANGE_MAX_RUNS; runs++)
        if (welch_margin(found, runs, runs, p) + welch_margin(found, runs, runs, 2 * (1 - 0.8)) < size)
            return runs;
    return 0;
}

const char *verdict_name(verdict which)
{
    static const char *const names[] = {"higher", "lower", "no clear change", "noise unknown", "cannot tell"};
    return names[which];
}
