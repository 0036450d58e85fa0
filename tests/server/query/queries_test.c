/* Sums, points and summaries, each against a plain loop over the samples that went in. */
#include <stdlib.h>

#include "bytes.h"
#include "query/meter.h"
#include "support/series_json.h"
#include "support/stored.h"
#include "support/suite.h"

/* All that the writer was given. */
static struct {
    hws_series_set *set;
    size_t strides[4];
    byte_buffer rows[4];
    time_range loads[1000];
    size_t load_count;
} truth;

static store *sessions;
static uint64_t chance = 11;

static void keep_stream(void *self, int32_t index, const hws_stream *stream)
{
    truth.strides[index] = HWS_ROW_HEAD + stream->width;
}

static void keep_series(void *self, int32_t index, const hws_series *series)
{
    hws_series_set_add(truth.set, series, NULL);
}

static void keep_rows(void *self, int32_t stream, const int64_t *rows, size_t count)
{
    buffer_append(&truth.rows[stream], rows, count * truth.strides[stream] * sizeof *rows);
}

static void keep_event(void *self, const hws_event *event)
{
    if (event->kind == HWS_EVENT_SPAN)
        truth.loads[truth.load_count++] = (time_range){event->start_ns, event->end_ns};
}

static void record_truth(int64_t samples, void (*on_commit)(void *, int64_t, const hws_progress *))
{
    truth.set = hws_series_set_new();
    sessions = open_store(new_store_path());
    hws_sink observer = {NULL, keep_stream, keep_series, keep_rows, keep_event};
    record_plan(sessions, (synthetic_plan){.interval_ns = NS_PER_MS,
                                           .samples = samples,
                                           .series = 4,
                                           .varied = true,
                                           .observer = &observer,
                                           .on_commit = on_commit});
}

/* The stream's row after `row`, its first for NULL, or NULL at the end. */
static const int64_t *row_after(int32_t stream, const int64_t *row)
{
    const byte_buffer *rows = &truth.rows[stream];
    row = row != NULL ? row + truth.strides[stream] : (const int64_t *)rows->data;
    return (const uint8_t *)row < rows->data + rows->size ? row : NULL;
}

static int32_t stream_of(int32_t series)
{
    return hws_series_set_get(truth.set, series)->stream;
}

static int32_t index_of(const char *name)
{
    return hws_series_set_find(truth.set, name);
}

