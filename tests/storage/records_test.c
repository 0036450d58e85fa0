/* Record streams against a plain array that is searched whole. The kinds here are known only to this file. */
#include <stdlib.h>

#include "measure/session_writer.h"
#include "session/records.h"
#include "support/stored.h"
#include "support/suite.h"

enum { THREAD, STATE, WEIGHT, CPU, FIELDS, COUNT = 90000, MOST_THREADS = 3000 };

static const hws_field fields[FIELDS] = {{"thread"}, {"state", HWS_FIELD_TEXT}, {"weight"}, {"cpu"}};
static const hws_record_kind switches = {"switch", fields, FIELDS, .key_width = 2, .sum_width = 1};
static const char *const states[] = {"running", "blocked"};

typedef struct {
    int64_t start_ns;
    int64_t end_ns;
    int64_t thread;
    int64_t state;
    int64_t weight;
} made_record;

static made_record made[COUNT];
static uint64_t seed = 1;

static int64_t below(int64_t limit)
{
    seed = seed * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (int64_t)(seed >> 11) % limit;
}

static session_writer *begin(store *sessions)
{
    problem why;
    session_writer *writer = session_writer_open(sessions, &(session_header){.interval_ns = NS_PER_MS}, &why);
    ck_assert_msg(writer != NULL, "%s", why.message);
    return writer;
}

static void commit(session_writer *writer)
{
    problem why;
    bool stop_asked;
    ck_assert(session_writer_seal(writer, &(hws_progress){0}, &why) &&
              session_writer_commit(writer, &stop_asked, &why));
}

static void finish(session_writer *writer, int64_t stop_ns)
{
    ck_assert(session_writer_finish(writer, &(hws_progress){.stop_ns = stop_ns}, NULL, &(problem){0}));
}

/* They end 10 us apart but come up to 5 ms out of order. One in fifty has no length, and one is up to minutes
 * long. */
static session_writer *add_switches(store *sessions, int64_t threads)
{
    session_writer *writer = begin(sessions);
    hws_sink sink = session_writer_sink(writer);
    for (int64_t at = 0; at < COUNT; at++) {
        int64_t end_ns = 200 * NS_PER_S + at * 10000 + below(5 * NS_PER_MS);
        int64_t length_ns = at % 50 == 0 ? 0 : below(at % 50 == 1 ? INT64_C(1) << (20 + below(18)) : 20000);
        made_record *one = &made[at];
        *one = (made_record){end_ns - length_ns, end_ns, below(threads), below(2), below(1000)};
        hws_value values[FIELDS] = {{one->thread}, {7, states[one->state]}, {one->weight}, {at}};
        hws_sink_record(&sink, &(hws_record){&switches, one->start_ns, one->end_ns, values, "test"});
        if (below(5000) == 0)
            commit(writer);
    }
    commit(writer);
    return writer;
}

static bool touches(const made_record *one, time_range window)
{
    return one->start_ns == one->end_ns ? one->start_ns >= window.from_ns && one->end_ns <= window.to_ns
                                        : one->end_ns > window.from_ns && one->start_ns < window.to_ns;
}

typedef struct {
    time_range window;
    int64_t resolution_ns;
    int64_t count;
    int64_t total_ns;
    int64_t last_start_ns;
    int64_t visits;
    bool wrong;
    bool seen[COUNT];
    record_digest by_key[MOST_THREADS][2];
} findings;

static bool check_record(void *arg, const hws_record *record)
{
    findings *found = arg;
    int64_t index = record->values[CPU].number;
    const made_record *one = &made[index];
    found->wrong |= found->seen[index] || !touches(one, found->window) ||
                    record->start_ns < found->last_start_ns || record->start_ns != one->start_ns ||
                    record->end_ns != one->end_ns || record->values[THREAD].number != one->thread ||
                    strcmp(record->values[STATE].bytes, states[one->state]) != 0 ||
                    record->values[WEIGHT].number != one->weight;
    found->seen[index] = true;
    found->last_start_ns = record->start_ns;
    found->total_ns += record->end_ns - record->start_ns;
    found->count++;
    return true;
}

