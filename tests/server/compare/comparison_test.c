/* The comparison's statistics, and the syntax of a gate's rules. */
#include <math.h>

#include "compare/change.h"
#include "compare/rule.h"
#include "support/quantity.h"
#include "support/statistics.h"
#include "support/suite.h"
#include "support/synthetic.h"

START_TEST(critical_values_are_those_of_the_printed_tables)
{
    static const double table[][3] = {
        {0.05, 1, 12.706}, {0.05, 4, 2.776}, {0.05, 8, 2.306},  {0.05, 30, 2.042}, {0.01, 2, 9.925},
        {0.01, 10, 3.169}, {0.2, 5, 1.476},  {0.002, 4, 7.173}, {0.002, 8, 4.501}, {0.05, 100, 1.984}};
    for (size_t at = 0; at < sizeof table / sizeof *table; at++)
        ck_assert_double_eq_tol(student_critical_t(table[at][0], table[at][1]), table[at][2], 0.0005);
    /* The far tail, where one and two degrees of freedom have closed forms. */
    double p = 1e-7;
    ck_assert_double_eq_tol(student_critical_t(p, 1) * tan(M_PI * p / 2), 1, 1e-6);
    ck_assert_double_eq_tol(student_critical_t(p, 2) / sqrt(2 / (p * (2 - p)) - 2), 1, 1e-6);
}
END_TEST

START_TEST(the_figures_of_runs_follow_their_definitions)
{
    double values[] = {9, 2, 4, 4, 4, 5, 5, 7};
    ck_assert_double_eq(statistics_mean(values, 8), 5);
    ck_assert_double_eq(statistics_population_deviation(values, 8), 2);
    ck_assert_double_eq_tol(statistics_sample_deviation(values, 8), sqrt(32.0 / 7), 1e-12);
    ck_assert_double_eq(statistics_median(values, 8), 5);
    ck_assert_double_nan(statistics_mean(values, 0));
    ck_assert_double_nan(statistics_sample_deviation(values, 1));
}
END_TEST

static double normal(uint64_t *seed)
{
    double radius = sqrt(-2 * log((double)(1 + random_below(seed, 1 << 30)) / (1 << 30)));
    return radius * cos(2 * M_PI * (double)random_below(seed, 1 << 30) / (1 << 30));
}

START_TEST(rank_limits_are_those_of_the_printed_tables)
{
    static const size_t table[][3] = {{4, 4, 0},    {5, 5, 2},   {3, 7, 1},
                                      {10, 10, 23}, {8, 15, 29}, {20, 20, 127}};
    for (size_t at = 0; at < sizeof table / sizeof *table; at++)
        ck_assert_uint_eq(mann_whitney_limit(table[at][0], table[at][1], 0.05).pairs, table[at][2]);
    ck_assert_double_eq_tol(mann_whitney_limit(5, 5, 0.01).p, 2.0 / 252, 1e-12);
    ck_assert_double_eq(mann_whitney_limit(3, 3, 0.05).p, 0);
    ck_assert_double_eq_tol((double)mann_whitney_limit(40, 40, 0.05).pairs, 596, 2.5);
}
END_TEST

static double uniform(uint64_t *seed)
{
    return (double)(1 + random_below(seed, 1 << 30)) / (1 << 30);
}

typedef enum { NORMAL, STUDENT, SLOW_RUNS, ONE_OUTLIER, NOISES } noise;

static const char *const noise_names[NOISES] = {"normal", "Student's t, 2 degrees", "a tenth of runs slow",
                                                "one slow new run"};

/* At a scale of 2%. A slow run takes up to ten times as long. */
static double noisy(uint64_t *seed, noise kind, bool is_first_new)
{
    double usual = 0.02 * normal(seed);
    if (kind == STUDENT)
        return 1 + usual / sqrt(-log(uniform(seed)));
    bool is_slow = kind == SLOW_RUNS ? uniform(seed) < 0.1 : kind == ONE_OUTLIER && is_first_new;
    return 1 + usual + (is_slow ? 1 + 8 * uniform(seed) : 0);
}