static hws_reading true_reading(int32_t series, const time_range *windows, size_t window_count)
{
    hws_sum sums[32] = {0};
    size_t count;
    for (const int32_t *leaves = hws_series_set_leaves(truth.set, series, &count); count > 0;
         count--, leaves++) {
        const hws_series *leaf = hws_series_set_get(truth.set, *leaves);
        for (const time_range *window = windows; window < windows + window_count; window++) {
            for (const int64_t *row = NULL; (row = row_after(leaf->stream, row)) != NULL;) {
                int64_t from_ns = row[0] > window->from_ns ? row[0] : window->from_ns;
                int64_t to_ns = row[1] < window->to_ns ? row[1] : window->to_ns;
                if (from_ns < to_ns)
                    hws_sum_add(&sums[*leaves], leaf->kind, row[2 + leaf->column], row[1] - row[0],
                                to_ns - from_ns);
            }
        }
    }
    return hws_series_read(truth.set, series, sums);
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The finite values of the samples that overlap the window, in order of size. */
static size_t true_values(int32_t series, time_range window, const double **sorted)
{
    static double values[300000];
    size_t count = 0;
    for (const int64_t *row = NULL; (row = row_after(stream_of(series), row)) != NULL;)
        if (row[1] > window.from_ns && row[0] < window.to_ns)
            count += isfinite(values[count] = hws_series_row_value(truth.set, series, row)) != 0;
    qsort(values, count, sizeof *values, compare_doubles);
    *sorted = values;
    return count;
}

/* JSON has nine digits, and null for all that is not finite. */
static void assert_near(double got, double expected, const char *what)
{
    if (isfinite(expected) ? !(fabs(got - expected) <= 1e-8 * fabs(expected)) : isfinite(got))
        ck_abort_msg("%s is %.12g, not %.12g", what, got, expected);
}

static time_range random_window(int64_t duration_ns)
{
    int64_t length_ns = 1 + random_below(&chance, duration_ns >> random_below(&chance, 4) * 5);
    int64_t from_ns = random_below(&chance, duration_ns - length_ns + 1);
    return (time_range){from_ns, from_ns + length_ns};
}

static session_query query_of(const char *series, time_range window, int points)
{
    return (session_query){1, series, (double)window.from_ns / 1e6, (double)window.to_ns / 1e6, points};
}

static void check_sums(int windows)
{
    problem why = {0};
    reader *source = reader_open(sessions, 1, &why);
    series_list all;
    ck_assert(reader_select(source, NULL, &all, &why));
    meter *sums = meter_open(source, all);
    for (int round = 0; round < windows; round++) {
        time_range window = round == 0 ? reader_whole(source) : random_window(reader_whole(source).to_ns);
        meter_reset(sums);
        meter_add(sums, window);
        for (size_t at = 0; at < all.count; at++) {
            /* These are not over their own rows' time: see tests/api/formulas.test.mjs. */
            if (stream_of(all.indexes[at]) == HWS_NONE ||
                series_is_of_thread(hws_series_set_get(truth.set, all.indexes[at])))
                continue;
            hws_reading got = meter_read(sums, all.indexes[at]);
            hws_reading expected = true_reading(all.indexes[at], &window, 1);
            assert_near(got.value, expected.value, hws_series_set_get(truth.set, all.indexes[at])->name);
            assert_near(got.coverage, expected.coverage, "the coverage");
            if (got.exact != expected.exact || (got.exact && got.total != expected.total))
                ck_abort_msg("a total is %.1f, not exactly %.1f", got.total, expected.total);
        }
    }
    meter_close(sums);
    free(all.indexes);
    ck_assert(reader_succeeded(source, &why));
    reader_close(source);
}

static void check_sums_midway(void *arg, int64_t id, const hws_progress *progress)
{
    if (progress->samples / 1000 % 9 == 0)
        check_sums(6);
}

START_TEST(sums_over_any_window_match_the_samples_while_recording_and_after)
{
    record_truth(30000, check_sums_midway);
    check_sums(120);
    sessions_close(sessions);
}
END_TEST

/* Each point must be exactly the samples since the point before, so no peak is lost and none is counted
 * twice. */
static int check_points(const cJSON *entry, time_range window)
{
    int32_t series = index_of(json_text(entry, "name", ""));
    const cJSON *times = json_get(entry, "t");
    const cJSON *t = times->child, *value = json_get(entry, "value")->child;
    const cJSON *min = json_get(entry, "min")->child, *max = json_get(entry, "max")->child;
    time_range point = {-1, 0};
    double low = INFINITY, high = -INFINITY;
    for (const int64_t *row = NULL; (row = row_after(stream_of(series), row)) != NULL;) {
        if (row[1] <= window.from_ns || row[1] > window.to_ns)
            continue;
        if (t != NULL && llround(t->valuedouble * 1e6) == row[0] && point.from_ns < 0) {
            ck_assert(row[0] > point.to_ns && cJSON_IsNull(value) && cJSON_IsNull(min) && cJSON_IsNull(max));
            t = t->next, value = value->next, min = min->next, max = max->next;
        }
        point = (time_range){point.from_ns < 0 ? row[0] : point.from_ns, row[1]};
        double own = hws_series_row_value(truth.set, series, row);
        low = isfinite(own) ? fmin(low, own) : low;
        high = isfinite(own) ? fmax(high, own) : high;
        if (t == NULL || llround(t->valuedouble * 1e6) != row[1])
            continue;
        assert_near(json_number(min, NULL), low, "a point's least");
        assert_near(json_number(max, NULL), high, "a point's greatest");
        point.from_ns = point.from_ns > window.from_ns ? point.from_ns : window.from_ns;
        if (random_below(&chance, cJSON_GetArraySize(times)) < 4)
            assert_near(json_number(value, NULL), true_reading(series, &point, 1).value, "a point's value");
        t = t->next, value = value->next, min = min->next, max = max->next;
        point.from_ns = -1, low = INFINITY, high = -INFINITY;
    }
    ck_assert(t == NULL && point.from_ns < 0);
    return cJSON_GetArraySize(times);
}

START_TEST(thinned_points_cover_each_sample_once_and_keep_every_peak)
{
    record_truth(40000, NULL);
    time_range whole = {0, session_figures(sessions, 1).progress.duration_ns};
    for (int round = 0; round < 60; round++) {
        time_range window = round < 3 ? whole : random_window(whole.to_ns);
        int points = (int[]){1, 37, 1000}[round % 3];
        cJSON *answer = ask(sessions_samples, sessions,
                            query_of("cycles,task-clock,ipc,temp,frame.time", window, points));
        const cJSON *entry;
        cJSON_ArrayForEach (entry, json_get(answer, "series"))
            ck_assert_int_le(check_points(entry, window), points);
        cJSON_Delete(answer);
    }
    sessions_close(sessions);
}
END_TEST

static int count_nulls(const cJSON *array)
{
    int count = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, array)
        count += cJSON_IsNull(item);
    return count;
}