static void check_digest(void *arg, const hws_value *key, const record_digest *of_key)
{
    findings *found = arg;
    found->wrong |= of_key->count > 1 &&
                    (of_key->start_ns < found->window.from_ns || of_key->end_ns > found->window.to_ns ||
                     (of_key->end_ns - of_key->start_ns - of_key->longest_ns) / 8 > found->resolution_ns);
    digest_merge(&found->by_key[key[THREAD].number][strcmp(key[STATE].bytes, "blocked") == 0], of_key);
    found->visits++;
}

static int compare_longest_first(const void *left, const void *right)
{
    return (*(const int64_t *)left < *(const int64_t *)right) -
           (*(const int64_t *)left > *(const int64_t *)right);
}

static findings found;

static findings *fresh(time_range window, int64_t resolution_ns)
{
    ck_assert(!found.wrong);
    memset(&found, 0, sizeof found);
    found.window = window;
    found.resolution_ns = resolution_ns;
    return &found;
}

static void check_window(reader *session, time_range window)
{
    static int64_t lengths[COUNT];
    static record_digest expected[MOST_THREADS][2];
    memset(expected, 0, sizeof expected);
    int64_t count = 0;
    int64_t long_ones = 0;
    for (const made_record *one = made; one < made + COUNT; one++) {
        if (!touches(one, window))
            continue;
        record_digest alone = digest_of(one->start_ns, one->end_ns);
        alone.sums[0] = one->weight;
        digest_merge(&expected[one->thread][one->state], &alone);
        lengths[count++] = alone.total_ns;
        long_ones += alone.total_ns >= 19990;
    }
    reader_records(session, &switches, window, check_record, fresh(window, 0));
    ck_assert_int_eq(found.count, count);
    reader_long_records(session, &switches, window, 19990, check_record, fresh(window, 0));
    ck_assert_int_eq(found.count, long_ones);

    qsort(lengths, (size_t)count, sizeof *lengths, compare_longest_first);
    for (int64_t most = 1; most < 5000; most *= 7) {
        int64_t total_ns = 0;
        for (int64_t at = 0; at < most && at < count; at++)
            total_ns += lengths[at];
        reader_longest(session, &switches, window, (size_t)most, check_record, fresh(window, 0));
        ck_assert_int_eq(found.count, most < count ? most : count);
        ck_assert_int_eq(found.total_ns, total_ns);
    }
    for (int64_t resolution_ns = 1000; resolution_ns < 1000 * NS_PER_S; resolution_ns *= 100) {
        reader_digests(session, &switches, window, resolution_ns, check_digest, fresh(window, resolution_ns));
        ck_assert(memcmp(found.by_key, expected, sizeof expected) == 0);
    }
    ck_assert(!found.wrong);
}

static void check_windows(store *sessions, int count)
{
    reader *session = reader_open(sessions, 1, &(problem){0});
    check_window(session, (time_range){0, 300 * NS_PER_S});
    check_window(session, (time_range){150 * NS_PER_S, 151 * NS_PER_S});
    check_window(session, (time_range){made[50].end_ns, made[70000].end_ns});
    for (int at = 0; at < count; at++) {
        int64_t from_ns = 200 * NS_PER_S + below(900 * NS_PER_MS);
        check_window(session, (time_range){from_ns, from_ns + 1 + below(NS_PER_S >> below(20))});
    }
    ck_assert(reader_succeeded(session, &(problem){0}));
    reader_close(session);
}

START_TEST(every_window_is_exact_with_few_keys_and_many_and_while_recording)
{
    for (int64_t threads = 3; threads <= MOST_THREADS; threads *= 30) {
        store *sessions = open_store(new_store_path());
        session_writer *writer = add_switches(sessions, threads);
        check_windows(sessions, 2);
        finish(writer, 400 * NS_PER_S);
        check_windows(sessions, 6);
        sessions_close(sessions);
    }
}

static const char *damage_of(store *sessions, int64_t *count)
{
    static char message[256];
    reader *session = reader_open(sessions, 1, &(problem){0});
    reader_records(session, &switches, reader_whole(session), check_record, fresh(reader_whole(session), 0));
    cJSON *messages = cJSON_CreateArray();
    reader_report_damage(session, messages);
    snprintf(message, sizeof message, "%s", json_text(messages->child, "message", ""));
    cJSON_Delete(messages);
    reader_close(session);
    *count = found.count;
    return message;
}

