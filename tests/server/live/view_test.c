#include <string.h>

#include "live/view.h"
#include "support/clock.h"
#include "support/suite.h"

static const int64_t start_ns = 1000 * NS_PER_S;
static tally counted;
static live_view *view;
static hws_sink sinks[2];

static void add_series(int32_t index, const char *name, const char *formula)
{
    bool is_stored = *formula == '\0';
    hws_series series = {name,
                         is_stored ? HWS_COUNT : HWS_DERIVED,
                         HWS_ROLE_CHOSEN,
                         "",
                         "",
                         "",
                         formula,
                         1,
                         is_stored ? index : HWS_NONE,
                         0,
                         HWS_NONE,
                         HWS_NONE};
    sinks[0].series(sinks[0].self, index, &series);
}

/* Cycles come each millisecond, and frames in a stream of their own. */
static void open_view(void)
{
    view = live_view_new(&counted, &start_ns);
    sinks[0] = tally_sink(&counted);
    sinks[1] = live_view_sink(view);
    sinks[0].stream(sinks[0].self, 0, &(hws_stream){"", "", 1, NS_PER_MS});
    sinks[0].stream(sinks[0].self, 1, &(hws_stream){"", "", 1, 0});
    add_series(0, "gpu.cycles", "");
    add_series(1, "frame.count", "");
    add_series(2, "user.per_frame", "gpu.cycles / frame.count");
}

static void add_rows(int32_t stream, int from_ms, int to_ms, int step_ms, int64_t value)
{
    for (int ms = from_ms; ms < to_ms; ms += step_ms)
        for (int at = 0; at < 2; at++)
            sinks[at].rows(
                sinks[at].self, stream,
                (int64_t[]){start_ns + ms * NS_PER_MS, start_ns + (ms + step_ms) * NS_PER_MS, value}, 1);
}

/* The series' entry in the next batch, as text. */
static const char *taken(const char *name)
{
    static char printed[4096];
    printed[0] = '\0';
    cJSON *batch = cJSON_CreateObject();
    live_view_take_series(view, batch);
    for (cJSON *entry = json_get(batch, "series")->child; entry != NULL; entry = entry->next)
        if (strcmp(json_text(entry, "name", ""), name) == 0)
            cJSON_PrintPreallocated(entry, printed, sizeof printed, false);
    cJSON_Delete(batch);
    return printed;
}

START_TEST(thinning_keeps_the_peak_and_the_gap)
{
    open_view();
    add_rows(0, 0, 19, 1, 1);
    add_rows(0, 19, 20, 1, 21);
    add_rows(0, 50, 55, 1, 3);
    ck_assert_str_eq(taken("gpu.cycles"),
                     "{\"name\":\"gpu.cycles\",\"t\":[20,50,55],\"value\":[2000,null,3000],"
                     "\"min\":[1000,null,3000],\"max\":[21000,null,3000]}");
    ck_assert_str_eq(taken("gpu.cycles"), "");
}
END_TEST

START_TEST(a_formula_across_streams_waits_for_the_late_one)
{
    open_view();
    add_rows(0, 0, 500, 1, 10);
    add_rows(0, 500, 1100, 1, 30);
    ck_assert_str_eq(taken("user.per_frame"), "");
    add_rows(1, 420, 580, 40, 1);
    ck_assert_str_eq(taken("user.per_frame"),
                     "{\"name\":\"user.per_frame\",\"t\":[460,500,540,580],\"value\":[400,400,1200,1200],"
                     "\"min\":[400,400,1200,1200],\"max\":[400,400,1200,1200]}");
}
END_TEST

START_TEST(a_tally_has_the_past_for_a_stream_that_comes_late_and_reaches_back)
{
    tally late = {0};
    sinks[0] = tally_sink(&late);
    sinks[0].stream(&late, 0, &(hws_stream){"", "", 1, NS_PER_MS});
    add_series(0, "cpu.cycles", "");
    sinks[0].rows(&late, 0, (int64_t[]){10, 50, 400, 50, 90, 500}, 2);
    sinks[0].stream(&late, 1, &(hws_stream){"", "", 1, NS_PER_MS});
    add_series(1, "prog.requests", "");
    add_series(2, "user.cost", "cpu.cycles / prog.requests");
    sinks[0].rows(&late, 1, (int64_t[]){10, 90, 0, 90, 100, 10}, 2);
    sinks[0].rows(&late, 0, (int64_t[]){90, 100, 100}, 1);
    ck_assert_double_eq(tally_read(&late, 2).value, 100);
    tally_free(&late);
}
END_TEST

TESTS(a_tally_has_the_past_for_a_stream_that_comes_late_and_reaches_back, thinning_keeps_the_peak_and_the_gap,
      a_formula_across_streams_waits_for_the_late_one)
