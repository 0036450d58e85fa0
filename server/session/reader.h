/* One stored session, as it was when the reader was opened. Times are ns from the session's start. One thread
 * at a time uses a reader.
 *
 * A failure while reading (the disk, memory) ends rows and events early, leaves sums short, and sticks: ask
 * reader_succeeded() before trusting a result. Cursors may be NULL after one, which is harmless.
 */
#ifndef SESSION_READER_H
#define SESSION_READER_H

#include "session/loss.h"
#include "session/sessions.h"
#include "storage/view.h"

typedef struct reader reader;

typedef struct time_range {
    int64_t from_ns;
    int64_t to_ns;
} time_range;

/* Indexes into reader_series(). */
typedef struct series_list {
    int32_t *indexes;
    size_t count;
} series_list;

reader *reader_open(store *sessions, int64_t id, problem *why);
void reader_close(reader *self); /* Accepts NULL. Close its cursors and meters first. */
bool reader_succeeded(const reader *self, problem *why);

const store_session *reader_session(const reader *self);
hws_loss reader_loss(const reader *self);
/* As sessions_get(). Its `messages` name the damaged chunks that were met so far. */
cJSON *reader_describe(reader *self, problem *why);
/* Adds {message, hint} to the array if a damaged chunk was met. */
void reader_report_damage(const reader *self, cJSON *messages);

const hws_series_set *reader_series(const reader *self);
int32_t reader_stream_count(const reader *self);
const hws_stream *reader_stream(const reader *self, int32_t index);

/* `list` is names and NAME=FORMULA in any order, separated by commas. `*`, or NULL, is all series that are
 * not internal. A formula joins reader_series() as user.NAME, so select before opening a meter. Free
 * `out->indexes`. */
bool reader_select(reader *self, const char *list, series_list *out, problem *why);

/* Checks a user's window and cuts it to the session. NaN is the session's own start or end. */
bool reader_range(const reader *self, double from_ms, double to_ms, time_range *out, problem *why);
time_range reader_whole(const reader *self);
/* The `index`th of `count` equal parts. */
time_range range_part(time_range whole, size_t index, size_t count);

/* The events of one kind that touch the range, by start, until the visitor returns false. Notes and
 * conditions hold for any range. */
typedef bool (*event_visitor)(void *arg, const hws_event *event);
void reader_events(reader *self, hws_event_kind kind, time_range range, event_visitor visit, void *arg);

/* "marker", "span" and so on. */
const char *event_kind_name(hws_event_kind kind);
/* An event in a list: {kind, name, start, end, thread, depth, detail}, and for a marker {id, marker_kind}
 * too. Its times are counted from `origin_ns`. */
cJSON *event_json(const hws_event *event, int64_t origin_ns);

/* A stream's rows that end after `from_ns`, for store_cursor_next() and store_cursor_close(). They are laid
 * out as in hwscope/series.h, and only the columns that the listed series need are filled in. */
store_cursor *reader_rows(reader *self, int32_t stream, series_list series, int64_t from_ns);

/* The session as a `.hwscope` file, streamed. */
void reader_export(reader *self, text *out);

#endif
