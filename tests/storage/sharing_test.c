/* Several threads and programs using one store at once. */
#include <pthread.h>
#include <sqlite3.h>
#include <stdlib.h>

#include "support/stored.h"
#include "support/suite.h"

static const synthetic_plan plan = {.interval_ns = 5 * NS_PER_MS, .samples = 2000, .series = 4};

typedef struct {
    store *sessions;
    const char *path;
    reader *early;
    sqlite3 *stranger;
    int64_t cursor;
} scene;

static void read_early(void *arg, int64_t id, const hws_progress *progress)
{
    scene *test = arg;
    problem why;
    test->early = test->early != NULL ? test->early : reader_open(test->sessions, id, &why);
}

START_TEST(an_open_reader_keeps_its_moment_and_holds_up_no_writer)
{
    scene test = {.sessions = open_store(new_store_path())};
    synthetic_plan watched = plan;
    watched.on_commit = read_early;
    watched.arg = &test;
    problem why = {0};
    ck_assert(sessions_delete(test.sessions, record_plan(test.sessions, watched), &why));

    ck_assert_int_eq(reader_session(test.early)->state, STORE_RECORDING);
    store_cursor *cursor = reader_rows(test.early, 0, (series_list){0}, 0);
    int count = 0;
    while (store_cursor_next(cursor) != NULL)
        count++;
    ck_assert_int_eq(count, 200);
    store_cursor_close(cursor);
    reader_close(test.early);
    sessions_close(test.sessions);
}
END_TEST

static void lock_for_one_commit(void *arg, int64_t id, const hws_progress *progress)
{
    scene *test = arg;
    if (progress->samples == 400 || progress->samples == 600)
        ck_assert_int_eq(sqlite3_exec(test->stranger, progress->samples == 400 ? "BEGIN IMMEDIATE" : "COMMIT",
                                      NULL, NULL, NULL),
                         SQLITE_OK);
}

START_TEST(a_stranger_who_locks_the_store_for_a_moment_costs_no_sample)
{
    const char *path = new_store_path();
    scene test = {.sessions = open_store(path)};
    ck_assert_int_eq(sqlite3_open(path, &test.stranger), SQLITE_OK);
    synthetic_plan hindered = plan;
    hindered.on_commit = lock_for_one_commit;
    hindered.arg = &test;
    int64_t count;
    ck_assert_uint_eq(hash_rows(test.sessions, record_plan(test.sessions, hindered), INT64_MAX, &count),
                      hash_rows(test.sessions, record_plan(test.sessions, plan), INT64_MAX, &count));
    sqlite3_close(test.stranger);
    sessions_close(test.sessions);
}
END_TEST

static void visit_from_elsewhere(void *arg, int64_t id, const hws_progress *progress)
{
    scene *test = arg;
    store *other = open_store(test->path);
    problem why = {0};
    int64_t recording;
    ck_assert(sessions_recording(other, &recording, &why) && recording == id);
    ck_assert(!sessions_delete(other, id, &why));
    assert_problem(why, PROBLEM_CONFLICT, "still recording");
    cJSON *marker = sessions_mark(other, id, "boss", NAN, &why);
    cJSON *heard = sessions_new_markers(test->sessions, id, &test->cursor, &why);
    ck_assert_int_eq(cJSON_GetArraySize(heard), 1);
    ck_assert(cJSON_Compare(marker, heard->child, true));
    cJSON_Delete(marker);
    cJSON_Delete(heard);

    if (progress->samples == 600) {
        const char *copy_path = new_store_path();
        cJSON_Delete(sessions_backup(other, copy_path, &why));
        store *copy = open_store(copy_path);
        int64_t count;
        hash_rows(copy, id, INT64_MAX, &count);
        ck_assert_int_eq(count, 600);
        ck_assert_int_eq(session_figures(copy, id).state, STORE_INTERRUPTED);
        sessions_close(copy);
        ck_assert_ptr_null(sessions_backup(other, copy_path, &why));
        assert_problem(why, PROBLEM_STORAGE, "File exists");
    }
    sessions_close(other);
}

START_TEST(others_can_see_mark_and_copy_a_recording_but_not_delete_it)
{
    scene test = {.path = new_store_path()};
    test.sessions = open_store(test.path);
    synthetic_plan visited = plan;
    visited.start_ns = clock_ns(CLOCK_BOOTTIME);
    visited.on_commit = visit_from_elsewhere;
    visited.arg = &test;
    int64_t id = record_plan(test.sessions, visited);
    problem why = {0};
    ck_assert(!sessions_ask_to_stop(test.sessions, id, &why));
    assert_problem(why, PROBLEM_CONFLICT, "not recording");
    ck_assert_str_eq(run_sql(test.path, "SELECT count(*) FROM markers WHERE text = 'boss'"), "10");
    sessions_close(test.sessions);
}
END_TEST

/* Whatever the others are doing, the newest session is whole as of its last commit. */
static void read_the_newest(void *sessions, int64_t own_id, const hws_progress *progress)
{
    problem why = {0};
    int64_t id;
    cJSON *summary =
        sessions_resolve(sessions, "latest", &id, &why) ? sessions_summary(sessions, &WHOLE(id), &why) : NULL;
    const cJSON *session = json_get(summary, "session");
    const cJSON *cycles = cJSON_GetArrayItem(json_get(summary, "series"), 0);
    ck_assert_msg(summary != NULL || why.code == PROBLEM_NOT_FOUND, "%s", why.message);
    ck_assert_str_ne(json_text(session, "state", ""), "interrupted");
    ck_assert_int_eq(json_integer(cycles, "samples", 0), json_integer(session, "samples", 0));
    cJSON_Delete(summary);
}

static void *record_and_delete(void *sessions)
{
    synthetic_plan busy = plan;
    busy.on_commit = read_the_newest;
    busy.arg = sessions;
    problem why = {0};
    ck_assert_msg(sessions_delete(sessions, record_plan(sessions, busy), &why), "%s", why.message);
    record_plan(sessions, busy);
    return NULL;
}

START_TEST(threads_record_read_and_delete_at_once)
{
    const char *path = new_store_path();
    store *sessions = open_store(path);
    pthread_t threads[4];
    for (int at = 0; at < 4; at++)
        ck_assert_int_eq(pthread_create(&threads[at], NULL, record_and_delete, sessions), 0);
    for (int at = 0; at < 4; at++)
        pthread_join(threads[at], NULL);
    sessions_close(sessions);
    ck_assert_str_eq(
        run_sql(path, "SELECT count(*) || ' ' || count(DISTINCT total) FROM totals WHERE series = 0"), "4 1");
    ck_assert_str_eq(run_sql(path, "PRAGMA integrity_check"), "ok");
}
END_TEST

TESTS(an_open_reader_keeps_its_moment_and_holds_up_no_writer,
      a_stranger_who_locks_the_store_for_a_moment_costs_no_sample,
      others_can_see_mark_and_copy_a_recording_but_not_delete_it, threads_record_read_and_delete_at_once)
