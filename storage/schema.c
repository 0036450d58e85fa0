#include "schema.h"

/* Small pages, because each commit rewrites a few of them to flash however little it adds. */
static const char file_settings[] = "PRAGMA page_size = 2048; PRAGMA auto_vacuum = INCREMENTAL;";

/* A session's row changes at every commit, so what is large and constant stands apart, in `setups`. */
static const char tables[] =
    "CREATE TABLE sessions (id INTEGER PRIMARY KEY AUTOINCREMENT, state TEXT, uuid TEXT, name TEXT,\n"
    "  started_at TEXT, boot_ns INT, interval_ns INT, simulated INT, duration_ns INT, samples INT,\n"
    "  lost_samples INT, lost_events INT, commits INT DEFAULT 0, stop_asked INT DEFAULT 0,\n"
    "  tags TEXT DEFAULT '[]', notes TEXT DEFAULT '', lost TEXT DEFAULT '{}',\n"
    "  last_deleted_marker INT DEFAULT 0);"
    "CREATE TABLE setups (session INTEGER PRIMARY KEY, settings TEXT, device TEXT);"
    "CREATE TABLE streams (session INT, stream INT, source TEXT, label TEXT, width INT, period_ns INT,\n"
    "  PRIMARY KEY (session, stream));"
    "CREATE TABLE series (session INT, series INT, name TEXT, kind TEXT, role TEXT, unit TEXT,\n"
    "  group_name TEXT, description TEXT, formula TEXT, scale REAL, stream INT, sample_column INT,\n"
    "  enabled INT, running INT, summary_column INT, traits INT, PRIMARY KEY (session, series));"
    "CREATE TABLE totals (session INT, series INT, total, mean REAL, coverage REAL,\n"
    "  PRIMARY KEY (session, series));"
    "CREATE TABLE markers (session INT, marker INT, t_ns INT, text TEXT, kind TEXT, source TEXT,\n"
    "  thread INT, PRIMARY KEY (session, marker));"
    "CREATE INDEX markers_by_time ON markers (session, t_ns);"
    "CREATE TABLE events (session INT, kind INT, start_ns INT, end_ns INT, name TEXT, detail TEXT,\n"
    "  source TEXT, thread INT, depth INT);"
    "CREATE INDEX events_by_time ON events (session, kind, start_ns, end_ns);"
    "CREATE TABLE chunks (id INTEGER PRIMARY KEY, session INT, stream INT, level INT, start_ns INT,\n"
    "  end_ns INT, row_count INT, data BLOB);"
    "CREATE INDEX chunks_by_time ON chunks (session, stream, level, end_ns);"
    "CREATE TABLE tails (id INTEGER PRIMARY KEY, session INT, data BLOB);"
    "CREATE INDEX tails_by_session ON tails (session);";

void schema_create(database *db)
{
    char *sql = sqlite3_mprintf("%s PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; %s"
                                "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT;",
                                file_settings, tables, STORE_APPLICATION_ID, STORE_FORMAT);
    db_check(db, sql != NULL ? sqlite3_exec(db->sqlite, sql, NULL, NULL, NULL) : SQLITE_NOMEM);
    sqlite3_free(sql);
}
