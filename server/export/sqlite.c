/* A database with a row for each value, for people who use SQL. It is built in a scratch file, then sent. */
#include <math.h>
#include <sqlite3.h>
#include <unistd.h>

#include "export/scratch_file.h"
#include "export/writers.h"
#include "session/loss.h"
#include "session/records.h"
#include "support/series_json.h"

static const char schema[] =
    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;"
    "CREATE TABLE session(name TEXT, started_at TEXT, duration_ms REAL, simulated INTEGER, json TEXT,"
    " from_ms REAL, to_ms REAL, lost TEXT);"
    "CREATE TABLE series(id INTEGER PRIMARY KEY, name TEXT, kind TEXT, unit TEXT, description TEXT,"
    " formula TEXT, coverage REAL, estimated INTEGER);"
    "CREATE TABLE events(kind TEXT, name TEXT, start_ms REAL, end_ms REAL, thread INTEGER, depth INTEGER,"
    " detail TEXT, marker_kind TEXT);"
    "CREATE TABLE frames(start_ms REAL, end_ms REAL, jank INTEGER);"
    "CREATE TABLE sample_rows(series_id INTEGER REFERENCES series, t_ms REAL, duration_ms REAL, value "
    "NUMERIC);"
    "CREATE INDEX sample_rows_by_series ON sample_rows(series_id, t_ms);"
    "CREATE VIEW samples AS SELECT name AS series, t_ms, duration_ms, value"
    " FROM series JOIN sample_rows ON series_id = id;";

enum { ADD_SESSION, ADD_SERIES, ADD_EVENT, ADD_FRAME, ADD_SAMPLE, STATEMENTS };

static const char *const statements[STATEMENTS] = {
    [ADD_SESSION] = "INSERT INTO session VALUES(?, ?, ? / 1e6, ?, ?, ? / 1e6, ? / 1e6, ?)",
    [ADD_SERIES] = "INSERT INTO series VALUES(?, ?, ?, ?, ?, nullif(?, ''), ?, ?)",
    [ADD_EVENT] = "INSERT INTO events VALUES(?, ?, ? / 1e6, ? / 1e6, ?, ?, nullif(?, ''), ?)",
    [ADD_FRAME] = "INSERT INTO frames VALUES(? / 1e6, ? / 1e6, ?)",
    [ADD_SAMPLE] = "INSERT INTO sample_rows VALUES(?, ? / 1e6, ? / 1e6, ?)"};

typedef struct {
    sqlite3 *handle;
    sqlite3_stmt *add[STATEMENTS];
    int status; /* The first failure sticks. */
} database;

static bool insert(database *db, sqlite3_stmt *row)
{
    if (db->status == SQLITE_OK) {
        sqlite3_step(row);
        db->status = sqlite3_reset(row);
    }
    return db->status == SQLITE_OK;
}

static void bind_text(sqlite3_stmt *row, int place, const char *value)
{
    sqlite3_bind_text(row, place, value, -1, SQLITE_TRANSIENT);
}

static void add_session(database *db, const export_source *source, const cJSON *described)
{
    const store_session *session = reader_session(source->session);
    hws_loss loss = reader_loss(source->session);
    text json = {0};
    json_print(&json, described);
    sqlite3_stmt *row = db->add[ADD_SESSION];
    bind_text(row, 1, session->name);
    bind_text(row, 2, session->started_at);
    sqlite3_bind_int64(row, 3, session->progress.duration_ns);
    sqlite3_bind_int(row, 4, session->simulated);
    bind_text(row, 5, text_string(&json));
    sqlite3_bind_int64(row, 6, source->range.from_ns);
    sqlite3_bind_int64(row, 7, source->range.to_ns);
    bind_text(row, 8, loss_is_any(&loss) ? loss_words(&loss).text : NULL);
    insert(db, row);
    text_finish(&json);
}

static bool add_event(void *arg, const hws_event *event)
{
    database *db = arg;
    sqlite3_stmt *row = db->add[ADD_EVENT];
    bind_text(row, 1, export_event_kinds[event->kind]);
    bind_text(row, 2, event->name);
    sqlite3_bind_int64(row, 3, event->start_ns);
    sqlite3_bind_int64(row, 4, event->end_ns);
    sqlite3_bind_int(row, 5, event->thread);
    sqlite3_bind_int(row, 6, event->depth);
    bind_text(row, 7, event->detail);
    bind_text(row, 8, event->kind == HWS_EVENT_MARKER ? hws_marker_kind_name(event->marker_kind) : NULL);
    return insert(db, row);
}

