/* The store as files: who may read them, what is refused, and what damage costs. */
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bytes.h"
#include "support/scratch.h"
#include "support/stored.h"
#include "support/suite.h"

static const synthetic_plan small = {.interval_ns = 10 * NS_PER_MS, .samples = 300, .series = 3};

static const char *beside(const char *path, const char *suffix)
{
    static char name[160];
    snprintf(name, sizeof name, "%s%s", path, suffix);
    return name;
}

static unsigned mode_of(const char *path)
{
    struct stat status;
    ck_assert_msg(stat(path, &status) == 0, "there is no %s", path);
    return status.st_mode & 0777;
}

static uint32_t hash_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    uint32_t hash = 0;
    char bytes[4096];
    for (size_t size; !feof(file) && !ferror(file) && (size = fread(bytes, 1, sizeof bytes, file)) > 0;)
        hash = crc32_add(hash, bytes, size);
    fclose(file);
    return hash;
}

static void check_modes(void *path, int64_t id, const hws_progress *progress)
{
    static const char *const suffixes[] = {"", "-wal", "-shm", ".lock", ".lock-1"};
    for (size_t at = 0; at < 5; at++)
        ck_assert_uint_eq(mode_of(beside(path, suffixes[at])), 0600);
}

START_TEST(files_are_private_whatever_the_umask)
{
    for (mode_t mask = 0; mask <= 0277; mask += 0277) {
        char path[128];
        snprintf(path, sizeof path, "%s/new/folder/a?b%%20.db", scratch_folder());
        mode_t before = umask(mask);
        store *sessions = open_store(path);
        synthetic_plan plan = small;
        plan.on_commit = check_modes;
        plan.arg = path;
        record_plan(sessions, plan);
        ck_assert(store_backup(sessions, beside(path, ".copy"), &(store_error){0}));
        sessions_close(sessions);
        umask(before);
        ck_assert_uint_eq(mode_of(beside(path, ".copy")), 0600);
        ck_assert_int_ne(access(beside(path, ".lock-1"), F_OK), 0);
        ck_assert_uint_eq(mode_of(dirname(path)), 0700);
        ck_assert_uint_eq(mode_of(dirname(path)), 0700);
    }
}
END_TEST

static void assert_refused_unchanged(const char *path, const char *words)
{
    uint32_t before = hash_file(path);
    problem why = {0};
    ck_assert_ptr_null(sessions_open(path, true, &why));
    assert_problem(why, PROBLEM_BAD_FILE, words);
    ck_assert_uint_eq(hash_file(path), before);
    ck_assert_int_ne(access(beside(path, "-wal"), F_OK), 0);
}

START_TEST(foreign_and_newer_files_are_refused_unchanged)
{
    const char *folder = scratch_folder();
    scratch_write(folder, "notes.txt", "These are someone's notes, and not a database at all.\n");
    char path[128];
    snprintf(path, sizeof path, "%s/notes.txt", folder);
    assert_refused_unchanged(path, "is not a database");
    ck_assert_int_ne(access(beside(path, ".lock"), F_OK), 0);
    scratch_write(folder, "notes.txt", "x");
    assert_refused_unchanged(path, "is not a database");

    const char *foreign = new_store_path();
    run_sql(foreign, "PRAGMA journal_mode = WAL; CREATE TABLE sessions (id); PRAGMA user_version = 1");
    assert_refused_unchanged(foreign, "another program's database");

    const char *newer = new_store_path();
    sessions_close(open_store(newer));
    run_sql(newer, "PRAGMA user_version = 3");
    assert_refused_unchanged(newer, "newer version");

    problem why = {0};
    ck_assert_ptr_null(sessions_open(folder, true, &why));
    assert_problem(why, PROBLEM_BAD_FILE, "is not a file");
}
END_TEST

START_TEST(a_missing_store_reads_as_empty_until_someone_makes_it)
{
    const char *path = new_store_path();
    problem why = {0};
    store *watching = sessions_open(path, false, &why);
    ck_assert_int_eq(count_sessions(watching), 0);
    ck_assert(!sessions_delete(watching, 1, &why));
    assert_problem(why, PROBLEM_NOT_FOUND, "no session 1");
    ck_assert(access(path, F_OK) != 0 && access(beside(path, ".lock"), F_OK) != 0);

    store *making = open_store(path);
    record_plan(making, small);
    ck_assert_int_eq(count_sessions(watching), 1);
    sessions_close(making);
    sessions_close(watching);
}
END_TEST

