/* The core on its own: this file's registry takes the place of the library's. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/source.h"
#include "support/suite.h"

/* Each tick counts 6 apples and 3 pears, of which the pears ran for half of the time. */
static hws_ring *ring;
static const hws_counter counters[] = {
    {"fruit.apples", HWS_COUNT, .presets = "overview fruit.basket"},
    {"fruit.ripe-pears", HWS_COUNT},
    {"fruit.ratio", HWS_DERIVED, .formula = "apples / ripe-pears", .presets = "fruit.basket"},
    {"fruit.mangoes", HWS_COUNT, .presets = "fruit.basket", .status = HWS_ERR_DENIED,
     .reason = "out of season", .remedy = "wait"},
};

static void list(const hws_query *query)
{
    for (size_t at = 0; at < sizeof counters / sizeof *counters; at++)
        hws_offer(query, &counters[at]);
}

static hws_status open_source(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                              hws_error *error)
{
    const hws_column columns[] = {{"fruit.enabled", .is_time = true},
                                  {"fruit.running", .is_time = true},
                                  {"fruit.apples"},
                                  {"fruit.ripe-pears", .enabled = 1, .running = 2}};
    pace->ticks = true;
    return hws_add_stream(output, &(hws_stream_plan){columns, 4}, &ring, error);
}

static void tick(void *self, const hws_interval *interval)
{
    int64_t *values = hws_row_begin(ring);
    if (values == NULL)
        return;
    memcpy(values, (int64_t[]){100, 50, 6, 3}, 4 * sizeof *values);
    hws_row_commit(ring, interval->start_ns, interval->end_ns);
}

static const hws_source fruit = {"fruit", (const hws_preset[]){{"fruit.basket"}, {NULL}}, .list = list,
                                 .open = open_source, .tick = tick};
const hws_source *const hws_sources[] = {&fruit, NULL};
const hws_preset *const hws_shared_presets[] = {NULL};

static hws_os native;
static hws_os clocks;
static int64_t slept_ns;
static hws_context *context;

static int64_t now_after_sleep(const hws_os *os, int clock)
{
    return os->inner->now(os->inner, clock) +
           (clock == CLOCK_BOOTTIME ? __atomic_load_n(&slept_ns, __ATOMIC_RELAXED) : 0);
}

static hws_status try_open(hws_sampler_options options, hws_sampler **sampler, hws_error *error)
{
    native = hws_os_native();
    clocks = hws_os_layer(&native);
    clocks.now = now_after_sleep;
    if (context == NULL)
        ck_assert_int_eq(hws_context_open(&(hws_context_options){.os = &clocks}, &context, NULL), HWS_OK);
    return hws_sampler_open(context, &options, sampler, error);
}

static hws_sampler *started(hws_sampler_options options)
{
    hws_sampler *sampler = NULL;
    hws_error error = {0};
    ck_assert_msg(try_open(options, &sampler, &error) == HWS_OK, "%s", error.cause);
    ck_assert_int_eq(hws_sampler_start(sampler, NULL), HWS_OK);
    return sampler;
}

typedef struct {
    int64_t rows, covered_ns, gap_ns, end_ns;
    char note[256];
} seen;

static void on_rows(void *self, int32_t stream, const int64_t *row, size_t count)
{
    for (seen *s = self; count > 0; count--, row += HWS_ROW_HEAD + 4) {
        s->gap_ns += s->rows++ > 0 ? row[HWS_ROW_START] - s->end_ns : 0;
        s->covered_ns += row[HWS_ROW_END] - row[HWS_ROW_START];
        s->end_ns = row[HWS_ROW_END];
    }
}

static void on_event(void *self, const hws_event *event)
{
    seen *s = self;
    snprintf(s->note, sizeof s->note, "%s; %s", event->name, event->detail);
}

static void drain_until(hws_sampler *sampler, seen *s, int64_t rows)
{
    do {
        usleep(1000);
        hws_sampler_drain(sampler, &(hws_sink){s, .rows = on_rows, .event = on_event});
    } while (s->rows < rows);
}

static double value_of(const hws_sampler *sampler, const char *name)
{
    double value = NAN;
    ck_assert_int_eq(hws_sampler_value(sampler, hws_counter_id(name), &value), HWS_OK);
    return value;
}

START_TEST(a_multiplexed_count_is_kept_raw_and_shown_scaled)
{
    hws_sampler *sampler = started((hws_sampler_options){.counters = " RATIO , twice = 2 * Ripe_Pears"});
    ck_assert_int_eq(hws_sampler_sample(sampler, NULL), HWS_OK);
    int64_t raw = 0;
    ck_assert_int_eq(hws_sampler_raw(sampler, hws_counter_id("fruit.ripe-pears"), &raw), HWS_OK);
    ck_assert_int_eq(raw, 3);
    ck_assert_double_eq(value_of(sampler, "fruit.ripe-pears"), 6);
    ck_assert_double_eq(value_of(sampler, "fruit.ratio"), 1);
    ck_assert_double_eq(value_of(sampler, "user.twice"), 12);
    hws_sampler_close(sampler);
}
END_TEST

