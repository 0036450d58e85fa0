/* Power loss and failing disks, through an SQLite VFS that stands between the store and the real one. */
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/statvfs.h>

#include "bytes.h"
#include "measure/settle.h"
#include "support/stored.h"
#include "support/suite.h"

typedef struct {
    int64_t offset; /* Or the new size, for a truncation. */
    size_t size;
    void *bytes;
} change;

/* What is on the disk for sure, and what is only in the kernel's cache. */
typedef struct {
    sqlite3_file *open;
    byte_buffer synced;
    change *unsynced;
    size_t count;
} disk_file;

enum { DATABASE, LOG, MOST_CHANGES = 1 << 16, MOST_CUTS = 12 };

static sqlite3_vfs real_vfs, faulty_vfs;
static sqlite3_io_methods real_io, faulty_io[2];
static disk_file files[2];
static int64_t calls;
static int (*before_call)(void); /* Gives the code that a write or sync fails with, or 0. */

static void apply(byte_buffer *image, const change *one)
{
    size_t end = (size_t)one->offset + one->size;
    if (end > image->size) {
        size_t more = end - image->size;
        memset(buffer_extend(image, more), 0, more);
    }
    if (one->bytes != NULL)
        memcpy(image->data + one->offset, one->bytes, one->size);
    else
        image->size = end;
}

static void note(sqlite3_file *file, int64_t offset, const void *bytes, size_t size)
{
    for (disk_file *own = files; own < files + 2; own++)
        if (own->open == file && own->unsynced != NULL && own->count < MOST_CHANGES)
            own->unsynced[own->count++] =
                (change){offset, size, bytes ? memcpy(malloc(size), bytes, size) : NULL};
}

static int fault(void)
{
    calls++;
    return before_call != NULL ? before_call() : SQLITE_OK;
}

static int faulty_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    int code = fault();
    note(file, offset, bytes, (size_t)size);
    return code != SQLITE_OK ? code : real_io.xWrite(file, bytes, size, offset);
}

static int faulty_truncate(sqlite3_file *file, sqlite3_int64 size)
{
    note(file, size, NULL, 0);
    return real_io.xTruncate(file, size);
}

static int faulty_sync(sqlite3_file *file, int flags)
{
    int code = fault();
    for (disk_file *own = files; own < files + 2; own++) {
        if (own->open != file)
            continue;
        for (size_t at = 0; at < own->count; at++) {
            apply(&own->synced, &own->unsynced[at]);
            free(own->unsynced[at].bytes);
        }
        own->count = 0;
    }
    return code;
}

static int faulty_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *out_flags)
{
    int code = real_vfs.xOpen(&real_vfs, name, file, flags, out_flags);
    if (code != SQLITE_OK || (flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)) == 0)
        return code;
    int which = (flags & SQLITE_OPEN_WAL) != 0 ? LOG : DATABASE;
    real_io = faulty_io[which] = *file->pMethods; /* The two kinds of file share the three methods below. */
    faulty_io[which].xWrite = faulty_write;
    faulty_io[which].xTruncate = faulty_truncate;
    faulty_io[which].xSync = faulty_sync;
    file->pMethods = &faulty_io[which];
    if (files[which].open == NULL)
        files[which].open = file;
    return code;
}

static void install_vfs(void)
{
    real_vfs = faulty_vfs = *sqlite3_vfs_find(NULL);
    faulty_vfs.zName = "faulty";
    faulty_vfs.xOpen = faulty_open;
    ck_assert_int_eq(sqlite3_vfs_register(&faulty_vfs, 1), SQLITE_OK);
}

static uint64_t chance = 7;
static int64_t committed_samples;
static struct {
    const char *path;
    int64_t samples;
} cuts[MOST_CUTS];
static int cut_count;

static void note_commit(void *arg, int64_t id, const hws_progress *progress)
{
    committed_samples = progress->samples;
}

/* Saves the files as a power cut would leave them: with none of the unsynced writes, or with any of them. */
static void cut_power(void)
{
    const char *path = cuts[cut_count].path = new_store_path();
    cuts[cut_count].samples = committed_samples;
    for (int which = DATABASE; which <= LOG; which++) {
        byte_buffer image = {0};
        buffer_append(&image, files[which].synced.data, files[which].synced.size);
        for (size_t at = 0; cut_count % 2 == 0 && at < files[which].count; at++)
            if (random_below(&chance, 2) == 0)
                apply(&image, &files[which].unsynced[at]);
        char name[128];
        snprintf(name, sizeof name, "%s%s", path, which == LOG ? "-wal" : "");
        FILE *file = fopen(name, "wb");
        ck_assert(file != NULL && fwrite(image.data, 1, image.size, file) == image.size && fclose(file) == 0);
        buffer_free(&image);
    }
    cut_count++;
}

static int64_t next_cut;

static int cut_now_and_then(void)
{
    if (calls >= next_cut && committed_samples > 0 && cut_count < MOST_CUTS) {
        cut_power();
        next_cut = calls + 300 + random_below(&chance, 600);
    }
    return SQLITE_OK;
}

