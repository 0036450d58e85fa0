/* A view is a read transaction. What is stored may be damaged or imported, so nothing read is trusted. */
#include <stdlib.h>

#include "migration/upgrade.h"
#include "sessions.h"
#include "tables.h"
#include "view_parts.h"

store_view *view_open_within(database *db, int64_t id)
{
    store_session session = {0};
    if (db->is_old)
        upgrade_session_for_reading(db, id);
    session_find(db, id, &session);
    sqlite3_stmt *setup = db_query(db, store_tables[TABLE_SETUPS].select, VALUES(INTEGER(id)));
    db_next(db, setup);
    store_view *self = db_ok(db) ? calloc(1, sizeof *self) : NULL;
    if (self == NULL) {
        (void)store_fail_memory(&db->error);
        return NULL;
    }
    self->db = db;
    self->session = session;
    self->setup = setup;
    return self;
}

void view_free(store_view *self)
{
    if (self == NULL)
        return;
    view_release(self);
    free(self);
}

store_view *store_view_open(store *owner, int64_t id, store_error *error)
{
    database *db = db_begin_read(owner, error);
    store_view *self = db != NULL ? view_open_within(db, id) : NULL;
    if (self == NULL)
        db_end(db, error);
    return self;
}

void store_view_close(store_view *self)
{
    if (self != NULL)
        db_end(self->db, &(store_error){0});
    view_free(self);
}

const store_error *store_view_error(const store_view *self)
{
    return db_ok(self->db) ? NULL : &self->db->error;
}

const store_session *store_view_session(const store_view *self)
{
    return &self->session;
}

const char *store_view_settings(const store_view *self)
{
    return db_text(self->setup, 0);
}

const char *store_view_device(const store_view *self)
{
    return db_text(self->setup, 1);
}

static int32_t number_at(sqlite3_stmt *row, int column)
{
    int64_t value = sqlite3_column_int64(row, column);
    return sqlite3_column_type(row, column) == SQLITE_NULL || value < 0 || value > INT32_MAX ? -1
                                                                                             : (int32_t)value;
}

/* Streams and series refer to each other by position, so none may be missing. */
static bool is_numbered(store_view *self, sqlite3_stmt *row, int32_t expected)
{
    return number_at(row, 0) == expected || db_check(self->db, SQLITE_CORRUPT);
}

void store_view_streams(store_view *self, bool (*visit)(void *arg, const store_stream *stream), void *arg)
{
    sqlite3_stmt *row = db_query(
        self->db, "SELECT stream, source, label, width, period_ns FROM streams WHERE session = ? ORDER BY 1",
        VALUES(INTEGER(self->session.id)));
    for (int32_t number = 0; db_next(self->db, row) && is_numbered(self, row, number); number++)
        if (!visit(arg, &(store_stream){.source = db_text(row, 1),
                                        .label = db_text(row, 2),
                                        .width = (uint32_t)number_at(row, 3),
                                        .period_ns = db_time(row, 4)}))
            break;
    sqlite3_reset(row);
}

void store_view_series(store_view *self, bool (*visit)(void *arg, const store_series *series), void *arg)
{
    sqlite3_stmt *row = db_query(self->db,
                                 "SELECT series, name, kind, role, unit, group_name, description, formula, "
                                 "scale, stream, sample_column, enabled, running, summary_column, traits "
                                 "FROM series WHERE session = ? ORDER BY 1",
                                 VALUES(INTEGER(self->session.id)));
    for (int32_t number = 0; db_next(self->db, row) && is_numbered(self, row, number); number++)
        if (!visit(arg, &(store_series){.name = db_text(row, 1),
                                        .kind = db_text(row, 2),
                                        .role = db_text(row, 3),
                                        .unit = db_text(row, 4),
                                        .group = db_text(row, 5),
                                        .description = db_text(row, 6),
                                        .formula = db_text(row, 7),
                                        .scale = sqlite3_column_double(row, 8),
                                        .stream = number_at(row, 9),
                                        .column = number_at(row, 10),
                                        .enabled = number_at(row, 11),
                                        .running = number_at(row, 12),
                                        .summary_column = number_at(row, 13),
                                        .traits = (uint32_t)sqlite3_column_int64(row, 14)}))
            break;
    sqlite3_reset(row);
}

void store_view_remarks(store_view *self, const char *kind,
                        bool (*visit)(void *arg, const store_remark *remark), void *arg)
{
    sqlite3_stmt *row = db_query(
        self->db,
        "SELECT t_ns, name, detail, source FROM remarks WHERE session = ? AND kind = ? ORDER BY t_ns",
        VALUES(INTEGER(self->session.id), TEXT(kind)));
    while (db_next(self->db, row))
        if (!visit(arg,
                   &(store_remark){kind, db_time(row, 0), db_text(row, 1), db_text(row, 2), db_text(row, 3)}))
            break;
    sqlite3_reset(row);
}
