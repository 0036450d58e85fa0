#include "support/statistics.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

/* Summed as distances from the first value, so that equal values give exactly that value. */
double statistics_mean(const double *values, size_t count)
{
    double distances = 0;
    for (size_t at = 0; at < count; at++)
        distances += values[at] - values[0];
    return count > 0 ? values[0] + distances / (double)count : NAN;
}

static double squared_distances(const double *values, size_t count)
{
    double mean = statistics_mean(values, count);
    double sum = 0;
    for (size_t at = 0; at < count; at++)
        sum += (values[at] - mean) * (values[at] - mean);
    return sum;
}

double statistics_sample_deviation(const double *values, size_t count)
{
    return count > 1 ? sqrt(squared_distances(values, count) / (double)(count - 1)) : NAN;
}

double statistics_population_deviation(const double *values, size_t count)
{
    return count > 0 ? sqrt(squared_distances(values, count) / (double)count) : NAN;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

void statistics_sort(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
}

double statistics_median(double *values, size_t count)
{
    if (count == 0)
        return NAN;
    statistics_sort(values, count);
    return values[count / 2];
}

/* lgamma() writes a global, and requests run on several threads. */
static double log_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

/* The regularised incomplete beta function by its continued fraction (DLMF 8.17.22), summed with Lentz's
 * method. It converges quickly for x below (a + 1) / (a + b + 2). */
static double incomplete_beta(double x, double a, double b)
{
    double fraction = 1;
    double numerators = 1;
    double denominators = 0;
    for (int term = 1; term < 1000; term++) {
        double m = floor(term / 2.0);
        double d = x * (term % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m)) / ((a + term - 1) * (a + term));
        denominators = 1 / (1 + d * denominators);
        numerators = 1 + d / numerators;
        fraction *= numerators * denominators;
        if (fabs(numerators * denominators - 1) < 1e-14)
            break;
    }
    double log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b);
    return exp(a * log(x) + b * log1p(-x) - log_beta) / (a * fraction);
}

double student_two_sided_p(double t, double freedom)
{
    double a = freedom / 2;
    double x = freedom / (freedom + t * t);
    return x < (a + 1) / (a + 2.5) ? incomplete_beta(x, a, 0.5) : 1 - incomplete_beta(1 - x, 0.5, a);
}

/* Bisection on a logarithmic scale, since a strict p with one degree of freedom puts t in the millions. */
double student_critical_t(double p, double freedom)
{
    if (!(p > 0 && freedom > 0))
        return NAN;
    double low = 1e-6;
    double high = 1e12;
    while (high > low * (1 + 1e-9)) {
        double middle = sqrt(low * high);
        if (student_two_sided_p(middle, freedom) > p)
            low = middle;
        else
            high = middle;
    }
    return high;
}

enum { MOST_EXACT_PAIRS = 900 };

/* The normal curve has heavier tails than U, so this errs on the safe side. */
static rank_limit approximate_limit(size_t runs, size_t other_runs, double p)
{
    double pairs = (double)(runs * other_runs);
    double deviation = sqrt(pairs * (double)(runs + other_runs + 1) / 12);
    double limit = pairs / 2 - 0.5 - student_critical_t(p, 1000) * deviation;
    return limit >= 0 ? (rank_limit){(size_t)limit, p} : (rank_limit){0};
}

/* The orders with each U are counted by the Gaussian binomial coefficient, the product over i of
 * (1 - x^(other_runs + i)) / (1 - x^i). */
rank_limit mann_whitney_limit(size_t runs, size_t other_runs, double p)
{
    if (runs * other_runs > MOST_EXACT_PAIRS)
        return approximate_limit(runs, other_runs, p);
    size_t half = runs * other_runs / 2;
    int64_t orders[MOST_EXACT_PAIRS / 2 + 1] = {1};
    double all = 1;
    for (size_t i = 1; i <= runs; i++) {
        for (size_t u = half; u >= other_runs + i; u--)
            orders[u] -= orders[u - other_runs - i];
        for (size_t u = i; u <= half; u++)
            orders[u] += orders[u - i];
        all *= (double)(other_runs + i) / (double)i;
    }
    rank_limit limit = {0};
    for (size_t u = 0; u < half && limit.p + 2 * (double)orders[u] / all <= p; u++)
        limit = (rank_limit){u, limit.p + 2 * (double)orders[u] / all};
    return limit;
}

rank_limit sign_test_limit(size_t pairs, double p)
{
    rank_limit limit = {0};
    double chance = ldexp(2, -(int)pairs);
    for (size_t few = 0; few < pairs / 2 && limit.p + chance <= p; few++) {
        limit = (rank_limit){few, limit.p + chance};
        chance *= (double)(pairs - few) / (double)(few + 1);
    }
    return limit;
}
