/* Descends from the coarsest level. Whatever a level cannot serve (a window's edges, a row that spans a long
 * gap, rows that are not summed up yet, a damaged chunk) is asked of the level below. */
#include <stdlib.h>

#include "view_parts.h"

struct store_walker {
    int levels;
    store_cursor *cursors[STORE_LEVELS];
};

typedef struct {
    store_walker *walker;
    int64_t longest_ns;
    store_row_visitor visit;
    void *arg;
} walk;

store_walker *store_walker_open(store_view *view, int32_t stream, const store_columns *samples,
                                const store_columns *summaries)
{
    store_walker *self = calloc(1, sizeof *self);
    if (self == NULL) {
        (void)store_fail_memory(&view->db->error);
        return NULL;
    }
    int64_t top = db_integer(view->db, "SELECT max(level) FROM chunks WHERE session = ? AND stream = ?",
                             VALUES(INTEGER(view->session.id), INTEGER(stream)));
    self->levels = top < 0 ? 1 : top < STORE_LEVELS ? (int)top + 1 : STORE_LEVELS;
    for (int level = 0; level < self->levels; level++)
        self->cursors[level] = store_cursor_open(view, stream, level, level == 0 ? samples : summaries);
    return self;
}

void store_walker_close(store_walker *self)
{
    for (int level = 0; self != NULL && level < self->levels; level++)
        store_cursor_close(self->cursors[level]);
    free(self);
}

static void walk_samples(const walk *how, int64_t from_ns, int64_t to_ns)
{
    store_cursor *cursor = how->walker->cursors[0];
    store_cursor_seek(cursor, from_ns);
    int64_t start_ns;
    int64_t end_ns = from_ns;
    while (end_ns < to_ns && cursor_peek(cursor, &start_ns, &end_ns) && start_ns < to_ns)
        how->visit(how->arg, 0, store_cursor_next(cursor));
}

static void walk_level(const walk *how, int level, int64_t from_ns, int64_t to_ns)
{
    if (level == 0) {
        walk_samples(how, from_ns, to_ns);
        return;
    }
    store_cursor *cursor = how->walker->cursors[level];
    store_cursor_seek(cursor, from_ns);
    int64_t done_ns = from_ns;
    int64_t start_ns;
    int64_t end_ns = from_ns;
    bool passed_over = false;
    while (end_ns < to_ns && cursor_peek(cursor, &start_ns, &end_ns) && end_ns <= to_ns) {
        const int64_t *row = store_cursor_next(cursor);
        if (start_ns < done_ns || end_ns - start_ns > how->longest_ns) {
            passed_over = true;
            continue;
        }
        /* Between two rows of a sound level there are no samples. */
        if (start_ns > done_ns && (passed_over || cursor_skipped(cursor) > 0))
            walk_level(how, level - 1, done_ns, start_ns);
        how->visit(how->arg, level, row);
        done_ns = end_ns;
        passed_over = false;
    }
    if (done_ns < to_ns)
        walk_level(how, level - 1, done_ns, to_ns);
}

void store_walk(store_walker *self, int64_t from_ns, int64_t to_ns, store_detail detail,
                store_row_visitor visit, void *arg)
{
    if (self != NULL && from_ns < to_ns)
        walk_level(&(walk){self, detail.longest_ns, visit, arg},
                   detail.top_level < self->levels ? detail.top_level : self->levels - 1, from_ns, to_ns);
}