static void remove_store(void *path, int64_t id, const hws_progress *progress)
{
    ck_assert_int_eq(unlink(path), 0);
}

START_TEST(removing_the_file_stops_a_recording_and_the_next_makes_it_again)
{
    const char *path = new_store_path();
    store *sessions = open_store(path);
    synthetic_plan plan = small;
    plan.on_commit = remove_store;
    plan.arg = (void *)path;
    problem why = {0};
    ck_assert_int_eq(synthetic_record(sessions, &plan, &why), 0);
    assert_problem(why, PROBLEM_STORAGE, "removed or replaced");
    record_plan(sessions, small);
    sessions_close(sessions);
    ck_assert_str_eq(run_sql(path, "SELECT group_concat(samples) FROM sessions"), "300");
}
END_TEST

static void die(void *arg, int64_t id, const hws_progress *progress)
{
    if (progress->samples == 200)
        raise(SIGKILL);
}

static void record_and_die(const char *path)
{
    pid_t child = fork();
    if (child == 0) {
        synthetic_plan plan = small;
        plan.on_commit = die;
        problem why;
        synthetic_record(sessions_open(path, true, &why), &plan, &why);
        _exit(1);
    }
    int status;
    ck_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
}

/* Root may write anywhere, so it reads as someone else. */
static void read_without_writing(const char *path, int64_t samples)
{
    char folder[128];
    snprintf(folder, sizeof folder, "%s", path);
    chmod(path, 0444);
    chmod(beside(path, "-wal"), 0444);
    chmod(beside(path, "-shm"), 0444);
    chmod(beside(path, ".lock-1"), 0444);
    chmod(beside(path, ".lock"), 0444);
    chmod(dirname(folder), 0555);
    chmod(beside(folder, "/.."), 0755);
    bool is_root = getuid() == 0;
    ck_assert(!is_root || setresuid(65534, 65534, 0) == 0);

    store *sessions = open_store(path);
    int64_t count;
    hash_rows(sessions, 1, INT64_MAX, &count);
    ck_assert_int_eq(count, samples);
    ck_assert_int_eq(session_figures(sessions, 1).state, samples == 300 ? STORE_COMPLETE : STORE_INTERRUPTED);
    problem why = {0};
    ck_assert_int_eq(synthetic_record(sessions, &small, &why), 0);
    assert_problem(why, PROBLEM_STORAGE, "cannot write to");
    sessions_close(sessions);
    ck_assert(!is_root || setresuid(0, 0, 0) == 0);
    chmod(folder, 0700);
}

START_TEST(a_read_only_folder_can_be_read_and_says_why_it_cannot_be_written)
{
    const char *closed = new_store_path();
    store *sessions = open_store(closed);
    record_plan(sessions, small);
    sessions_close(sessions);
    read_without_writing(closed, 300);

    for (int keeps_index = 0; keeps_index <= 1; keeps_index++) {
        const char *crashed = new_store_path();
        record_and_die(crashed);
        ck_assert(keeps_index || unlink(beside(crashed, "-shm")) == 0);
        read_without_writing(crashed, 200);
    }
}
END_TEST

START_TEST(a_dead_recorders_session_is_interrupted_and_reading_it_stores_nothing)
{
    const char *path = new_store_path();
    record_and_die(path);
    store *sessions = open_store(path);
    int64_t bytes = store_bytes(path);
    cJSON *summary = ask(sessions_summary, sessions, WHOLE(1));
    ck_assert_str_eq(json_text(json_get(summary, "session"), "state", ""), "interrupted");
    ck_assert_int_eq(store_bytes(path), bytes);
    ck_assert_str_eq(run_sql(path, "SELECT state FROM sessions"), "recording");

    record_plan(sessions, small);
    ck_assert_str_eq(run_sql(path, "SELECT state FROM sessions WHERE id = 1"), "interrupted");
    ck_assert_int_ne(access(beside(path, ".lock-1"), F_OK), 0);
    const char *total = run_sql(path, "SELECT total FROM totals JOIN series USING (session, series) "
                                      "WHERE session = 1 AND name = 'cpu.cycles'");
    ck_assert_int_eq(strtoll(total, NULL, 10),
                     json_integer(named(json_get(summary, "series"), "cpu.cycles"), "total", 0));
    cJSON_Delete(summary);
    sessions_close(sessions);
}
END_TEST