static verdict simulate(uint64_t *seed, noise kind, size_t runs, size_t family, double shift)
{
    double values[2][CHANGE_MAX_RUNS];
    for (size_t at = 0; at < runs; at++) {
        values[0][at] = noisy(seed, kind, false);
        values[1][at] = (1 + shift) * noisy(seed, kind, at == 0);
    }
    return change_estimate((run_values){values[0], runs}, (run_values){values[1], runs}, family).verdict;
}

static const struct {
    size_t runs;
    size_t family;
    int comparisons;
    int least_found[NOISES]; /* In percent, of a shift of 15%. */
} designs[] = {{5, 1, 2000, {99, 90, 85, 99}},
               {10, 1, 2000, {99, 99, 90, 99}},
               {5, 20, 400, {99, 60, 65, 75}},
               {5, 200, 100, {90, 35, 45, 45}}};

START_TEST(at_most_one_in_twenty_comparisons_of_equal_sides_raises_any_alarm)
{
    uint64_t seed = 1;
    for (size_t at = 0; at < sizeof designs / sizeof *designs; at++)
        for (noise kind = 0; kind < NOISES; kind++) {
            int alarmed = 0;
            for (int comparison = 0; comparison < designs[at].comparisons; comparison++) {
                bool any = false;
                for (size_t series = 0; series < designs[at].family; series++)
                    any |= simulate(&seed, kind, designs[at].runs, designs[at].family, 0) !=
                           VERDICT_NO_CLEAR_CHANGE;
                alarmed += any;
            }
            printf("%zu runs, %zu series, %s: false alarms in %d of %d\n", designs[at].runs,
                   designs[at].family, noise_names[kind], alarmed, designs[at].comparisons);
            ck_assert_int_le(alarmed, designs[at].comparisons / 20);
        }
}
END_TEST

START_TEST(a_shift_of_15_percent_is_found_whatever_the_tails)
{
    uint64_t seed = 2;
    for (size_t at = 0; at < sizeof designs / sizeof *designs; at++)
        for (noise kind = 0; kind < NOISES; kind++) {
            int found = 0;
            for (int comparison = 0; comparison < 2000; comparison++)
                found += simulate(&seed, kind, designs[at].runs, designs[at].family, 0.15) == VERDICT_HIGHER;
            printf("%zu runs, %zu series, %s: found in %.1f%%\n", designs[at].runs, designs[at].family,
                   noise_names[kind], found / 20.0);
            ck_assert_int_ge(found, 20 * designs[at].least_found[kind]);
        }
}
END_TEST

/* R's t.test gives -3.3654832 to 0.2054832 for these at 95%, with 17.776 degrees of freedom. */
START_TEST(the_interval_of_ordinary_runs_is_welchs)
{
    static const double second[] = {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};
    static const double first[] = {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0};
    change found = change_estimate((run_values){second, 10}, (run_values){first, 10}, 1);
    double p = 0.8 * (0.05 - mann_whitney_limit(10, 10, 0.03).p);
    double margin = 1.7854832 * student_critical_t(p, 17.776) / student_critical_t(0.05, 17.776);
    ck_assert_double_eq_tol(found.low, -1.58 - margin, 1e-4);
    ck_assert_double_eq_tol(found.high, -1.58 + margin, 1e-4);
}
END_TEST

START_TEST(runs_that_do_not_overlap_are_a_change_however_wild)
{
    static const double base[] = {10, 11, 9, 10, 12};
    static const double wild[] = {20, 2000, 25, 300, 1500};
    change found = change_estimate((run_values){base, 5}, (run_values){wild, 5}, 1);
    ck_assert(found.by_rank && found.verdict == VERDICT_HIGHER);
    /* The second least and the second greatest of the 25 differences. */
    ck_assert(found.low == 9 && found.high == 1990 && found.base.value == 10 && found.new.value == 300);
    ck_assert(change_estimate((run_values){wild, 4}, (run_values){base, 4}, 1).verdict == VERDICT_LOWER);
}
END_TEST

