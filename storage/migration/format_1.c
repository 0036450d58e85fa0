/* Format 1 told meaning by names and texts, so only this file may. Its descriptions of records are those of
 * format 2's release, whatever fields a kind has gained since. */
#include "migration/format_1.h"

#include <stdio.h>
#include <stdlib.h>

#include "records/writer.h"
#include "view_parts.h"

enum { SPAN = 1, KERNEL, NOTE, CONDITION };
enum {
    EVENT_KIND,
    EVENT_START,
    EVENT_END,
    EVENT_NAME,
    EVENT_DETAIL,
    EVENT_SOURCE,
    EVENT_THREAD,
    EVENT_DEPTH
};
enum { MARKER_TIME, MARKER_TEXT, MARKER_SOURCE, MARKER_THREAD };
enum { SERIES_NAME = 1, SERIES_KIND, SERIES_DESCRIPTION = 6, SERIES_VALUES = 14, SESSION_VALUES = 13 };
enum { ESTIMATED = 1, PEAK_MATTERS = 2, NO_RATE = 4, IDLE_IS_ZERO = 8, STALE_PEAKS = 1 << 16 };

static const store_record_stream timed_events[] = {
    {"span", "", "name:text thread depth", {3, 3}},
    {"kernel", "", "name:text thread sizes:text queued submitted", {5, 3}}};

bool format_1_take(byte_reader *in, table_id *id, db_value *values)
{
    static const char *const types[] = {"ttttiiiiiiitt", "tt",     "ittii", "itttttttnnnnnn", "innn", "itti",
                                        "iiitttii",      "iiiiib", "b"};
    uint8_t number = in->left > 0 ? *in->at : 0;
    if (number >= sizeof types / sizeof *types || !row_take_as(in, types[number], values))
        return false;
    *id = (table_id)number;
    if (*id == TABLE_SESSIONS)
        memcpy(values + SESSION_VALUES, VALUES(TEXT("{}"), INTEGER(0)), 3 * sizeof *values);
    return true;
}

void format_1_begin(format_1_session *self)
{
    *self = (format_1_session){0};
    self->records = record_writer_new(&self->rows);
    self->rows.failed = self->records == NULL;
}

void format_1_free(format_1_session *self)
{
    record_writer_free(self->records);
    buffer_free(&self->rows);
}

static bool starts_with(db_value text, const char *start)
{
    return text.size >= strlen(start) && memcmp(text.bytes, start, strlen(start)) == 0;
}

static bool equals(db_value text, const char *words)
{
    return text.size == strlen(words) && starts_with(text, words);
}

static bool ends_with(db_value text, const char *end)
{
    return text.size >= strlen(end) &&
           memcmp((const char *)text.bytes + text.size - strlen(end), end, strlen(end)) == 0;
}

static int64_t traits_of(const db_value *series)
{
    static const struct {
        const char *name;
        int trait;
    } known[] = {{"app.rss", PEAK_MATTERS},         {"sys.mem_used", PEAK_MATTERS},
                 {"gpu.mem_used", PEAK_MATTERS},    {"gpu.mem_allocated", PEAK_MATTERS},
                 {"cl.bytes_in_use", PEAK_MATTERS}, {"cl.bytes_peak", NO_RATE},
                 {"cl.bytes_leaked", NO_RATE}};
    db_value counter = series[SERIES_NAME];
    const char *part = counter.size > 0 ? memchr(counter.bytes, '@', counter.size) : NULL;
    counter.size = part != NULL ? (size_t)(part - (const char *)counter.bytes) : counter.size;
    int64_t traits = starts_with(series[SERIES_DESCRIPTION], "Estimated") ? ESTIMATED : 0;
    for (size_t at = 0; at < sizeof known / sizeof *known; at++)
        traits |= equals(counter, known[at].name) ? known[at].trait : 0;
    if (!equals(series[SERIES_KIND], "derived"))
        return traits;
    return traits | STALE_PEAKS |
           (starts_with(counter, "gpu.Mali") || equals(counter, "gpu.bandwidth") ? IDLE_IS_ZERO : 0);
}

