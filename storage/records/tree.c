#include "records/tree.h"

#include <stdio.h>
#include <stdlib.h>

#include "view_parts.h"

static const int64_t most_roots = INT64_C(1) << 30;

bool store_view_records(store_view *view, const char *kind, int64_t from_ns, int64_t to_ns,
                        store_records *out)
{
    sqlite3_stmt *row = db_query(view->db,
                                 "SELECT stream, source, fields, width, key_width, sum_width FROM "
                                 "record_streams WHERE session = ? AND kind = ?",
                                 VALUES(INTEGER(view->session.id), TEXT(kind)));
    if (!db_next(view->db, row))
        return false;
    store_record_shape shape = {(uint32_t)sqlite3_column_int(row, 3), (uint32_t)sqlite3_column_int(row, 4),
                                (uint32_t)sqlite3_column_int(row, 5)};
    *out = (store_records){view, sqlite3_column_int(row, 0), {.shape = shape}, from_ns, to_ns};
    snprintf(out->stream.kind, sizeof out->stream.kind, "%s", kind);
    snprintf(out->stream.source, sizeof out->stream.source, "%s", db_text(row, 1));
    snprintf(out->stream.fields, sizeof out->stream.fields, "%s", db_text(row, 2));
    sqlite3_reset(row);
    return (shape.width <= STORE_MOST_FIELDS && shape.key_width <= shape.width &&
            shape.sum_width <= DIGEST_MOST_SUMS && shape.key_width + shape.sum_width <= shape.width) ||
           db_check(view->db, SQLITE_CORRUPT);
}

void tree_note_damage(const tree_walk *self, const node *head, bool loses_records)
{
    view_note_record_damage(self->records->view, head->id, head->start_ns, loses_records ? head->end_ns : 0);
}

void tree_fail_memory(const tree_walk *self)
{
    (void)store_fail_memory(&self->records->view->db->error);
}

static void visit_node(tree_walk *self, const node *found, sqlite3_stmt *row)
{
    const store_records *records = self->records;
    if (found->start_ns > records->to_ns || found->end_ns < records->from_ns)
        return;
    summary its_summary;
    const uint8_t *bytes = sqlite3_column_blob(row, 6);
    bool sound = summary_decode(&its_summary, records->stream.shape, found, bytes,
                                (size_t)sqlite3_column_bytes(row, 6));
    if (!sound)
        tree_note_damage(self, found, false);
    self->visit(self, found, sound ? &its_summary : NULL);
}

/* The nodes of a level from position `first` up to `end`. */
static void visit_level(tree_walk *self, int band, int level, int64_t first, int64_t end)
{
    const store_records *records = self->records;
    database *db = records->view->db;
    sqlite3_stmt *row = db_query(db,
                                 "SELECT id, position, start_ns, end_ns, record_count, crc, CASE WHEN end_ns "
                                 ">= ? AND start_ns <= ? THEN summary END "
                                 "FROM record_nodes WHERE session = ? AND stream = ? AND band = ? AND level "
                                 "= ? AND position >= ? AND position < ? ORDER BY position",
                                 VALUES(INTEGER(records->from_ns), INTEGER(records->to_ns),
                                        INTEGER(records->view->session.id), INTEGER(records->number),
                                        INTEGER(band), INTEGER(level), INTEGER(first), INTEGER(end)));
    while (db_next(db, row)) {
        node found = {sqlite3_column_int64(row, 0),
                      band,
                      level,
                      sqlite3_column_int64(row, 1),
                      db_time(row, 2),
                      db_time(row, 3),
                      sqlite3_column_int64(row, 4)};
        if (node_crc(&found) != sqlite3_column_int64(row, 5) || found.start_ns > found.end_ns ||
            found.count < 1) {
            tree_note_damage(self,
                             &(node){.id = found.id, .end_ns = records->view->session.progress.duration_ns},
                             level == 0);
            continue;
        }
        if (level > 0 && found.position > first)
            visit_level(self, band, level - 1, first * NODE_FAN_OUT, found.position * NODE_FAN_OUT);
        first = found.position + 1;
        visit_node(self, &found, row);
    }
    if (level > 0 && first < end)
        visit_level(self, band, level - 1, first * NODE_FAN_OUT, end * NODE_FAN_OUT);
}

void tree_visit_roots(tree_walk *self)
{
    for (int band = 0; band < BANDS; band++)
        visit_level(self, band, NODE_LEVELS - 1, 0, most_roots);
}

void tree_visit_below(tree_walk *self, const node *parent)
{
    visit_level(self, parent->band, parent->level - 1, parent->position * NODE_FAN_OUT,
                (parent->position + 1) * NODE_FAN_OUT);
}

const leaf *tree_load(tree_walk *self, const node *head)
{
    if (self->loaded == NULL && (self->loaded = malloc(sizeof *self->loaded)) == NULL) {
        tree_fail_memory(self);
        return NULL;
    }
    database *db = self->records->view->db;
    sqlite3_stmt *row = db_query(db, "SELECT data FROM record_nodes WHERE id = ?", VALUES(INTEGER(head->id)));
    if (!db_next(db, row))
        return NULL;
    const uint8_t *bytes = sqlite3_column_blob(row, 0);
    bool sound = leaf_decode(self->loaded, self->records->stream.shape, head, bytes,
                             (size_t)sqlite3_column_bytes(row, 0));
    sqlite3_reset(row);
    if (!sound)
        tree_note_damage(self, head, true);
    return sound ? self->loaded : NULL;
}

void tree_walk_end(tree_walk *self)
{
    free(self->loaded);
}