/* Twelve pairs in balanced order, each run 4% slower than the last. */
static change simulate_pairs(uint64_t *seed, noise kind, double shift)
{
    double values[2][12];
    for (size_t run = 0; run < 24; run++) {
        size_t side = (run / 2 + run) % 2;
        values[side][run / 2] =
            pow(1.04, (double)run) * (side == 1 ? 1 + shift : 1) * noisy(seed, kind, run == 1);
    }
    return change_estimate_paired((run_values){values[0], 12}, (run_values){values[1], 12}, 1);
}

START_TEST(pairs_cancel_a_drift_that_hides_a_change_from_means)
{
    uint64_t seed = 4;
    for (noise kind = 0; kind < NOISES; kind++) {
        int alarmed = 0;
        int found = 0;
        for (int comparison = 0; comparison < 1000; comparison++) {
            alarmed += simulate_pairs(&seed, kind, 0).verdict != VERDICT_NO_CLEAR_CHANGE;
            found += simulate_pairs(&seed, kind, 0.16).verdict == VERDICT_HIGHER;
        }
        printf("12 drifting pairs, %s: false alarms in %d and found in %d of 1000\n", noise_names[kind],
               alarmed, found);
        ck_assert_int_le(alarmed, 50);
        ck_assert_int_ge(found, kind == SLOW_RUNS ? 850 : 990);
    }
}
END_TEST

/* R's paired t.test gives -2.4598858 to -0.7001142 for its sleep data. */
START_TEST(the_interval_of_pairs_is_the_paired_t)
{
    static const double second[] = {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};
    static const double first[] = {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0};
    change found = change_estimate_paired((run_values){second, 10}, (run_values){first, 10}, 1);
    ck_assert_double_eq_tol(sign_test_limit(10, 0.03).p, 22.0 / 1024, 1e-12);
    double margin =
        0.8798858 * student_critical_t(0.8 * (0.05 - 22.0 / 1024), 9) / student_critical_t(0.05, 9);
    ck_assert_double_eq_tol(found.low, -1.58 - margin, 1e-4);
    ck_assert_double_eq_tol(found.high, -1.58 + margin, 1e-4);
}
END_TEST

START_TEST(the_runs_that_are_asked_for_do_tell)
{
    uint64_t seed = 3;
    change pilot = {.base.variance = 0.02 * 0.02, .new.variance = 0.02 * 0.02};
    size_t runs = change_runs_needed(&pilot, 0.02, 1, 2);
    int found[2] = {0};
    for (int comparison = 0; comparison < 500; comparison++)
        for (size_t share = 1; share <= 2; share++)
            found[share - 1] += simulate(&seed, NORMAL, runs / share, 1, 0.02) == VERDICT_HIGHER;
    ck_assert_msg(found[0] >= 400 && found[1] < 400, "%zu runs find %d, half of them %d", runs, found[0],
                  found[1]);
    ck_assert_uint_eq(change_runs_needed(&pilot, 0.001, 1, 2), 0);
}
END_TEST