static void convert_series(format_1_session *self, const db_value *old)
{
    db_value values[SERIES_VALUES + 2] = {[SERIES_VALUES] = INTEGER(traits_of(old))};
    memcpy(values, old, SERIES_VALUES * sizeof *old);
    row_append(&self->rows, TABLE_SERIES, values);
}

/* Users' and programs' markers have other sources, whatever their text. */
static const char *kind_of(const db_value *marker)
{
    db_value text = marker[MARKER_TEXT];
    if (equals(marker[MARKER_SOURCE], "target"))
        return ends_with(text, " started")  ? "target_started"
               : ends_with(text, " exited") ? "target_exited"
                                            : NULL;
    if (equals(marker[MARKER_SOURCE], "system") || equals(marker[MARKER_SOURCE], "android"))
        return equals(text, "throttling began")   ? "throttling_began"
               : equals(text, "throttling ended") ? "throttling_ended"
                                                  : NULL;
    return NULL;
}

static int64_t time_within(int64_t time_ns, int64_t earliest_ns)
{
    return time_ns < earliest_ns ? earliest_ns : time_ns > STORE_MAX_TIME ? STORE_MAX_TIME : time_ns;
}

/* Takes KEY and a time in ms with six decimals. Gives how long that is before the start, or STORE_NO_VALUE.
 */
static int64_t take_wait(const char **at, const char *key, int64_t start_ns)
{
    if (strncmp(*at, key, strlen(key)) != 0)
        return STORE_NO_VALUE;
    char *point;
    char *end;
    int64_t ms = strtoll(*at + strlen(key), &point, 10);
    if (*point != '.' || ms < 0 || ms > start_ns / 1000000)
        return STORE_NO_VALUE;
    int64_t ns = strtoll(point + 1, &end, 10);
    *at = end;
    return end - point == 7 && ns >= 0 && ms * 1000000 + ns <= start_ns ? start_ns - ms * 1000000 - ns
                                                                        : STORE_NO_VALUE;
}

/* A kernel's detail was its sizes and then two times. Any other is kept whole. */
static void split_detail(format_1_session *self, db_value detail, int64_t start_ns, int64_t *fields)
{
    char text[256] = "";
    if (detail.size > 0 && detail.size < sizeof text)
        memcpy(text, detail.bytes, detail.size);
    char *times = strstr(text, ",\"queued\":");
    const char *at = times != NULL ? times : "";
    fields[1] = take_wait(&at, ",\"queued\":", start_ns);
    fields[2] = take_wait(&at, ",\"submitted\":", start_ns);
    if (times != NULL && fields[1] != STORE_NO_VALUE && fields[2] != STORE_NO_VALUE && strcmp(at, "}") == 0) {
        *times = '}';
        detail = BLOB(text, (size_t)(times + 1 - text));
    } else {
        fields[1] = fields[2] = STORE_NO_VALUE;
    }
    fields[0] = store_intern(self->records, "text", detail.bytes, detail.size);
}

static void convert_timed_event(format_1_session *self, const db_value *event)
{
    int which = event[EVENT_KIND].integer == KERNEL;
    if (self->streams[which] == 0) {
        store_record_stream stream = timed_events[which];
        snprintf(stream.source, sizeof stream.source, "%.*s", (int)event[EVENT_SOURCE].size,
                 event[EVENT_SOURCE].size > 0 ? (const char *)event[EVENT_SOURCE].bytes : "");
        self->streams[which] = 1 + store_add_record_stream(self->records, &stream);
    }
    int64_t start_ns = time_within(event[EVENT_START].integer, 0);
    int64_t row[STORE_ROW_HEAD + 5] = {
        start_ns, time_within(event[EVENT_END].integer, start_ns),
        store_intern(self->records, "text", event[EVENT_NAME].bytes, event[EVENT_NAME].size),
        event[EVENT_THREAD].integer, event[EVENT_DEPTH].integer};
    if (which == 1)
        split_detail(self, event[EVENT_DETAIL], start_ns, row + STORE_ROW_HEAD + 2);
    store_add_record(self->records, self->streams[which] - 1, row);
}

