/* A remark of kind `put` is a value that waits; one of kind `put series` holds a series' kind and last time.
 */
#include "storage/inbox.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "sessions.h"
#include "tables.h"

#define WAITING "FROM remarks WHERE session = ? AND kind = 'put'"
#define SERIES "FROM remarks WHERE session = ? AND kind = 'put series'"
#define SAME_NAME " AND lower(replace(name, '-', '_')) = lower(replace(?, '-', '_'))"

static const char *kind_of(const store_value *value)
{
    return value->is_count ? "count" : "gauge";
}

static void check_follows(database *db, int64_t id, const store_value *value)
{
    sqlite3_stmt *before =
        db_query(db, "SELECT t_ns, source " SERIES SAME_NAME, VALUES(INTEGER(id), TEXT(value->name)));
    if (!db_next(db, before)) {
        if (db_integer(db, "SELECT count(*) " SERIES, VALUES(INTEGER(id))) >= STORE_MOST_PUT_SERIES)
            store_set_error(&db->error, STORE_CONFLICT, "use fewer names",
                            "a session takes at most %d such series", STORE_MOST_PUT_SERIES);
    } else if (strcmp(db_text(before, 1), kind_of(value)) != 0) {
        store_set_error(&db->error, STORE_CONFLICT, "keep to that kind, or use another name",
                        "prog.%s is a %s in this session", value->name, db_text(before, 1));
    } else if (db_time(before, 0) > value->at_ns) {
        store_set_error(&db->error, STORE_CONFLICT, "put a series' values in order of time",
                        "prog.%s has a later value already, at %.3f ms", value->name,
                        (double)db_time(before, 0) / 1e6);
    }
    sqlite3_reset(before);
}

static void put(database *db, int64_t id, const store_value *value)
{
    check_follows(db, id, value);
    char digits[32];
    snprintf(digits, sizeof digits, "%.17g", value->value);
    db_run(db, "DELETE " SERIES SAME_NAME, VALUES(INTEGER(id), TEXT(value->name)));
    static const char *const kinds[] = {"put series", "put"};
    for (size_t at = 0; at < sizeof kinds / sizeof *kinds; at++)
        db_run(db, store_tables[TABLE_REMARKS].insert,
               VALUES(INTEGER(id), TEXT(kinds[at]), INTEGER(value->at_ns), TEXT(value->name), TEXT(digits),
                      TEXT(kind_of(value))));
}

bool store_put_values(store *self, int64_t id, store_value *values, size_t count, store_error *error)
{
    store_state state;
    database *db = session_begin_change(self, id, WRITE_QUICKLY, &state, error);
    if (db == NULL)
        return false;
    if (state != STORE_RECORDING)
        store_set_error(&db->error, STORE_CONFLICT, "put values before the recording stops",
                        "session %lld is not recording", (long long)id);
    /* Read under the write lock, so that values from several processes stay in order. */
    int64_t now_ns =
        store_now_ns() - db_integer(db, "SELECT boot_ns FROM sessions WHERE id = ?", VALUES(INTEGER(id)));
    for (store_value *value = values; value < values + count && db_ok(db); value++) {
        if (value->at_ns > now_ns)
            store_set_error(&db->error, STORE_CONFLICT,
                            "give a time in ms from the session's start, or none for now",
                            "the session is only %.3f ms long so far", (double)now_ns / 1e6);
        value->at_ns = value->at_ns < 0 ? now_ns : value->at_ns;
        put(db, id, value);
    }
    return db_end(db, error);
}

static bool any_waits(store *self, int64_t id)
{
    store_error ignored;
    database *db = db_begin_read(self, &ignored);
    bool found = db != NULL && db_integer(db, "SELECT 1 " WAITING, VALUES(INTEGER(id))) != 0;
    db_end(db, &ignored);
    return found;
}

void store_take_values(store *self, int64_t id, void (*visit)(void *arg, const store_value *value), void *arg)
{
    store_error ignored;
    database *db = any_waits(self, id) ? db_begin_write(self, WRITE_QUICKLY, WAIT_MS, &ignored) : NULL;
    if (db == NULL)
        return;
    for (sqlite3_stmt *row = db_query(
             db, "SELECT name, source, detail, t_ns " WAITING " ORDER BY t_ns, rowid", VALUES(INTEGER(id)));
         db_next(db, row);)
        visit(arg, &(store_value){db_text(row, 0), strcmp(db_text(row, 1), "count") == 0,
                                  strtod(db_text(row, 2), NULL), db_time(row, 3)});
    db_run(db, "DELETE " WAITING, VALUES(INTEGER(id)));
    db_end(db, &ignored);
}
