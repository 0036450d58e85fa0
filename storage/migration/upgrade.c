#include "migration/upgrade.h"

#include "log.h"
#include "migration/format_1.h"
#include "schema.h"

/* Long enough for a process that only looks in to leave again. */
enum { EXCLUSIVE_WAIT_MS = 300, ROWS_BETWEEN_REPORTS = 1 << 16 };

static const table_id new_tables[] = {TABLE_SERIES,         TABLE_MARKERS,      TABLE_REMARKS,
                                      TABLE_RECORD_STREAMS, TABLE_RECORD_NODES, TABLE_BLOBS};

static const struct {
    int id;
    const char *select;
} old_tables[] = {
    {OLD_SERIES, "SELECT series, name, kind, role, unit, group_name, description, formula, scale, stream, "
                 "sample_column, enabled, "
                 "running, summary_column FROM %sseries WHERE session = ?"},
    {OLD_MARKERS, "SELECT t_ns, text, source, thread FROM %smarkers WHERE session = ? ORDER BY t_ns"},
    {OLD_EVENTS, "SELECT kind, start_ns, end_ns, name, detail, source, thread, depth FROM %sevents WHERE "
                 "session = ? ORDER BY kind, start_ns, end_ns"},
};

typedef struct {
    database *db;
    const char *prefix; /* Of the old tables' names. */
    int64_t done;
    int64_t total; /* 0 if nobody is told. */
} conversion;

static void report(const conversion *self, double share)
{
    const store *owner = self->db->owner;
    if (owner->tell_upgrade != NULL)
        owner->tell_upgrade(owner->path, share, db_ok(self->db) ? NULL : &self->db->error);
}

static void advance(conversion *self, int64_t work)
{
    self->done += work;
    if (db_ok(self->db) && self->done < self->total)
        report(self, (double)self->done / (double)self->total);
}

static void convert_session(conversion *self, int64_t id)
{
    database *db = self->db;
    int64_t events = 0;
    format_1_session session;
    format_1_begin(&session);
    for (size_t at = 0; at < sizeof old_tables / sizeof *old_tables; at++) {
        char sql[256];
        sqlite3_snprintf(sizeof sql, sql, old_tables[at].select, self->prefix);
        for (sqlite3_stmt *row = db_query(db, sql, VALUES(INTEGER(id))); db_next(db, row);) {
            db_value values[ROW_MOST_VALUES];
            row_read(row, values);
            format_1_convert(&session, (table_id)old_tables[at].id, values);
            if (session.rows.size > ROWS_BATCH_BYTES)
                format_1_insert(&session, db, id);
            if (old_tables[at].id == OLD_EVENTS && ++events % ROWS_BETWEEN_REPORTS == 0)
                advance(self, ROWS_BETWEEN_REPORTS);
        }
    }
    format_1_finish(&session, db, id);
    format_1_free(&session);
}

static void create_new_tables(database *db, const char *where)
{
    for (size_t at = 0; at < sizeof new_tables / sizeof *new_tables; at++)
        schema_create_table(db, where, new_tables[at]);
}

/* Every open connection holds a shared lock, so the exclusive one shows that no older hwscope, which would go
 * on writing format 1, is there. */
static bool begin_alone(database *db)
{
    db_exec(db, "PRAGMA synchronous = FULL; PRAGMA locking_mode = EXCLUSIVE");
    sqlite3_busy_timeout(db->sqlite, EXCLUSIVE_WAIT_MS);
    db_exec(db, "BEGIN IMMEDIATE");
    if (db->error.status != STORE_BUSY)
        return db_ok(db);
    db->error.status = STORE_OK;
    return store_fail(
        &db->error, STORE_BUSY,
        "end that program, such as `hwscope serve`, or name another store with --db; reading works meanwhile",
        "%s must be upgraded before it is written to, and an older hwscope or another program has it open",
        db->owner->path);
}

/* What it writes is in the log and in the database at once. */
static bool has_room(database *db)
{
    int64_t needed = db_integer(
        db, "SELECT 300000 + 12 * (SELECT count(*) FROM events) + 600 * (SELECT count(*) FROM series)", NULL);
    uint64_t free_bytes = log_disk_room(db->owner).free;
    return db_ok(db) && (free_bytes >= (uint64_t)needed ||
                         store_fail(&db->error, STORE_DISK,
                                    "free that much, or delete a session with the older hwscope; reading and "
                                    "exporting work meanwhile",
                                    "%s must be upgraded before it is changed, which needs about %.1f MB, "
                                    "and its disk has %.1f MB left",
                                    db->owner->path, (double)needed / 1e6, (double)free_bytes / 1e6));
}

void upgrade_store(database *db)
{
    if (!begin_alone(db) || !has_room(db))
        return;
    /* A session weighs as much as some thousand events. */
    const int64_t session_weight = 1000;
    conversion work = {
        db, "old_", 0,
        1 + db_integer(db, "SELECT (SELECT count(*) FROM events) + ? * (SELECT count(*) FROM sessions)",
                       VALUES(INTEGER(session_weight)))};
    report(&work, 0);
    db_exec(db, "ALTER TABLE sessions ADD COLUMN lost TEXT DEFAULT '{}'; ALTER TABLE sessions ADD COLUMN "
                "last_deleted_marker INT DEFAULT 0;"
                "DROP INDEX markers_by_time; CREATE INDEX old_markers_by_time ON markers (session, t_ns);"
                "ALTER TABLE series RENAME TO old_series; ALTER TABLE markers RENAME TO old_markers; ALTER "
                "TABLE events RENAME TO old_events;");
    create_new_tables(db, "main");
    for (int64_t id = 0;
         (id = db_integer(db, "SELECT min(id) FROM sessions WHERE id > ?", VALUES(INTEGER(id)))) != 0;) {
        convert_session(&work, id);
        advance(&work, session_weight);
    }
    db_exec(db, "DROP TABLE old_series; DROP TABLE old_markers; DROP TABLE old_events; PRAGMA user_version = "
                "2; COMMIT");
    report(&work, 1);
    /* Giving the old tables' room back takes some, and can wait for the next delete. */
    if (db_ok(db))
        sqlite3_exec(db->sqlite, "PRAGMA wal_checkpoint(TRUNCATE); PRAGMA incremental_vacuum", NULL, NULL,
                     NULL);
}

void upgrade_for_reading(database *db)
{
    db_exec(
        db,
        "CREATE TEMP TABLE sessions AS SELECT *, '{}' AS lost, 0 AS last_deleted_marker FROM main.sessions");
    create_new_tables(db, "temp");
}

void upgrade_session_for_reading(database *db, int64_t id)
{
    convert_session(&(conversion){db, "main."}, id);
}