START_TEST(totals_come_from_summaries_and_damage_costs_only_its_leaf)
{
    const char *path = new_store_path();
    store *sessions = open_store(path);
    finish(add_switches(sessions, 3), 400 * NS_PER_S);
    reader *session = reader_open(sessions, 1, &(problem){0});
    reader_digests(session, &switches, reader_whole(session), INT64_MAX, check_digest,
                   fresh(reader_whole(session), INT64_MAX));
    reader_close(session);
    ck_assert_int_lt(found.visits, 100);

    run_sql(path, "UPDATE record_nodes SET summary = x'0102030405060708' WHERE level = 2 OR position = 3");
    run_sql(path, "UPDATE record_nodes SET end_ns = 5 WHERE level = 1 AND position = 4");
    run_sql(path, "DELETE FROM record_nodes WHERE level = 1 AND position = 6");
    check_windows(sessions, 3);
    int64_t count;
    ck_assert_ptr_nonnull(strstr(damage_of(sessions, &count), "no samples are lost"));

    run_sql(
        path,
        "UPDATE record_nodes SET data = substr(data, 1, 100) WHERE band = 0 AND level = 0 AND position = 20");
    ck_assert_ptr_nonnull(strstr(damage_of(sessions, &count), "records are missing between 200.2"));
    ck_assert_int_eq(count, COUNT - 1024);
    sessions_close(sessions);
}

static bool keep_blob(void *kept, const store_blob *blob)
{
    *(store_blob *)kept = (store_blob){
        .id = blob->id, .size = blob->size, .name = strcmp(blob->name, "main") == 0 ? "main" : ""};
    return true;
}

static bool check_stack(void *count, const hws_record *record)
{
    ck_assert_int_eq(record->values[0].number, HWS_NOT_MEASURED);
    ck_assert_int_eq(record->values[1].number, 4);
    ck_assert_mem_eq(record->values[1].bytes, "\1\0\0\2", 4);
    return ++*(int *)count < 60;
}

START_TEST(blobs_are_stored_once_named_later_and_exported_and_a_kind_can_gain_a_field)
{
    static const hws_field later_fields[] = {{"cpu"}, {"stack", HWS_FIELD_BYTES}};
    static const hws_record_kind first = {"sample", later_fields + 1, 1, 1};
    static const hws_record_kind later = {"sample", later_fields, 2, 2};
    const char *path = new_store_path();
    store *sessions = open_store(path);
    session_writer *writer = begin(sessions);
    hws_sink sink = session_writer_sink(writer);
    for (int at = 0; at < 100; at++)
        hws_sink_record(&sink, &(hws_record){&first, at, at, &(hws_value){4, "\1\0\0\2"}, "test"});
    finish(writer, 1000);
    ck_assert_str_eq(run_sql(path, "SELECT count(*) || kind FROM blobs"), "1stack");
    ck_assert(store_name_blobs(sessions, 1, &(store_blob){.id = 1, .name = "main"}, 1, &(store_error){0}));

    FILE *file = tmpfile();
    reader *session = reader_open(sessions, 1, &(problem){0});
    text out = {.sink = text_to_file, .arg = file};
    reader_export(session, &out);
    ck_assert(text_finish(&out));
    reader_close(session);
    store *other = open_store(new_store_path());
    ck_assert(sessions_import(other, file, &(import_result){0}, &(problem){0}));
    fclose(file);

    session = reader_open(other, 1, &(problem){0});
    int count = 0;
    reader_records(session, &later, reader_whole(session), check_stack, &count);
    ck_assert_int_eq(count, 60);
    reader_close(session);
    store_view *view = store_view_open(other, 1, &(store_error){0});
    store_blob blob = {.name = ""};
    store_view_blobs(view, "stack", keep_blob, &blob);
    ck_assert(blob.id == 1 && blob.size == 4 && strcmp(blob.name, "main") == 0);
    store_view_close(view);
    ck_assert(sessions_delete(sessions, 1, &(problem){0}));
    ck_assert_str_eq(
        run_sql(path, "SELECT (SELECT count(*) FROM blobs) + (SELECT count(*) FROM record_nodes)"), "0");
    sessions_close(other);
    sessions_close(sessions);
}

TESTS(every_window_is_exact_with_few_keys_and_many_and_while_recording,
      totals_come_from_summaries_and_damage_costs_only_its_leaf,
      blobs_are_stored_once_named_later_and_exported_and_a_kind_can_gain_a_field)