START_TEST(a_zoom_reaches_single_samples_and_lost_samples_and_a_suspend_are_gaps)
{
    record_truth(6000, NULL);
    cJSON *answer = ask(sessions_samples, sessions, (session_query){1, "page-faults", 700.5, 800.5, 100});
    const cJSON *faults = json_get(answer, "series")->child;
    ck_assert_int_eq(cJSON_GetArraySize(json_get(faults, "t")), 100);
    ck_assert_int_eq(count_nulls(json_get(faults, "value")), 1);
    ck_assert(cJSON_Compare(json_get(faults, "value"), json_get(faults, "max"), true));
    ck_assert_double_eq_tol(json_number(faults, "start"), 700, 0.04);
    ck_assert_double_eq_tol(json_number(json_get(faults, "after"), "t"), 801, 0.04);
    cJSON_Delete(answer);

    answer = ask(sessions_samples, sessions, (session_query){1, "page-faults", NAN, NAN, 50});
    ck_assert_int_eq(count_nulls(json_get(json_get(answer, "series")->child, "value")), 1);
    cJSON_Delete(answer);
    answer = ask(sessions_summary, sessions, (session_query){1, "page-faults", 10000, 20000});
    faults = json_get(answer, "series")->child;
    ck_assert(cJSON_IsNull(json_get(faults, "total")) && cJSON_IsNull(json_get(faults, "p50")));
    ck_assert_str_eq(json_text(faults, "reason", ""), "it has no samples in this window");
    cJSON_Delete(answer);
    sessions_close(sessions);
}
END_TEST

static void check_summary(const cJSON *entry, time_range window, double most_error)
{
    int32_t series = index_of(json_text(entry, "name", ""));
    hws_reading reading = true_reading(series, &window, 1);
    assert_near(json_number(entry, "total"), reading.total, "the total");
    assert_near(json_number(entry, "mean"), reading.value, "the mean");
    const double *sorted;
    size_t count = true_values(series, window, &sorted);
    assert_near(json_number(entry, "min"), count > 0 ? sorted[0] : NAN, "the least");
    assert_near(json_number(entry, "max"), count > 0 ? sorted[count - 1] : NAN, "the greatest");
    double error = json_number(entry, "percentile_error");
    ck_assert(error <= most_error && (error > 0) == (most_error > 0));
    for (int at = 0; at < 3 && count > 0; at++) {
        size_t rank = (count * (size_t[]){50, 95, 99}[at] + 99) / 100 - 1;
        size_t slack = (size_t)(error * (double)count);
        double got = json_number(entry, (const char *[]){"p50", "p95", "p99"}[at]);
        assert_near(
            got,
            fmin(fmax(got, sorted[rank - slack]), sorted[rank + slack < count ? rank + slack : count - 1]),
            "a percentile");
    }
}

START_TEST(a_summary_is_exact_up_to_100000_samples_and_within_its_stated_error_beyond)
{
    record_truth(150000, NULL);
    time_range whole = {0, session_figures(sessions, 1).progress.duration_ns};
    for (int round = 0; round < 14; round++) {
        time_range window = round == 0 ? whole : random_window(60 * NS_PER_S);
        const char *names =
            round == 0 ? "cycles,task-clock,ipc,page-faults" : "cycles,task-clock,ipc,temp,fps";
        cJSON *answer = ask(sessions_summary, sessions, query_of(names, window, 0));
        const cJSON *entry;
        cJSON_ArrayForEach (entry, json_get(answer, "series"))
            check_summary(entry, window, round == 0 ? 0.03 : 0);
        cJSON_Delete(answer);
    }
    sessions_close(sessions);
}
END_TEST

