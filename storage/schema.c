#include "schema.h"

/* Small pages, because each commit rewrites a few of them to flash however little it adds. */
static const char file_settings[] = "PRAGMA page_size = 2048; PRAGMA auto_vacuum = INCREMENTAL;";

/* A session's row changes at every commit, so what is large and constant stands apart, in `setups`. */
static const struct {
    const char *table;
    const char *index;
} definitions[TABLE_COUNT] = {
    [TABLE_SESSIONS] =
        {"sessions (id INTEGER PRIMARY KEY AUTOINCREMENT, state TEXT, uuid TEXT, name TEXT,\n"
         "  started_at TEXT, boot_ns INT, interval_ns INT, simulated INT, duration_ns INT, samples INT,\n"
         "  lost_samples INT, lost_events INT, commits INT DEFAULT 0, stop_asked INT DEFAULT 0,\n"
         "  tags TEXT DEFAULT '[]', notes TEXT DEFAULT '', lost TEXT DEFAULT '{}',\n"
         "  last_deleted_marker INT DEFAULT 0)"},
    [TABLE_SETUPS] = {"setups (session INTEGER PRIMARY KEY, settings TEXT, device TEXT)"},
    [TABLE_STREAMS] =
        {"streams (session INT, stream INT, source TEXT, label TEXT, width INT, period_ns INT,\n"
         "  PRIMARY KEY (session, stream))"},
    [TABLE_SERIES] =
        {"series (session INT, series INT, name TEXT, kind TEXT, role TEXT, unit TEXT,\n"
         "  group_name TEXT, description TEXT, formula TEXT, scale REAL, stream INT, sample_column INT,\n"
         "  enabled INT, running INT, summary_column INT, traits INT, PRIMARY KEY (session, series))"},
    [TABLE_TOTALS] = {"totals (session INT, series INT, total, mean REAL, coverage REAL,\n"
                      "  PRIMARY KEY (session, series))"},
    [TABLE_MARKERS] = {"markers (session INT, marker INT, t_ns INT, text TEXT, kind TEXT, source TEXT,\n"
                       "  thread INT, PRIMARY KEY (session, marker))",
                       "markers_by_time ON markers (session, t_ns)"},
    [TABLE_REMARKS] = {"remarks (session INT, kind TEXT, t_ns INT, name TEXT, detail TEXT, source TEXT)",
                       "remarks_by_time ON remarks (session, kind, t_ns)"},
    [TABLE_CHUNKS] = {"chunks (id INTEGER PRIMARY KEY, session INT, stream INT, level INT, start_ns INT,\n"
                      "  end_ns INT, row_count INT, data BLOB)",
                      "chunks_by_time ON chunks (session, stream, level, end_ns)"},
    [TABLE_TAILS] = {"tails (id INTEGER PRIMARY KEY, session INT, data BLOB)",
                     "tails_by_session ON tails (session)"},
    [TABLE_RECORD_STREAMS] =
        {"record_streams (session INT, stream INT, kind TEXT, source TEXT, fields TEXT,\n"
         "  width INT, key_width INT, sum_width INT, PRIMARY KEY (session, kind))"},
    [TABLE_BLOBS] = {"blobs (session INT, blob INT, kind TEXT, data BLOB, name TEXT,\n"
                     "  PRIMARY KEY (session, blob))"},
    [TABLE_RECORD_NODES] =
        {"record_nodes (id INTEGER PRIMARY KEY, session INT, stream INT, band INT,\n"
         "  level INT, position INT, start_ns INT, end_ns INT, record_count INT, crc INT, summary BLOB,\n"
         "  data BLOB, UNIQUE (session, stream, band, level, position))"},
};

void schema_create_table(database *db, const char *where, table_id id)
{
    db_exec(db, "CREATE TABLE %s.%s", where, definitions[id].table);
    if (definitions[id].index != NULL)
        db_exec(db, "CREATE INDEX %s.%s", where, definitions[id].index);
}

void schema_create(database *db)
{
    db_exec(db, "%s PRAGMA journal_mode = WAL; BEGIN IMMEDIATE", file_settings);
    for (table_id id = 0; id < TABLE_COUNT; id++)
        schema_create_table(db, "main", id);
    db_exec(db, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT", STORE_APPLICATION_ID,
            STORE_FORMAT);
}
