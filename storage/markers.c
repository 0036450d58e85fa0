/* The `markers` table. */
#include <inttypes.h>

#include "sessions.h"
#include "tables.h"
#include "view_parts.h"

#define SELECT_MARKERS "SELECT marker, t_ns, text, kind, source, thread FROM markers WHERE session = ? "

/* Gives the id of the last one visited, or 0. */
static int64_t visit_markers(database *db, sqlite3_stmt *row, store_marker_visitor visit, void *arg)
{
    store_marker marker = {0};
    for (bool going = true; going && db_next(db, row);) {
        marker = (store_marker){.id = sqlite3_column_int64(row, 0),
                                .at_ns = db_time(row, 1),
                                .text = db_text(row, 2),
                                .kind = db_text(row, 3),
                                .source = db_text(row, 4),
                                .thread = sqlite3_column_int(row, 5)};
        going = visit(arg, &marker);
    }
    sqlite3_reset(row);
    return marker.id;
}

void store_view_markers(store_view *self, int64_t from_ns, int64_t to_ns, store_marker_visitor visit,
                        void *arg)
{
    visit_markers(self->db,
                  db_query(self->db, SELECT_MARKERS "AND t_ns BETWEEN ? AND ? ORDER BY t_ns",
                           VALUES(INTEGER(self->session.id), INTEGER(from_ns), INTEGER(to_ns))),
                  visit, arg);
}

bool store_new_markers(store *self, int64_t id, int64_t *cursor, store_marker_visitor visit, void *arg,
                       store_error *error)
{
    database *db = db_begin_read(self, error);
    if (db == NULL)
        return false;
    int64_t last =
        visit_markers(db,
                      db_query(db, SELECT_MARKERS "AND marker > ? AND source = 'user' ORDER BY marker",
                               VALUES(INTEGER(id), INTEGER(*cursor))),
                      visit, arg);
    *cursor = last != 0 ? last : *cursor;
    return db_end(db, error);
}

/* A marker can be ahead of the samples that have been committed. */
static void reach(database *db, int64_t id, int64_t at_ns)
{
    db_run(db, "UPDATE sessions SET duration_ns = ?1 WHERE id = ?2 AND duration_ns < ?1",
           VALUES(INTEGER(at_ns), INTEGER(id)));
}

int64_t store_mark(store *self, int64_t id, int64_t at_ns, const char *text, store_error *error)
{
    store_state state;
    database *db = session_begin_change(self, id, WRITE_DURABLY, &state, error);
    if (db == NULL)
        return 0;
    db_run(db, store_tables[TABLE_MARKERS].insert,
           VALUES(INTEGER(id), TEXT(NULL), INTEGER(at_ns), TEXT(text), TEXT(NULL), TEXT("user"), INTEGER(0)));
    reach(db, id, at_ns);
    int64_t marker = db_integer(db, "SELECT max(marker) FROM markers WHERE session = ?", VALUES(INTEGER(id)));
    return db_end(db, error) ? marker : 0;
}

static database *begin_marker_change(store *self, int64_t id, int64_t marker, store_error *error)
{
    store_state state;
    database *db = session_begin_change(self, id, WRITE_DURABLY, &state, error);
    if (db == NULL)
        return NULL;
    sqlite3_stmt *row = db_query(db, SELECT_MARKERS "AND marker = ?", VALUES(INTEGER(id), INTEGER(marker)));
    if (!db_next(db, row))
        store_set_error(&db->error, STORE_NO_SESSION, "the session's `markers` give their ids",
                        "session %" PRId64 " has no marker %" PRId64, id, marker);
    else if (*db_text(row, 3) != '\0')
        store_set_error(&db->error, STORE_CONFLICT, "add a marker of your own beside it",
                        "marker %" PRId64 " is part of what hwscope measured, and cannot be changed", marker);
    sqlite3_reset(row);
    return db;
}

bool store_edit_marker(store *self, int64_t id, int64_t marker, const char *text, int64_t at_ns,
                       store_marker_visitor see_result, void *arg, store_error *error)
{
    database *db = begin_marker_change(self, id, marker, error);
    if (db == NULL)
        return false;
    db_run(db,
           "UPDATE markers SET text = coalesce(?, text), t_ns = coalesce(?, t_ns) WHERE session = ? AND "
           "marker = ?",
           VALUES(TEXT(text), at_ns >= 0 ? INTEGER(at_ns) : TEXT(NULL), INTEGER(id), INTEGER(marker)));
    reach(db, id, at_ns);
    visit_markers(db, db_query(db, SELECT_MARKERS "AND marker = ?", VALUES(INTEGER(id), INTEGER(marker))),
                  see_result, arg);
    return db_end(db, error);
}

bool store_delete_marker(store *self, int64_t id, int64_t marker, store_error *error)
{
    database *db = begin_marker_change(self, id, marker, error);
    if (db == NULL)
        return false;
    db_run(db, "DELETE FROM markers WHERE session = ? AND marker = ?", VALUES(INTEGER(id), INTEGER(marker)));
    db_run(db, "UPDATE sessions SET last_deleted_marker = max(last_deleted_marker, ?) WHERE id = ?",
           VALUES(INTEGER(marker), INTEGER(id)));
    return db_end(db, error);
}