START_TEST(a_users_formula_equals_the_recorded_one_also_across_streams)
{
    record_truth(9000, NULL);
    session_query query = {1, "IPC, mine = Instructions/cycles, frame.cycles, each=cycles/frame.count", NAN,
                           NAN, 40};
    cJSON *answer = ask(sessions_summary, sessions, query);
    const cJSON *list = json_get(answer, "series");
    static const char *const keys[] = {"mean", "min", "max", "p50", "p99"};
    for (size_t at = 0; at < 5; at++)
        assert_near(json_number(named(list, "user.mine"), keys[at]),
                    json_number(named(list, "cpu.ipc"), keys[at]), keys[at]);

    double most = 0;
    for (const int64_t *row = NULL; (row = row_after(stream_of(index_of("frame.count")), row)) != NULL;)
        most = fmax(most, true_reading(index_of("frame.cycles"), &(time_range){row[0], row[1]}, 1).value);
    /* The two samples at its edges are not shared out by time alone. */
    ck_assert_double_eq_tol(json_number(named(list, "user.each"), "max"), most, most / 100);
    most = json_number(named(list, "user.each"), "max");
    cJSON_Delete(answer);

    answer = ask(sessions_samples, sessions, query);
    double drawn = 0;
    const cJSON *peak;
    cJSON_ArrayForEach (peak, json_get(named(json_get(answer, "series"), "user.each"), "max"))
        drawn = fmax(drawn, json_number(peak, NULL));
    assert_near(drawn, most, "the highest point");
    cJSON_Delete(answer);
    sessions_close(sessions);
}
END_TEST

START_TEST(frames_and_spans_are_summed_up_one_by_one)
{
    record_truth(15000, NULL);
    cJSON *answer = ask(sessions_summary, sessions, WHOLE(1));
    const cJSON *frames = json_get(answer, "frames");
    const double *times;
    size_t count = true_values(index_of("frame.time"), (time_range){0, INT64_MAX}, &times);
    double total_ms = 0, jank_ms = 0, slowest_ms = 0;
    size_t slowest = (count + 99) / 100;
    for (size_t at = 0; at < count; at++) {
        total_ms += times[at];
        jank_ms += times[at] > 83.3 ? times[at] : 0;
        slowest_ms += at >= count - slowest ? times[at] : 0;
    }
    ck_assert_int_eq(json_integer(frames, "count", 0), count);
    ck_assert_int_eq(json_integer(frames, "jank", 0), truth.load_count);
    assert_near(json_number(frames, "fps"), 1000 * (double)count / total_ms, "the frame rate");
    assert_near(json_number(frames, "one_percent_low"), 1000 * (double)slowest / slowest_ms, "the 1% low");
    assert_near(json_number(frames, "stutter"), jank_ms / total_ms, "stutter");
    assert_near(json_number(frames, "p95"), times[(count * 95 + 99) / 100 - 1], "p95");
    ck_assert(cJSON_IsFalse(json_get(frames, "slow_session")));

    const cJSON *load = named(json_get(answer, "spans"), "load");
    ck_assert_int_eq(json_integer(load, "count", 0), truth.load_count);
    assert_near(json_number(load, "total_ms"), jank_ms, "the spans' time");
    assert_near(json_number(named(json_get(load, "series"), "cpu.page-faults"), "total"),
                true_reading(index_of("page-faults"), truth.loads, truth.load_count).total,
                "the faults in them");
    ck_assert(cJSON_IsNull(json_get(named(json_get(load, "series"), "sys.temp"), "mean")));
    const cJSON *blur = named(json_get(answer, "spans"), "blur");
    ck_assert(json_flag(blur, "too_short") && strstr(json_text(blur, "reason", ""), "--interval") != NULL);
    cJSON_Delete(answer);

    answer = ask(sessions_events, sessions, (session_query){1, NULL, NAN, NAN, 3});
    ck_assert_int_eq(cJSON_GetArraySize(json_get(answer, "events")), 3);
    ck_assert_int_eq(json_integer(answer, "omitted", 0), 2 * truth.load_count - 1);
    const cJSON *longest = named(json_get(answer, "events"), "load");
    assert_near(json_number(longest, "end") - json_number(longest, "start"), times[count - 1],
                "the span kept");
    cJSON_Delete(answer);
    sessions_close(sessions);
}
END_TEST

TESTS(sums_over_any_window_match_the_samples_while_recording_and_after,
      thinned_points_cover_each_sample_once_and_keep_every_peak,
      a_zoom_reaches_single_samples_and_lost_samples_and_a_suspend_are_gaps,
      a_summary_is_exact_up_to_100000_samples_and_within_its_stated_error_beyond,
      a_users_formula_equals_the_recorded_one_also_across_streams, frames_and_spans_are_summed_up_one_by_one)
