/* Reads one session as it was at one moment, and never holds up a writer. One thread at a time uses a view
 * and its cursors. A failure ends the reading early and sticks: ask store_view_error() at the end. */
#ifndef STORAGE_VIEW_H
#define STORAGE_VIEW_H

#include "storage/store.h"

typedef struct store_view store_view;
typedef struct store_cursor store_cursor;
typedef struct store_walker store_walker;

store_view *store_view_open(store *owner, int64_t id, store_error *error);
void store_view_close(store_view *self); /* Accepts NULL. Close its cursors and walkers first. */

const store_error *store_view_error(const store_view *self); /* NULL if nothing failed. */

const store_session *store_view_session(const store_view *self);
const char *store_view_settings(const store_view *self);
const char *store_view_device(const store_view *self);

/* Each stops when the visitor returns false. */
void store_view_streams(store_view *self, bool (*visit)(void *arg, const store_stream *stream), void *arg);
void store_view_series(store_view *self, bool (*visit)(void *arg, const store_series *series), void *arg);
void store_view_markers(store_view *self, int64_t from_ns, int64_t to_ns, store_marker_visitor visit,
                        void *arg);
/* Those of one kind, by time. */
void store_view_remarks(store_view *self, const char *kind,
                        bool (*visit)(void *arg, const store_remark *remark), void *arg);

/* Around what is lost. Both are 0 if nothing is. */
typedef struct store_lost_time {
    int64_t from_ns;
    int64_t to_ns;
} store_lost_time;

/* The damaged chunks that were met so far. Their rows are left out. */
typedef struct store_damage {
    size_t chunks;
    store_lost_time samples;
    store_lost_time records;
} store_damage;

store_damage store_view_damage(const store_view *self);

/* Which values of a row to decode. The others are 0. */
typedef struct store_columns {
    uint32_t width;
    const uint32_t *wanted;
    size_t count;
} store_columns;

/* The rows of one level in time order, a chunk at a time. All of these accept a NULL cursor. */
store_cursor *store_cursor_open(store_view *view, int32_t stream, int level, const store_columns *columns);
/* Goes to the first row that ends after `at_ns`. */
void store_cursor_seek(store_cursor *self, int64_t at_ns);
/* NULL at the end. The row lasts until the next call. */
const int64_t *store_cursor_next(store_cursor *self);
void store_cursor_close(store_cursor *self);

/* The coarsest summary rows that will do. {0} asks for samples alone. */
typedef struct store_detail {
    int top_level;
    int64_t longest_ns;
} store_detail;

#define STORE_COARSEST ((store_detail){STORE_LEVELS - 1, INT64_MAX})

/* Covers a window with as few rows as it can, in time order: summary rows that lie wholly inside it, and for
 * the rest the samples that overlap it. */
typedef void (*store_row_visitor)(void *arg, int level, const int64_t *row);

store_walker *store_walker_open(store_view *view, int32_t stream, const store_columns *samples,
                                const store_columns *summaries);
void store_walk(store_walker *self, int64_t from_ns, int64_t to_ns, store_detail detail,
                store_row_visitor visit, void *arg);
void store_walker_close(store_walker *self);

#endif
