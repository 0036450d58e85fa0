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

/* One of 200 series, with five runs a side at 2% noise. */
static change simulate(uint64_t *seed, double shift)
{
    double runs[2][5];
    for (size_t at = 0; at < 5; at++) {
        runs[0][at] = 100 * (1 + 0.02 * normal(seed));
        runs[1][at] = 100 * (1 + shift) * (1 + 0.02 * normal(seed));
    }
    return change_estimate((run_values){runs[0], 5}, (run_values){runs[1], 5}, 200);
}

START_TEST(at_most_one_in_twenty_comparisons_of_equal_sides_raises_any_alarm)
{
    uint64_t seed = 1;
    int alarmed = 0;
    for (int comparison = 0; comparison < 400; comparison++) {
        bool any = false;
        for (int series = 0; series < 200; series++)
            any |= simulate(&seed, 0).verdict != VERDICT_NO_CLEAR_CHANGE;
        alarmed += any;
    }
    printf("false alarms in %d of 400 comparisons\n", alarmed);
    ck_assert_int_le(alarmed, 20);
    ck_assert_int_gt(alarmed, 0);
}
END_TEST

START_TEST(a_shift_of_15_percent_is_found_nine_times_in_ten)
{
    uint64_t seed = 2;
    int found = 0;
    for (int comparison = 0; comparison < 2000; comparison++)
        found += simulate(&seed, 0.15).verdict == VERDICT_HIGHER;
    printf("found in %d of 2000 comparisons\n", found);
    ck_assert_int_ge(found, 1800);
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
      a_shift_of_15_percent_is_found_nine_times_in_ten, rules_are_read_as_people_type_them,
      a_rule_that_could_be_misread_is_refused, quantities_take_the_prefix_that_suits_them)
