/* The same rows, seen live and read back from the store, give the same answers. */
#include <stdlib.h>

#include "live/running_totals.h"
#include "live/view.h"
#include "support/stored.h"
#include "support/suite.h"

static const int64_t start_ns = 0;
static store *sessions;
static machine *host;
static running_totals totals;
static live_view *view;
static hws_sink sinks[3];

#define PASS_ON(what, ...)                                                                                   \
    for (const hws_sink *sink = sinks; sink < sinks + 3; sink++)                                             \
        if (sink->what != NULL)                                                                              \
    sink->what(sink->self, __VA_ARGS__)

static void on_stream(void *self, int32_t index, const hws_stream *stream)
{
    PASS_ON(stream, index, stream);
}

static void on_series(void *self, int32_t index, const hws_series *series)
{
    PASS_ON(series, index, series);
}

static void on_rows(void *self, int32_t stream, const int64_t *rows, size_t count)
{
    PASS_ON(rows, stream, rows, count);
}

static void on_commit(void *arg, int64_t id, const hws_progress *progress)
{
    running_totals_take(&totals);
}

static void record_and_watch(void)
{
    sessions = open_store(new_store_path());
    host = machine_open(&(machine_options){0}, &(problem){0});
    running_totals_begin(&totals, host);
    view = live_view_new(&totals.since_start, &start_ns);
    memcpy(sinks, totals.measuring.sinks, 2 * sizeof *sinks);
    sinks[2] = live_view_sink(view);
    record_plan(sessions, (synthetic_plan){.interval_ns = NS_PER_MS,
                                           .samples = 6000,
                                           .series = 4,
                                           .varied = true,
                                           .observer = &(hws_sink){NULL, on_stream, on_series, on_rows},
                                           .on_commit = on_commit});
    running_totals_take(&totals);
}

static void let_go(void)
{
    live_view_free(view);
    running_totals_free(&totals);
    machine_close(host);
    sessions_close(sessions);
}

static cJSON *reparsed(cJSON *document)
{
    char *printed = cJSON_PrintUnformatted(document);
    cJSON_Delete(document);
    document = cJSON_Parse(printed);
    free(printed);
    return document;
}

static void assert_same(double live, double stored, double tolerance, const char *name, const char *figure)
{
    if (isnan(stored) ? !isnan(live) : !(fabs(live - stored) <= tolerance))
        ck_abort_msg("the %s of %s is %.12g live and %.12g stored", figure, name, live, stored);
}

/* The last point is left out: live, its rows may not all have come. */
static void assert_same_points(const cJSON *batch, session_query query)
{
    cJSON *answer = ask(sessions_samples, sessions, query);
    const cJSON *stored;
    cJSON_ArrayForEach (stored, json_get(answer, "series")) {
        const char *name = json_text(stored, "name", "");
        ck_assert_int_gt(cJSON_GetArraySize(json_get(stored, "t")), 10);
        for (const char *const *key = (const char *[]){"t", "value", "min", "max", NULL}; *key != NULL;
             key++) {
            const cJSON *live = json_get(named(json_get(batch, "series"), name), *key)->child;
            for (const cJSON *item = json_get(stored, *key)->child; item->next != NULL;
                 item = item->next, live = live->next) {
                ck_assert(live != NULL);
                assert_same(json_number(live, NULL), json_number(item, NULL), **key == 't' ? 0.001 : 0, name,
                            *key);
            }
        }
    }
    cJSON_Delete(answer);
}

START_TEST(live_points_are_the_stored_ones_through_gaps_and_across_streams)
{
    record_and_watch();
    cJSON *batch = cJSON_CreateObject();
    live_view_take_series(view, batch);
    batch = reparsed(batch);
    assert_same_points(batch, (session_query){1, "frame.cycles,frame.time,temp", NAN, NAN, 10000});
    int bins = (int)(session_figures(sessions, 1).progress.duration_ns / (20 * NS_PER_MS));
    assert_same_points(batch, (session_query){1, "cycles,ipc,page-faults", 0, 20.0 * bins, bins});
    cJSON_Delete(batch);
    let_go();
}
END_TEST

START_TEST(running_totals_and_a_tally_are_the_stored_summary)
{
    record_and_watch();
    cJSON *report = reparsed(running_totals_report(&totals));
    cJSON *summary =
        ask(sessions_summary, sessions,
            (session_query){1, "cycles,ipc,page-faults,task-clock,temp,frame.count,frame.cycles", NAN, NAN});
    const cJSON *stored;
    cJSON_ArrayForEach (stored, json_get(summary, "series")) {
        const char *name = json_text(stored, "name", "");
        assert_same(json_number(named(json_get(report, "series"), name), "total"),
                    json_number(stored, "total"), 0, name, "total");
        double mean = json_number(stored, "mean");
        hws_reading tallied =
            tally_read(&totals.since_start, hws_series_set_find(totals.since_start.set, name));
        assert_same(tallied.value, mean, 1e-8 * mean, name, "mean");
    }
    cJSON_Delete(summary);
    cJSON_Delete(report);
    let_go();
}
END_TEST

TESTS(live_points_are_the_stored_ones_through_gaps_and_across_streams,
      running_totals_and_a_tally_are_the_stored_summary)