void format_1_convert(format_1_session *self, table_id id, const db_value *values)
{
    if (self->rows.failed)
        return;
    int64_t kind = values[EVENT_KIND].integer;
    if ((int)id == OLD_SERIES)
        convert_series(self, values);
    else if ((int)id == OLD_MARKERS)
        row_append(&self->rows, TABLE_MARKERS,
                   VALUES(INTEGER(++self->marker_count), values[MARKER_TIME], values[MARKER_TEXT],
                          TEXT(kind_of(values)), values[MARKER_SOURCE], values[MARKER_THREAD]));
    else if ((int)id != OLD_EVENTS)
        row_append(&self->rows, id, values);
    else if (kind == SPAN || kind == KERNEL)
        convert_timed_event(self, values);
    else if (kind == NOTE || kind == CONDITION)
        row_append(&self->rows, TABLE_REMARKS,
                   VALUES(TEXT(kind == NOTE ? "note" : "condition"), values[EVENT_START], values[EVENT_NAME],
                          values[EVENT_DETAIL], values[EVENT_SOURCE]));
}

void format_1_insert(format_1_session *self, database *db, int64_t session)
{
    if (self->rows.failed)
        (void)store_fail_memory(&db->error);
    else if (!rows_insert(db, session, &self->rows))
        db_check(db, SQLITE_CORRUPT);
    self->rows.size = 0;
}

enum { TIMED, JANK, BIG_JANK, FRAME_COLUMNS, MOST_FRAME_COLUMNS = 64 };

/* Frames had a stream of samples, in which a single one is a row that is timed and judged for jank. The
 * stream stays, for its series. */
static void convert_frames(format_1_session *self, database *db, int64_t session)
{
    sqlite3_stmt *found =
        db_query(db,
                 "SELECT t.sample_column, j.sample_column, b.sample_column, s.stream, s.width, s.source "
                 "FROM series t, series j, series b, streams s WHERE t.session = ?1 AND j.session = ?1 AND "
                 "b.session = ?1 AND s.session = ?1 "
                 "AND t.name = 'frame.timed' AND j.name = 'frame.jank' AND b.name = 'frame.big_jank' "
                 "AND t.stream = s.stream AND j.stream = s.stream AND b.stream = s.stream AND s.width <= ?2 "
                 "AND min(t.sample_column, j.sample_column, b.sample_column) >= 0 AND max(t.sample_column, "
                 "j.sample_column, b.sample_column) < s.width",
                 VALUES(INTEGER(session), INTEGER(MOST_FRAME_COLUMNS)));
    if (!db_next(db, found))
        return;
    uint32_t columns[FRAME_COLUMNS];
    for (int at = 0; at < FRAME_COLUMNS; at++)
        columns[at] = (uint32_t)sqlite3_column_int(found, at);
    store_view view = {.db = db, .session = {.id = session}};
    store_cursor *cursor =
        store_cursor_open(&view, sqlite3_column_int(found, 3), 0,
                          &(store_columns){(uint32_t)sqlite3_column_int(found, 4), columns, FRAME_COLUMNS});
    store_record_stream frames = {"frame", "", "jank", {1, 1}};
    snprintf(frames.source, sizeof frames.source, "%s", db_text(found, 5));
    sqlite3_reset(found);

    int32_t stream = store_add_record_stream(self->records, &frames);
    store_cursor_seek(cursor, 0);
    for (const int64_t *row; (row = store_cursor_next(cursor)) != NULL;) {
        const int64_t *values = row + STORE_ROW_HEAD;
        if (values[columns[TIMED]] == 1 && values[columns[JANK]] != STORE_NO_VALUE)
            store_add_record(self->records, stream,
                             (int64_t[]){row[STORE_ROW_START], row[STORE_ROW_END],
                                         values[columns[BIG_JANK]] == 1 ? 2 : values[columns[JANK]] == 1});
        if (self->rows.size > ROWS_BATCH_BYTES)
            format_1_insert(self, db, session);
    }
    store_cursor_close(cursor);
    view_release(&view);
}

void format_1_finish(format_1_session *self, database *db, int64_t session)
{
    format_1_insert(self, db, session);
    if (!db_ok(db))
        return;
    convert_frames(self, db, session);
    record_writer_flush(self->records);
    format_1_insert(self, db, session);
}