START_TEST(deleting_gives_the_space_back_and_never_the_id)
{
    const char *path = new_store_path();
    store *sessions = open_store(path);
    synthetic_plan large = {.interval_ns = NS_PER_MS, .samples = 70000, .series = 4, .varied = true};
    record_plan(sessions, large);
    record_plan(sessions, small);
    record_plan(sessions, small);
    int64_t count;
    uint32_t kept = hash_rows(sessions, 2, INT64_MAX, &count);
    ck_assert_int_gt(store_bytes(path), 700000);
    problem why = {0};
    ck_assert(sessions_delete(sessions, 1, &why) && sessions_delete(sessions, 3, &why));
    ck_assert_int_lt(store_bytes(path), 70000);
    ck_assert_uint_eq(hash_rows(sessions, 2, INT64_MAX, &count), kept);
    ck_assert_int_eq(record_plan(sessions, small), 4);
    sessions_close(sessions);
}
END_TEST

static const char *damage_reported(const cJSON *parent)
{
    return json_text(json_get(parent, "messages")->child, "message", "");
}

START_TEST(a_damaged_chunk_costs_only_itself_and_is_reported)
{
    const char *path = new_store_path();
    store *sessions = open_store(path);
    record_plan(sessions, (synthetic_plan){.interval_ns = NS_PER_MS, .samples = 20000, .series = 1});
    cJSON *sound = ask(sessions_summary, sessions, WHOLE(1));

    run_sql(path, "UPDATE chunks SET data = zeroblob(length(data)) WHERE level > 0 AND start_ns = 0");
    cJSON *summary = ask(sessions_summary, sessions, WHOLE(1));
    ck_assert(cJSON_Compare(json_get(summary, "series"), json_get(sound, "series"), true));
    ck_assert_ptr_nonnull(
        strstr(damage_reported(json_get(summary, "session")), "2 stored chunks are damaged: no samples"));

    run_sql(path,
            "UPDATE chunks SET data = CAST(substr(data, 1, 3000) || x'5A5A' || substr(data, 3003) AS BLOB) "
            "WHERE level = 0 AND 12500000000 BETWEEN start_ns AND end_ns");
    int64_t count;
    hash_rows(sessions, 1, INT64_MAX, &count);
    ck_assert_int_eq(count, 19000);
    cJSON *samples = ask(sessions_samples, sessions, (session_query){1, NULL, 11998.5, 13002.5, 100});
    char *values = cJSON_PrintUnformatted(json_get(json_get(samples, "series")->child, "value"));
    ck_assert_ptr_nonnull(strstr(values, ",null,"));
    ck_assert_ptr_nonnull(strstr(damage_reported(samples), "between 12.000 s and 13.000 s"));
    free(values);
    cJSON_Delete(samples);
    cJSON_Delete(summary);
    cJSON_Delete(sound);
    sessions_close(sessions);
}
END_TEST

START_TEST(a_damaged_tail_row_costs_only_its_second)
{
    const char *path = new_store_path();
    record_and_die(path);
    run_sql(path, "UPDATE tails SET data = substr(data, 2) WHERE id = 1");
    store *sessions = open_store(path);
    cJSON *summary = ask(sessions_summary, sessions, WHOLE(1));
    ck_assert_int_eq(json_integer(json_get(summary, "series")->child, "samples", 0), 100);
    ck_assert_ptr_nonnull(strstr(damage_reported(json_get(summary, "session")), "damaged"));
    cJSON_Delete(summary);
    sessions_close(sessions);
}
END_TEST

TESTS(files_are_private_whatever_the_umask, foreign_and_newer_files_are_refused_unchanged,
      a_missing_store_reads_as_empty_until_someone_makes_it,
      removing_the_file_stops_a_recording_and_the_next_makes_it_again,
      a_read_only_folder_can_be_read_and_says_why_it_cannot_be_written,
      a_dead_recorders_session_is_interrupted_and_reading_it_stores_nothing,
      deleting_gives_the_space_back_and_never_the_id, a_damaged_chunk_costs_only_itself_and_is_reported,
      a_damaged_tail_row_costs_only_its_second)