START_TEST(a_power_cut_corrupts_nothing_and_loses_at_most_ten_seconds)
{
    static change changes[2][MOST_CHANGES];
    install_vfs();
    files[DATABASE].unsynced = changes[DATABASE];
    files[LOG].unsynced = changes[LOG];
    store *sessions = open_store(new_store_path());
    synthetic_plan plan = {.interval_ns = 4 * NS_PER_MS, .samples = 500, .series = 40};
    record_plan(sessions, plan);
    plan.samples = 40000;
    plan.on_commit = note_commit;
    before_call = cut_now_and_then;
    record_plan(sessions, plan);
    before_call = NULL;
    ck_assert_int_eq(cut_count, MOST_CUTS);

    int64_t most_lost = 0;
    for (int at = 0; at < cut_count; at++) {
        ck_assert_str_eq(run_sql(cuts[at].path, "PRAGMA integrity_check"), "ok");
        store *after = open_store(cuts[at].path);
        int64_t kept = 0;
        int64_t count;
        ck_assert_int_eq(session_figures(after, 1).state, STORE_COMPLETE);
        ck_assert_uint_eq(hash_rows(after, 1, INT64_MAX, &count), hash_rows(sessions, 1, INT64_MAX, &count));
        if (count_sessions(after) == 2) {
            uint32_t hash = hash_rows(after, 2, INT64_MAX, &kept);
            ck_assert_uint_eq(hash, hash_rows(sessions, 2, kept, &count));
            ck_assert_int_eq(session_figures(after, 2).state, STORE_INTERRUPTED);
            ck_assert_int_eq(session_figures(after, 2).progress.samples, kept);
        }
        most_lost = cuts[at].samples - kept > most_lost ? cuts[at].samples - kept : most_lost;
        sessions_close(after);
    }
    /* The second that was not yet committed is lost too. */
    ck_assert_int_gt(most_lost, 0);
    ck_assert_int_le(most_lost * plan.interval_ns + NS_PER_S, 10 * NS_PER_S);
    sessions_close(sessions);
}
END_TEST

static int64_t first_failing_call;

static int fail_from_then_on(void)
{
    return calls < first_failing_call    ? SQLITE_OK
           : first_failing_call % 2 == 0 ? SQLITE_FULL
                                         : SQLITE_IOERR_WRITE;
}

START_TEST(whenever_the_disk_fails_recording_stops_with_the_cause_and_keeps_what_was_committed)
{
    install_vfs();
    const char *path = new_store_path();
    store *sessions = open_store(path);
    synthetic_plan plan = {
        .interval_ns = 10 * NS_PER_MS, .samples = 700, .series = 10, .on_commit = note_commit};
    record_plan(sessions, plan);
    int64_t id = 0;
    for (int64_t delay = 1; id == 0; delay += 5) {
        first_failing_call = calls + delay;
        before_call = fail_from_then_on;
        committed_samples = 0;
        problem why = {0};
        id = synthetic_record(sessions, &plan, &why);
        if (id == 0)
            assert_problem(why, PROBLEM_STORAGE,
                           first_failing_call % 2 == 0 ? "is full" : "cannot read or write");
        if (id == 0 && committed_samples > 0) {
            int64_t cut;
            int64_t kept;
            ck_assert(sessions_resolve(sessions, "latest", &cut, &why));
            ck_assert_int_eq(session_figures(sessions, cut).state, STORE_INTERRUPTED);
            uint32_t hash = hash_rows(sessions, cut, INT64_MAX, &kept);
            ck_assert_int_eq(kept, committed_samples);
            ck_assert_uint_eq(hash, hash_rows(sessions, 1, committed_samples, &kept));
        }
        before_call = NULL;
        sessions_settle(sessions);
    }
    ck_assert_int_gt(id, 20);
    sessions_close(sessions);
    ck_assert_str_eq(run_sql(path, "PRAGMA integrity_check"), "ok");
}
END_TEST

static fsblkcnt_t free_megabytes = 50000;

/* Takes the place of the C library's, as a disk of 64 GB. */
int statvfs(const char *restrict path, struct statvfs *restrict disk) // NOLINT(readability-inconsistent-*)
{
    *disk = (struct statvfs){.f_frsize = 1 << 20, .f_blocks = 65536, .f_bavail = free_megabytes};
    return 0;
}

static void fill_the_disk(void *arg, int64_t id, const hws_progress *progress)
{
    free_megabytes = progress->samples < 30 ? 257 : 255;
}

START_TEST(recording_stops_before_the_disk_is_full_and_deletes_nothing)
{
    store *sessions = open_store(new_store_path());
    synthetic_plan plan = {.interval_ns = 100 * NS_PER_MS, .samples = 100, .series = 2};
    record_plan(sessions, plan);
    plan.on_commit = fill_the_disk;
    problem why = {0};
    ck_assert_int_eq(synthetic_record(sessions, &plan, &why), 0);
    assert_problem(why, PROBLEM_STORAGE, "nearly full");
    cJSON *cut = sessions_get(sessions, 2, &why);
    ck_assert_str_eq(json_text(cut, "state", ""), "interrupted");
    ck_assert_int_eq(json_integer(cut, "samples", 0), 40);
    ck_assert_ptr_nonnull(strstr(json_text(json_get(cut, "messages")->child, "message", ""), "nearly full"));
    cJSON_Delete(cut);

    ck_assert_int_eq(synthetic_record(sessions, &plan, &why), 0);
    ck_assert_int_eq(count_sessions(sessions), 2);
    ck_assert(sessions_delete(sessions, 1, &why));
    sessions_close(sessions);
}
END_TEST

TESTS(a_power_cut_corrupts_nothing_and_loses_at_most_ten_seconds,
      whenever_the_disk_fails_recording_stops_with_the_cause_and_keeps_what_was_committed,
      recording_stops_before_the_disk_is_full_and_deletes_nothing)
