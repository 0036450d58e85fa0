/* What the files behind reader.h and sessions.h share. */
#ifndef SESSION_PARTS_H
#define SESSION_PARTS_H

#include "session/reader.h"

typedef struct reader_stream_entry {
    hws_stream stream; /* Owns its strings. */
    uint32_t summary_width;
} reader_stream_entry;

struct reader {
    store_view *view;
    hws_series_set *set;
    reader_stream_entry *streams;
    int32_t stream_count;
    int64_t column_count;
    int32_t *summary_columns; /* For each stored series. Users' formulas come after them. */
    int32_t stored_count;
    problem failure;
};

/* Whether a session's streams and series make sense, as an import must. */
bool reader_accepts(store_view *view);

/* calloc(), with a failure that sticks to the reader. */
void *reader_allocate(reader *self, size_t count, size_t size);
/* array_grow() in the same way. Gives the new item, zeroed, or NULL. */
void *reader_grow(reader *self, void *array, size_t count, size_t size);

/* HWS_NONE if the series has no summaries. */
int32_t reader_summary_column(const reader *self, int32_t series);

/* The counts and gauges that the series are read from, each once, by stream. Free `indexes`. */
series_list reader_leaves(reader *self, series_list series);

/* Adds name, kind, unit and label to an object. */
void reader_name_series(const reader *self, int32_t series, cJSON *object);
/* reader_describe() without the series. */
cJSON *reader_describe_briefly(reader *self);
/* Gives the document, or if anything failed deletes it and gives NULL. Closes the reader, which may be NULL.
 */
cJSON *reader_conclude(reader *self, cJSON *document, problem *why);

/* Opens a query's session and finds its window and series. Free `series->indexes`, whatever it gives. */
reader *reader_open_query(store *sessions, const session_query *query, time_range *range, series_list *series,
                          problem *why);

cJSON *session_row_json(const store_session *session);
hws_event marker_event(const store_marker *marker);
/* {id, t, text, kind} */
cJSON *marker_json(const hws_event *marker);

const char *role_name(hws_role role);

#endif
