/* Reading and naming the `blobs` table. */
#include "sessions.h"
#include "storage/records.h"
#include "view_parts.h"

#define SELECT_BLOBS "SELECT blob, data, name FROM blobs WHERE session = ? "

static void visit_blobs(database *db, sqlite3_stmt *row, store_blob_visitor visit, void *arg)
{
    for (bool going = true; going && db_next(db, row);) {
        store_blob blob = {.id = sqlite3_column_int64(row, 0),
                           .bytes = sqlite3_column_blob(row, 1),
                           .name = db_text(row, 2)};
        blob.size = (size_t)sqlite3_column_bytes(row, 1);
        blob.bytes = blob.bytes != NULL ? blob.bytes : "";
        going = visit(arg, &blob);
    }
    sqlite3_reset(row);
}

void store_view_blob(store_view *view, int64_t id, store_blob_visitor visit, void *arg)
{
    visit_blobs(
        view->db,
        db_query(view->db, SELECT_BLOBS "AND blob = ?", VALUES(INTEGER(view->session.id), INTEGER(id))),
        visit, arg);
}

void store_view_blobs(store_view *view, const char *kind, store_blob_visitor visit, void *arg)
{
    visit_blobs(view->db,
                db_query(view->db, SELECT_BLOBS "AND kind = ? ORDER BY blob",
                         VALUES(INTEGER(view->session.id), TEXT(kind))),
                visit, arg);
}

bool store_name_blobs(store *self, int64_t session, const store_blob *named, size_t count, store_error *error)
{
    store_state state;
    database *db = session_begin_change(self, session, WRITE_DURABLY, &state, error);
    for (size_t at = 0; db != NULL && at < count; at++)
        db_run(db, "UPDATE blobs SET name = ? WHERE session = ? AND blob = ?",
               VALUES(TEXT(named[at].name), INTEGER(session), INTEGER(named[at].id)));
    return db_end(db, error);
}
