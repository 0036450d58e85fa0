#include "support/stored.h"

#include <check.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "bytes.h"
#include "query/samples.h"
#include "support/scratch.h"

const char *new_store_path(void)
{
    static char paths[16][80];
    static unsigned count;
    char *path = paths[count++ % 16];
    snprintf(path, sizeof paths[0], "%s/sessions.db", scratch_folder());
    return path;
}

store *open_store(const char *path)
{
    problem why = {0};
    store *sessions = sessions_open(path, true, &why);
    ck_assert_msg(sessions != NULL, "%s", why.message);
    return sessions;
}

int64_t record_plan(store *sessions, synthetic_plan plan)
{
    problem why = {0};
    int64_t id = synthetic_record(sessions, &plan, &why);
    ck_assert_msg(id != 0, "%s", why.message);
    return id;
}

cJSON *ask(session_question question, store *sessions, session_query query)
{
    problem why = {0};
    cJSON *answer = question(sessions, &query, &why);
    ck_assert_msg(answer != NULL, "%s", why.message);
    text printed = {0};
    json_print(&printed, answer);
    cJSON_Delete(answer);
    answer = json_parse(printed.bytes, printed.length, "the answer", &why);
    ck_assert_msg(answer != NULL, "%s", why.message);
    text_finish(&printed);
    return answer;
}

const cJSON *named(const cJSON *array, const char *name)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry, array)
        if (strcmp(json_text(entry, "name", ""), name) == 0)
            return entry;
    ck_abort_msg("nothing is called %s", name);
    return NULL;
}

int count_sessions(store *sessions)
{
    problem why = {0};
    cJSON *list = sessions_list(sessions, NULL, &why);
    ck_assert_msg(list != NULL, "%s", why.message);
    int count = cJSON_GetArraySize(json_get(list, "sessions"));
    cJSON_Delete(list);
    return count;
}

static reader *open_reader(store *sessions, int64_t id)
{
    problem why = {0};
    reader *source = reader_open(sessions, id, &why);
    ck_assert_msg(source != NULL, "%s", why.message);
    return source;
}

store_session session_figures(store *sessions, int64_t id)
{
    reader *source = open_reader(sessions, id);
    const store_session *session = reader_session(source);
    store_session figures = {.id = id, .state = session->state, .progress = session->progress};
    reader_close(source);
    return figures;
}

uint32_t hash_rows(store *sessions, int64_t id, int64_t most, int64_t *count)
{
    reader *source = open_reader(sessions, id);
    problem why = {0};
    series_list series;
    ck_assert(reader_select(source, NULL, &series, &why));
    store_cursor *cursor = reader_stream_count(source) > 0 ? reader_rows(source, 0, series, 0) : NULL;
    uint32_t hash = 0;
    *count = 0;
    for (const int64_t *row; *count < most && (row = store_cursor_next(cursor)) != NULL; ++*count)
        hash = crc32_add(hash, row, (HWS_ROW_HEAD + reader_stream(source, 0)->width) * sizeof *row);
    store_cursor_close(cursor);
    ck_assert_msg(reader_succeeded(source, &why), "%s", why.message);
    free(series.indexes);
    reader_close(source);
    return hash;
}

static int keep_first_column(void *answer, int count, char **values, char **names)
{
    snprintf(answer, 256, "%s", values[0] != NULL ? values[0] : "NULL");
    return 0;
}

const char *run_sql(const char *path, const char *sql)
{
    static char answer[256];
    answer[0] = '\0';
    sqlite3 *db;
    ck_assert_int_eq(sqlite3_open(path, &db), SQLITE_OK);
    ck_assert_msg(sqlite3_exec(db, sql, keep_first_column, answer, NULL) == SQLITE_OK, "%s",
                  sqlite3_errmsg(db));
    sqlite3_close(db);
    return answer;
}

int64_t store_bytes(const char *path)
{
    char log_path[128];
    snprintf(log_path, sizeof log_path, "%s-wal", path);
    struct stat database = {0};
    struct stat log = {0};
    ck_assert_int_eq(stat(path, &database), 0);
    stat(log_path, &log);
    return database.st_size + log.st_size;
}

cJSON *sessions_samples(store *sessions, const session_query *query, problem *why)
{
    text written = {0};
    cJSON *document = sessions_write_samples(sessions, query, &written, why)
                          ? cJSON_CreateRaw(text_string(&written))
                          : NULL;
    text_finish(&written);
    return document;
}
