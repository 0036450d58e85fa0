#include <stdlib.h>

#include "bytes.h"
#include "support/stored.h"
#include "support/suite.h"

static text export_session(store *sessions, int64_t id)
{
    problem why = {0};
    reader *source = reader_open(sessions, id, &why);
    text file = {0};
    reader_export(source, &file);
    ck_assert(reader_succeeded(source, &why) && !file.failed);
    reader_close(source);
    return file;
}

/* Gives the id, below 0 for a duplicate, or 0. */
static int64_t import(store *sessions, const text *bytes, problem *why)
{
    FILE *file = fmemopen(bytes->bytes, bytes->length, "rb");
    import_result result = {0};
    bool imported = sessions_import(sessions, file, &result, why);
    fclose(file);
    return !imported ? 0 : result.was_here ? -result.id : result.id;
}

START_TEST(a_session_moves_with_nothing_lost_and_only_once)
{
    store *phone = open_store(new_store_path());
    store *desk = open_store(new_store_path());
    record_plan(phone,
                (synthetic_plan){.interval_ns = NS_PER_MS, .samples = 20000, .series = 40, .varied = true});
    problem why = {0};
    cJSON *changes = cJSON_Parse("{\"notes\": \"two\\nlines\", \"tags\": [\"é\"]}");
    cJSON_Delete(sessions_edit(phone, 1, changes, &why));
    cJSON_Delete(changes);
    text file = export_session(phone, 1);
    ck_assert_uint_gt(file.length, 1 << 20);
    ck_assert_int_eq(import(desk, &file, &why), 1);
    ck_assert_int_eq(import(desk, &file, &why), -1);
    ck_assert_int_eq(import(phone, &file, &why), -1);
    ck_assert_int_eq(count_sessions(desk), 1);

    const session_question questions[] = {sessions_summary, sessions_samples, sessions_events};
    for (size_t at = 0; at < 3; at++) {
        cJSON *before = ask(questions[at], phone, WHOLE(1));
        cJSON *after = ask(questions[at], desk, WHOLE(1));
        ck_assert(cJSON_Compare(before, after, true));
        cJSON_Delete(before);
        cJSON_Delete(after);
    }
    text again = export_session(desk, 1);
    ck_assert(again.length == file.length && memcmp(again.bytes, file.bytes, file.length) == 0);
    text_finish(&again);
    text_finish(&file);
    sessions_close(phone);
    sessions_close(desk);
}
END_TEST

typedef struct {
    store *phone;
    store *desk;
} two_stores;

static void move_halfway(void *arg, int64_t id, const hws_progress *progress)
{
    const two_stores *stores = arg;
    if (progress->samples != 20)
        return;
    text file = export_session(stores->phone, id);
    ck_assert_int_eq(import(stores->desk, &file, &(problem){0}), 1);
    text_finish(&file);
}

START_TEST(an_export_made_while_recording_does_not_shut_out_the_whole_session)
{
    two_stores stores = {open_store(new_store_path()), open_store(new_store_path())};
    record_plan(stores.phone, (synthetic_plan){.interval_ns = 100 * NS_PER_MS,
                                               .samples = 40,
                                               .series = 2,
                                               .on_commit = move_halfway,
                                               .arg = &stores});
    int64_t count;
    ck_assert_int_eq(session_figures(stores.desk, 1).state, STORE_INTERRUPTED);
    ck_assert_uint_eq(hash_rows(stores.desk, 1, INT64_MAX, &count), hash_rows(stores.phone, 1, 20, &count));
    text file = export_session(stores.phone, 1);
    ck_assert_int_eq(import(stores.desk, &file, &(problem){0}), 2);
    text_finish(&file);
    sessions_close(stores.phone);
    sessions_close(stores.desk);
}
END_TEST

static text small_export(void)
{
    store *phone = open_store(new_store_path());
    record_plan(phone, (synthetic_plan){.interval_ns = NS_PER_S, .samples = 5, .series = 2});
    text file = export_session(phone, 1);
    sessions_close(phone);
    return file;
}

START_TEST(a_file_with_any_byte_changed_or_cut_off_is_refused_before_anything_is_written)
{
    text file = small_export();
    const char *path = new_store_path();
    store *desk = open_store(path);
    int64_t bytes = store_bytes(path);
    problem why = {0};
    for (size_t at = 0; at < file.length; at++) {
        file.bytes[at] ^= 0x10;
        ck_assert_int_eq(import(desk, &file, &why), 0);
        assert_problem(why, PROBLEM_BAD_FILE,
                       at < 12    ? "not a session"
                       : at == 12 ? "newer version"
                                  : "damaged");
        file.bytes[at] ^= 0x10;
        ck_assert_int_eq(import(desk, &(text){.bytes = file.bytes, .length = at + (at == 0)}, &why), 0);
        ck_assert_int_eq(why.code, PROBLEM_BAD_FILE);
    }
    ck_assert_int_eq(store_bytes(path), bytes);
    text_finish(&file);
    sessions_close(desk);
}
END_TEST

START_TEST(a_file_whose_series_make_no_sense_leaves_nothing_behind)
{
    text file = small_export();
    char *formula = memmem(file.bytes, file.length, "/ cpu.cycles", 12);
    ck_assert_ptr_nonnull(formula);
    formula[2] = 'x';
    save_u32((uint8_t *)file.bytes + file.length - 4, crc32_add(0, file.bytes, file.length - 4));
    const char *path = new_store_path();
    store *desk = open_store(path);
    problem why = {0};
    ck_assert_int_eq(import(desk, &file, &why), 0);
    assert_problem(why, PROBLEM_BAD_FILE, "damaged");
    ck_assert_str_eq(run_sql(path, "SELECT (SELECT count(*) FROM sessions) + (SELECT count(*) FROM series) + "
                                   "(SELECT count(*) FROM chunks)"),
                     "0");
    text_finish(&file);
    sessions_close(desk);
}
END_TEST

TESTS(a_session_moves_with_nothing_lost_and_only_once,
      an_export_made_while_recording_does_not_shut_out_the_whole_session,
      a_file_with_any_byte_changed_or_cut_off_is_refused_before_anything_is_written,
      a_file_whose_series_make_no_sense_leaves_nothing_behind)