START_TEST(rules_are_read_as_people_type_them)
{
    static const struct {
        const char *typed;
        const char *unit;
        int direction;
        limit_kind kind;
        double value;
    } cases[] = {
        {"x>+5%", "", 1, LIMIT_PERCENT_CHANGE, 5},
        {" x > + 5 % \r\n", "", 1, LIMIT_PERCENT_CHANGE, 5},
        {"'x>5 percent'", "ns", 1, LIMIT_PERCENT_CHANGE, 5},
        {"x<5%", "fps", -1, LIMIT_PERCENT_CHANGE, -5},
        {"“x ≤ −2,5\u00a0%”", "", -1, LIMIT_PERCENT_CHANGE, -2.5},
        {"x>90%", "%", 1, LIMIT_BUDGET, 90},
        {"x>+5%", "%", 1, LIMIT_PERCENT_CHANGE, 5},
        {"x=>58 FPS", "fps", 1, LIMIT_BUDGET, 58},
        {"x<-2", "fps", -1, LIMIT_DIFFERENCE, -2},
        {"x>16.5ms", "ns/frame", 1, LIMIT_BUDGET, 16.5e6},
        {"x>500 µs", "ms", 1, LIMIT_BUDGET, 0.5},
        {"x>2 GB/s", "bytes/s", 1, LIMIT_BUDGET, 2e9},
        {"x>+1MiB", "bytes", 1, LIMIT_DIFFERENCE, 1048576},
        {"x>12M cycles/frame", "cycles/frame", 1, LIMIT_BUDGET, 12e6},
        {"x>1,200,000", "", 1, LIMIT_BUDGET, 1.2e6},
        {"x>1_000", "/s", 1, LIMIT_BUDGET, 1000},
        {"x>.5e3", "", 1, LIMIT_BUDGET, 500},
        {"x>0,125", "", 1, LIMIT_BUDGET, 0.125},
    };
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        rule parsed;
        rule_limit limit = {0};
        problem why = {0};
        ck_assert_msg(rule_parse(cases[at].typed, &parsed, &why) &&
                          rule_limit_in(&parsed, cases[at].unit, &limit, &why),
                      "%s", why.message);
        ck_assert_str_eq(parsed.series, "x");
        ck_assert_msg(parsed.direction == cases[at].direction && limit.kind == cases[at].kind &&
                          limit.value == cases[at].value,
                      "%s gave %g", cases[at].typed, limit.value);
    }
}
END_TEST

START_TEST(a_rule_that_could_be_misread_is_refused)
{
    static const char *const cases[][2] = {
        {"", ""},           {"x", ""},         {">5", ""},        {"x>", ""},     {"x=5", ""},
        {"x>five", ""},     {"x>nan", ""},     {"x>1e999", ""},   {"x>0x10", ""}, {"x>1,000", ""},
        {"x>1.2.3", ""},    {"x>1.000,5", ""}, {"x>5,y>6", ""},   {"x>+-5%", ""}, {"x>5m", "ns"},
        {"x>5ms", "bytes"}, {"x>5/s", ""},     {"x>5 apples", ""}};
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        rule parsed;
        rule_limit limit;
        problem why = {0};
        ck_assert_msg(!rule_parse(cases[at][0], &parsed, &why) ||
                          !rule_limit_in(&parsed, cases[at][1], &limit, &why),
                      "%s was accepted", cases[at][0]);
        ck_assert_int_eq(why.code, PROBLEM_INVALID);
    }
}
END_TEST

START_TEST(quantities_take_the_prefix_that_suits_them)
{
    ck_assert_str_eq(quantity(16666667, "ns/frame").text, "16.67 ms/frame");
    ck_assert_str_eq(quantity(7.2e12, "ns").text, "7200 s");
    ck_assert_str_eq(quantity(999.96e6, "bytes/s").text, "1 GB/s");
    ck_assert_str_eq(quantity(-12346, "cycles").text, "-12.35 k cycles");
    ck_assert_str_eq(quantity(95, "%").text, "95%");
    ck_assert_str_eq(quantity(NAN, "W").text, "-");
}
END_TEST

TESTS(critical_values_are_those_of_the_printed_tables, the_figures_of_runs_follow_their_definitions,
      at_most_one_in_twenty_comparisons_of_equal_sides_raises_any_alarm,
      a_shift_of_15_percent_is_found_whatever_the_tails, rank_limits_are_those_of_the_printed_tables,
      the_interval_of_ordinary_runs_is_welchs, runs_that_do_not_overlap_are_a_change_however_wild,
      the_runs_that_are_asked_for_do_tell, pairs_cancel_a_drift_that_hides_a_change_from_means,
      the_interval_of_pairs_is_the_paired_t, rules_are_read_as_people_type_them,
      a_rule_that_could_be_misread_is_refused, quantities_take_the_prefix_that_suits_them)