static bool add_frame(void *arg, const hws_record *frame)
{
    database *db = arg;
    sqlite3_stmt *row = db->add[ADD_FRAME];
    sqlite3_bind_int64(row, 1, frame->start_ns);
    sqlite3_bind_int64(row, 2, frame->end_ns);
    if (frame->values[HWS_FRAME_JANK].number != HWS_NOT_MEASURED)
        sqlite3_bind_int64(row, 3, frame->values[HWS_FRAME_JANK].number);
    else
        sqlite3_bind_null(row, 3);
    return insert(db, row);
}

static void add_samples(database *db, export_source *source, int32_t index)
{
    sqlite3_stmt *row = db->add[ADD_SAMPLE];
    sqlite3_bind_int(row, 1, index);
    export_rows rows = export_series_rows(source, index);
    while (db->status == SQLITE_OK && export_next_row(&rows)) {
        sample value = export_sample(&rows, 0);
        sqlite3_bind_int64(row, 2, rows.inside.to_ns);
        sqlite3_bind_int64(row, 3, range_length(rows.inside));
        if (value.exact)
            sqlite3_bind_int64(row, 4, value.integer);
        else
            sqlite3_bind_double(row, 4, isfinite(value.number) ? value.number : NAN); /* NaN binds NULL. */
        insert(db, row);
    }
    export_close_rows(&rows);
}

static void add_series(database *db, export_source *source, int32_t index)
{
    const hws_series *series = hws_series_set_get(source->set, index);
    sqlite3_stmt *row = db->add[ADD_SERIES];
    sqlite3_bind_int(row, 1, index);
    bind_text(row, 2, series->name);
    bind_text(row, 3, series_kind_name(series));
    bind_text(row, 4, series->unit);
    bind_text(row, 5, series->description);
    bind_text(row, 6, series->formula);
    sqlite3_bind_double(row, 7, meter_read(source->totals, index).coverage);
    sqlite3_bind_int(row, 8, (series->traits & HWS_ESTIMATED) != 0);
    if (insert(db, row))
        add_samples(db, source, index);
}

static bool build(export_source *source, const cJSON *described, const char *path, problem *why)
{
    database db = {0};
    db.status = sqlite3_open_v2(path, &db.handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    if (db.status == SQLITE_OK)
        db.status = sqlite3_exec(db.handle, schema, NULL, NULL, NULL);
    /* Without a journal SQLite no longer needs the name, and nothing is left behind if this is killed. */
    unlink(path);
    for (size_t at = 0; at < STATEMENTS && db.status == SQLITE_OK; at++)
        db.status = sqlite3_prepare_v2(db.handle, statements[at], -1, &db.add[at], NULL);
    if (db.status == SQLITE_OK) {
        add_session(&db, source, described);
        for (hws_event_kind kind = 0; export_event_kinds[kind] != NULL; kind++)
            reader_events(source->session, kind, source->range, add_event, &db);
        reader_records(source->session, &hws_frame_records, source->range, add_frame, &db);
        for (size_t at = 0; at < source->series.count; at++)
            add_series(&db, source, source->series.indexes[at]);
    }
    if (db.status == SQLITE_OK)
        db.status = sqlite3_exec(db.handle, "COMMIT", NULL, NULL, NULL);
    for (size_t at = 0; at < STATEMENTS; at++)
        sqlite3_finalize(db.add[at]);
    sqlite3_close(db.handle);
    return db.status == SQLITE_OK ||
           refuse(why, PROBLEM_STORAGE,
                  "export fewer series or a shorter range, or set TMPDIR to a roomier folder",
                  "cannot build the database: %s", sqlite3_errstr(db.status));
}

static bool send_file(FILE *file, text *out, problem *why)
{
    char block[16 << 10];
    for (size_t size; !out->failed && (size = fread(block, 1, sizeof block, file)) > 0;)
        text_append(out, block, size);
    return !ferror(file) ||
           refuse(why, PROBLEM_STORAGE, "check the disk", "cannot read the scratch file back");
}

bool write_sqlite(export_source *source, text *out, problem *why)
{
    char path[PATH_MAX];
    cJSON *described = reader_describe(source->session, why);
    FILE *file = described != NULL ? scratch_file_open(source->sessions, path, why) : NULL;
    bool sent = file != NULL && build(source, described, path, why) &&
                reader_succeeded(source->session, why) && send_file(file, out, why);
    if (file != NULL)
        fclose(file);
    cJSON_Delete(described);
    return sent;
}
