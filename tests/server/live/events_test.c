#include "live/events.h"

#include <string.h>

#include "support/suite.h"

static const int64_t start_ns = 5000000000;

static void add_span(live_events *events, int64_t from_ns, int64_t length_ns, const char *name, int thread)
{
    hws_sink sink = live_events_sink(events);
    hws_value values[HWS_SPAN_FIELDS] = {{(int64_t)strlen(name), name}, {thread}};
    hws_sink_record(&sink, &(hws_record){&hws_span_records, start_ns + from_ns,
                                         start_ns + from_ns + length_ns, values, "test"});
}

/* As a client would read it. */
static cJSON *take(live_events *events)
{
    cJSON *batch = cJSON_CreateObject();
    live_events_take(events, batch);
    text printed = {0};
    json_print(&printed, batch);
    cJSON_Delete(batch);
    batch = cJSON_Parse(text_string(&printed));
    text_finish(&printed);
    return batch;
}

START_TEST(too_many_spans_become_summaries_that_hold_them_all)
{
    live_events *events = live_events_new(&start_ns);
    hws_sink sink = live_events_sink(events);
    hws_sink_record(&sink, &(hws_record){&hws_thread_records, start_ns, start_ns,
                                         (hws_value[]){{7}, {6, "render"}}, "test"});
    for (int at = 0; at < 100000; at++)
        add_span(events, at * INT64_C(2500), at == 90000 ? 2000000 : 1000, at == 90000 ? "stall" : "step",
                 at % 100);
    sink.event(sink.self, &(hws_event){HWS_EVENT_MARKER, start_ns, start_ns, "throttling began", "", "",
                                       .marker_kind = HWS_MARKER_THROTTLING_BEGAN});
    cJSON *batch = take(events);
    const cJSON *listed = json_get(batch, "events");
    ck_assert_int_eq(cJSON_GetArraySize(listed), 2);
    ck_assert_str_eq(json_text(listed->child, "marker_kind", ""), "throttling_began");
    ck_assert_str_eq(json_text(listed->child->next, "name", ""), "stall");
    ck_assert_int_eq(json_integer(batch, "omitted", 0), 99999);
    ck_assert_str_eq(json_text(json_get(batch, "threads")->child, "name", ""), "render");

    int64_t count = 0;
    int mixed = 0;
    double total_ms = 0;
    const cJSON *stretch;
    cJSON_ArrayForEach (stretch, json_get(batch, "summaries")) {
        count += json_integer(stretch, "count", 0);
        total_ms += json_number(stretch, "total_ms");
        mixed += json_flag(stretch, "mixed");
        ck_assert_str_eq(json_text(stretch, "name", ""), json_flag(stretch, "mixed") ? "stall" : "step");
    }
    ck_assert_int_le(cJSON_GetArraySize(json_get(batch, "summaries")), 500);
    ck_assert_int_eq(count, 100000);
    ck_assert_int_eq(mixed, 1);
    ck_assert_double_eq_tol(total_ms, 99.999 + 2, 1e-6);
    cJSON_Delete(batch);

    add_span(events, 300000000, 1, "alone", 7);
    batch = take(events);
    ck_assert_double_eq(json_number(json_get(batch, "events")->child, "start"), 300);
    ck_assert_int_eq(json_integer(batch, "omitted", -1) + cJSON_GetArraySize(json_get(batch, "summaries")),
                     0);
    cJSON_Delete(batch);
    live_events_free(events);
}

TESTS(too_many_spans_become_summaries_that_hold_them_all)
