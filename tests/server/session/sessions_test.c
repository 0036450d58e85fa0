/* Finding and editing sessions, and what the writer makes of odd input. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/stored.h"
#include "support/suite.h"

static const synthetic_plan small = {.interval_ns = 100 * NS_PER_MS, .samples = 30, .series = 3};

static void assert_json(const cJSON *item, const char *expected)
{
    text printed = {0};
    json_print(&printed, item);
    ck_assert_str_eq(text_string(&printed), expected);
    text_finish(&printed);
}

static cJSON *edit(store *sessions, int64_t id, const char *json, problem *why)
{
    cJSON *changes = cJSON_Parse(json);
    cJSON *session = sessions_edit(sessions, id, changes, why);
    cJSON_Delete(changes);
    return session;
}

static int count_found(store *sessions, const char *search)
{
    cJSON *list = sessions_list(sessions, search, &(problem){0});
    int count = cJSON_GetArraySize(json_get(list, "sessions"));
    cJSON_Delete(list);
    return count;
}

START_TEST(names_notes_and_tags_are_tidied_searched_and_left_alone_by_a_bad_edit)
{
    store *sessions = open_store(new_store_path());
    record_plan(sessions, small);
    record_plan(sessions, small);
    problem why = {0};
    cJSON_Delete(edit(
        sessions, 1, "{\"name\": \" Bob's\\tmenu\\r\\n\", \"tags\": [\" Fast\", \"fast\", \"100%\"]}", &why));
    cJSON_Delete(edit(sessions, 1, "{\"notes\": \"after the\\nfix\"}", &why));
    static const char *const bad[] = {"{\"name\": \" \"}",
                                      "{\"name\": 3}",
                                      "{\"name\": \"x\", \"tags\": [1]}",
                                      "{\"tags\": \"a\"}",
                                      "{\"notes\": null}",
                                      "{\"title\": \"x\"}",
                                      "[]"};
    for (size_t at = 0; at < sizeof bad / sizeof *bad; at++)
        ck_assert_msg(edit(sessions, 1, bad[at], &why) == NULL && why.code == PROBLEM_INVALID, "%s", bad[at]);
    cJSON *session = sessions_get(sessions, 1, &why);
    assert_json(json_get(session, "name"), "\"Bob's menu\"");
    assert_json(json_get(session, "tags"), "[\"Fast\",\"100%\"]");
    assert_json(json_get(session, "notes"), "\"after the\\nfix\"");
    cJSON_Delete(session);

    ck_assert_int_eq(count_found(sessions, " FIX, bob's fast"), 1);
    ck_assert_int_eq(count_found(sessions, "%"), 1);
    ck_assert_int_eq(count_found(sessions, "session 2"), 1);
    ck_assert_int_eq(count_found(sessions, "menu slow"), 0);
    ck_assert_int_eq(count_found(sessions, " "), 2);
    sessions_close(sessions);
}
END_TEST

START_TEST(a_wrong_id_name_formula_window_or_marker_says_what_is_wrong)
{
    store *sessions = open_store(new_store_path());
    problem why = {0};
    int64_t id;
    ck_assert(!sessions_resolve(sessions, "latest", &id, &why));
    assert_problem(why, PROBLEM_NOT_FOUND, "no sessions yet");
    record_plan(sessions, small);
    ck_assert(sessions_resolve(sessions, " Latest\r\n", &id, &why) && id == 1);
    ck_assert(!sessions_resolve(sessions, "1x", &id, &why) && !sessions_resolve(sessions, "2", &id, &why));

    static const struct {
        session_query query;
        problem_code code;
        const char *words;
    } cases[] = {
        {{1, "x=cycles/", NAN, NAN}, PROBLEM_INVALID, "is missing"},
        {{1, "=cycles", NAN, NAN}, PROBLEM_INVALID, "needs a name"},
        {{1, "x=1,x=2", NAN, NAN}, PROBLEM_INVALID, "different formula"},
        {{1, NULL, 5, 5}, PROBLEM_INVALID, "must come before"},
        {{1, NULL, NAN, NAN, 100001}, PROBLEM_INVALID, "points must be"},
        {{1, "x=2*page-fault", NAN, NAN}, PROBLEM_UNKNOWN_SERIES, "no series \"page-fault\""},
    };
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        ck_assert_ptr_null(sessions_samples(sessions, &cases[at].query, &why));
        assert_problem(why, cases[at].code, cases[at].words);
    }
    ck_assert_ptr_nonnull(strstr(why.hint, "did you mean cpu.page-faults"));

    ck_assert_ptr_null(sessions_mark(sessions, 1, "late", NAN, &why));
    assert_problem(why, PROBLEM_CONFLICT, "not recording");
    ck_assert_ptr_null(sessions_mark(sessions, 1, "late", 9000, &why));
    assert_problem(why, PROBLEM_INVALID, "outside the session");
    cJSON *marker = sessions_mark(sessions, 1, "late\n", 1500.25, &why);
    assert_json(marker, "{\"id\":1,\"t\":1500.25,\"text\":\"late\",\"kind\":null}");
    cJSON_Delete(marker);
    sessions_close(sessions);
}
END_TEST

START_TEST(a_session_tells_its_notes_conditions_markers_and_thread_names)
{
    store *sessions = open_store(new_store_path());
    synthetic_plan plan = small;
    plan.varied = true;
    cJSON *session = sessions_get(sessions, record_plan(sessions, plan), &(problem){0});
    ck_assert(json_flag(session, "simulated"));
    assert_json(json_get(session, "conditions"), "{\"governor\":\"schedutil\"}");
    assert_json(
        json_get(session, "messages"),
        "[{\"message\":\"These samples are made up\",\"hint\":\"record a session to see real ones\"}]");
    ck_assert_int_eq(cJSON_GetArraySize(json_get(session, "markers")), 2);
    assert_json(json_get(named(json_get(session, "series"), "app.cpu_time@tid812"), "label"),
                "\"RenderThread\"");
    cJSON_Delete(session);
    sessions_close(sessions);
}
END_TEST

static void add_count(const hws_sink *sink, int32_t index, int32_t stream, int32_t column)
{
    char name[32];
    snprintf(name, sizeof name, "test.count%d", index);
    sink->series(sink->self, index,
                 &(hws_series){name, HWS_COUNT, HWS_ROLE_CHOSEN, "", "", "", "", 1, stream, column, HWS_NONE,
                               HWS_NONE});
}

START_TEST(totals_stay_exact_past_a_double_and_through_rows_that_overlap)
{
    store *sessions = open_store(new_store_path());
    problem why = {0};
    session_writer *writer = session_writer_open(sessions, &(session_header){.start_ns = 1000}, &why);
    hws_sink sink = session_writer_sink(writer);
    sink.stream(sink.self, 0, &(hws_stream){"test", "", 1, 1000});
    add_count(&sink, 0, 0, 0);
    const int64_t rows[] = {900, 2000, INT64_C(1) << 60, 1900, 3000, 1, 3000, 3000, 2};
    sink.rows(sink.self, 0, rows, 3);
    ck_assert(session_writer_finish(writer, &(hws_progress){.samples = 3}, NULL, &why));
    cJSON *summary = sessions_summary(sessions, &WHOLE(1), &why);
    assert_json(json_get(json_get(summary, "series")->child, "total"), "1152921504606846979");
    cJSON_Delete(summary);
    sessions_close(sessions);
}
END_TEST

/* Enough commits and bytes that the tail is packed for either reason. */
START_TEST(hundreds_of_streams_and_a_very_wide_one_are_whole_at_every_commit)
{
    enum { THREADS = 300, WIDE = 1500 };
    const char *path = new_store_path();
    store *sessions = open_store(path);
    problem why = {0};
    session_writer *writer = session_writer_open(sessions, &(session_header){0}, &why);
    hws_sink sink = session_writer_sink(writer);
    for (int32_t stream = 0; stream <= THREADS; stream++)
        sink.stream(sink.self, stream, &(hws_stream){"test", "", stream == THREADS ? WIDE : 1, NS_PER_S});
    for (int32_t index = 0; index < THREADS + WIDE; index++)
        add_count(&sink, index, index < THREADS ? index : THREADS, index < THREADS ? 0 : index - THREADS);

    static int64_t row[HWS_ROW_HEAD + WIDE];
    for (int64_t second = 1; second <= 210; second++) {
        row[HWS_ROW_START] = row[HWS_ROW_END];
        row[HWS_ROW_END] += NS_PER_S;
        row[HWS_ROW_HEAD] = row[HWS_ROW_HEAD + WIDE - 1] = second;
        for (int32_t stream = 0; stream <= (second <= 70 ? THREADS : 0); stream++)
            sink.rows(sink.self, stream, row, 1);
        ck_assert(session_writer_seal(writer, &(hws_progress){.samples = second}, &why) &&
                  session_writer_commit(writer, &(bool){false}, &why));
        if (second % 15 != 0)
            continue;
        cJSON *summary =
            ask(sessions_summary, sessions, (session_query){1, "count0,count299,count1799", NAN, NAN});
        for (int at = 0; at < 3; at++) {
            int64_t last = at == 0 || second < 70 ? second : 70;
            ck_assert_int_eq(json_integer(cJSON_GetArrayItem(json_get(summary, "series"), at), "total", 0),
                             last * (last + 1) / 2);
        }
        cJSON_Delete(summary);
        ck_assert_str_eq(
            run_sql(path, "SELECT count(*) <= 128 AND total(length(data)) <= 1048576 FROM tails"), "1");
    }
    ck_assert(session_writer_finish(writer, &(hws_progress){.samples = 210}, NULL, &why));
    ck_assert_str_eq(run_sql(path, "SELECT count(*) FROM tails"), "0");
    sessions_close(sessions);
}
END_TEST