START_TEST(a_name_that_cannot_be_had_fails_but_a_preset_only_says_so)
{
    hws_sampler *sampler = NULL;
    hws_error error = {0};
    ck_assert_int_eq(try_open((hws_sampler_options){.counters = "apples,x=mangoes/2"}, &sampler, &error),
                     HWS_ERR_DENIED);
    ck_assert_str_eq(error.cause, "user.x cannot be measured: out of season");
    ck_assert_int_eq(try_open((hws_sampler_options){.counters = "aples"}, &sampler, &error),
                     HWS_ERR_UNKNOWN_COUNTER);
    ck_assert_ptr_nonnull(strstr(error.remedy, "fruit.apples"));

    seen s = {0};
    sampler = started((hws_sampler_options){.counters = "basket", .interval_ns = 1000000});
    drain_until(sampler, &s, 1);
    ck_assert_str_eq(s.note, "Left out fruit.mangoes: out of season; wait");
    hws_sampler_close(sampler);
}
END_TEST

START_TEST(rows_cover_the_whole_run_and_its_last_partial_interval)
{
    seen s = {0};
    hws_sampler *sampler = started((hws_sampler_options){.interval_ns = HWS_MAX_INTERVAL_NS});
    hws_sampler_stop(sampler);
    drain_until(sampler, &s, 1);
    hws_progress progress = hws_sampler_progress(sampler);
    ck_assert_int_eq(progress.samples, 1);
    ck_assert_int_eq(s.covered_ns, progress.stop_ns - progress.start_ns);
    hws_sampler_close(sampler);
}
END_TEST

START_TEST(every_interval_due_is_delivered_or_counted_as_lost)
{
    seen s = {0};
    hws_sampler *sampler = started((hws_sampler_options){.interval_ns = 1000000, .duration_ns = 100000000});
    while (!hws_sampler_progress(sampler).finished)
        usleep(1000);
    hws_sampler_stop(sampler);
    drain_until(sampler, &s, 1);
    hws_progress progress = hws_sampler_progress(sampler);
    ck_assert_int_eq(progress.samples + progress.lost_samples, 100);
    ck_assert_int_eq(s.gap_ns, 0);
    hws_sampler_close(sampler);
}
END_TEST

START_TEST(a_suspend_is_a_gap_and_not_lost_samples)
{
    const int64_t hour_ns = INT64_C(3600000000000);
    seen s = {0};
    hws_sampler *sampler = started((hws_sampler_options){.interval_ns = 1000000});
    drain_until(sampler, &s, 2);
    __atomic_store_n(&slept_ns, hour_ns, __ATOMIC_RELAXED);
    drain_until(sampler, &s, s.rows + 3);
    hws_sampler_stop(sampler);
    drain_until(sampler, &s, 0);
    ck_assert_double_eq_tol((double)s.gap_ns, (double)hour_ns, 1e9);
    ck_assert_int_lt(hws_sampler_progress(sampler).lost_samples, hour_ns / 1000000 / 100);
    hws_sampler_close(sampler);
}
END_TEST

START_TEST(a_formula_over_a_window_is_a_ratio_of_sums)
{
    hws_series_set *set = hws_series_set_new();
    hws_series series = {"a.top",     HWS_COUNT,           .unit = "",
                         .group = "", .description = "",   .formula = "",
                         .scale = 1,  .enabled = HWS_NONE, .running = HWS_NONE};
    ck_assert_int_eq(hws_series_set_add(set, &series, NULL), HWS_OK);
    series.name = "a.bottom";
    series.column = 1;
    ck_assert_int_eq(hws_series_set_add(set, &series, NULL), HWS_OK);
    series.name = "a.ratio";
    series.kind = HWS_DERIVED;
    series.formula = "a.top / a.bottom";
    ck_assert_int_eq(hws_series_set_add(set, &series, NULL), HWS_OK);

    hws_sum sums[3] = {{0}};
    ck_assert_double_nan(hws_series_read(set, 2, sums).value);
    const int64_t rows[][2] = {{10, 1}, {10, 9}, {HWS_NOT_MEASURED, HWS_NOT_MEASURED}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 2; column++)
            hws_sum_add(&sums[column], HWS_COUNT, rows[row][column], 1000000000, 1000000000);
    ck_assert_double_eq(hws_series_read(set, 2, sums).value, 2);
    ck_assert_double_eq(hws_series_read(set, 0, sums).value, 10);
    hws_series_set_free(set);
}
END_TEST

START_TEST(lists_split_on_commas_outside_brackets_and_pmu_terms)
{
    const char *list = " a ,,pmu/event=1,umask=2/u, x=max(b,c)/d ,e\r\nf";
    const char *expected[] = {"a", "pmu/event=1,umask=2/u", "x=max(b,c)/d", "e", "f", ""};
    for (size_t at = 0; at < sizeof expected / sizeof *expected; at++) {
        char item[64];
        hws_next_list_item(&list, item, sizeof item);
        ck_assert_str_eq(item, expected[at]);
    }
}
END_TEST

TESTS(a_multiplexed_count_is_kept_raw_and_shown_scaled,
      a_name_that_cannot_be_had_fails_but_a_preset_only_says_so,
      rows_cover_the_whole_run_and_its_last_partial_interval,
      every_interval_due_is_delivered_or_counted_as_lost, a_suspend_is_a_gap_and_not_lost_samples,
      a_formula_over_a_window_is_a_ratio_of_sums, lists_split_on_commas_outside_brackets_and_pmu_terms)