static time_t wall_clock_jump;

/* Takes the place of the C library's. */
int clock_gettime(clockid_t clock, struct timespec *now) // NOLINT(readability-inconsistent-*)
{
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    now->tv_sec += clock == CLOCK_REALTIME ? wall_clock_jump : 0;
    return result;
}

static void jump_and_mark(void *sessions, int64_t id, const hws_progress *progress)
{
    wall_clock_jump += 400 * 86400;
    cJSON_Delete(sessions_mark(sessions, id, "jumped", NAN, &(problem){0}));
}

START_TEST(a_jump_of_the_wall_clock_moves_neither_the_start_nor_markers)
{
    const char *path = new_store_path();
    store *sessions = open_store(path);
    synthetic_plan plan = small;
    plan.start_ns = clock_ns(CLOCK_BOOTTIME);
    plan.on_commit = jump_and_mark;
    plan.arg = sessions;
    record_plan(sessions, plan);
    ck_assert_str_eq(
        run_sql(path, "SELECT abs(julianday(started_at) - julianday('now')) < 1 AND duration_ns < 86400e9 "
                      "AND (SELECT count(*) FROM markers WHERE t_ns <= duration_ns) = 3 FROM sessions"),
        "1");
    sessions_close(sessions);
}
END_TEST

TESTS(names_notes_and_tags_are_tidied_searched_and_left_alone_by_a_bad_edit,
      a_wrong_id_name_formula_window_or_marker_says_what_is_wrong,
      a_session_tells_its_notes_conditions_markers_and_thread_names,
      totals_stay_exact_past_a_double_and_through_rows_that_overlap,
      hundreds_of_streams_and_a_very_wide_one_are_whole_at_every_commit,
      a_jump_of_the_wall_clock_moves_neither_the_start_nor_markers)
