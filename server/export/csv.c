/* CSV by RFC 4180: a column for each series and a line for each sampling interval, in time order. Streams
 * that were sampled together share a line; the others' cells in it are empty. */
#include <stdlib.h>
#include <string.h>

#include "export/writers.h"

typedef struct {
    store_cursor *rows;
    const int64_t *row; /* The next to be written, or NULL. */
    bool in_line;
} csv_stream;

typedef struct {
    int32_t index;
    const hws_series *series;
    csv_stream *stream;
    bool multiplexed; /* A column with its coverage follows. */
} csv_column;

typedef struct {
    export_source *source;
    text *out;
    csv_stream *streams;
    size_t stream_count;
    csv_column *columns;
    bool simulated;
    bool has_markers;
    text markers; /* Those that fall in the next line. */
    int64_t marker_ns;
} csv_writer;

/* A spreadsheet runs a cell that starts with = + - or @, so such text gets an apostrophe. Semicolons and tabs
 * are quoted too, and guarded alike, since some spreadsheets split on them whatever the quotes. */
static void write_text(text *out, const char *value)
{
    char *valid = valid_utf8(value);
    if (valid == NULL) {
        out->failed = true;
        return;
    }
    const char *quote = strpbrk(valid, ",;\"\t\r\n") != NULL ? "\"" : "";
    text_add(out, quote);
    bool starts_cell = true;
    for (const char *at = valid; *at != '\0'; at++) {
        if (starts_cell && strchr("=+-@", *at) != NULL)
            text_add(out, "'");
        starts_cell = strchr(";\t\r\n", *at) != NULL || (starts_cell && (*at == ' ' || *at == '"'));
        text_append(out, at, 1);
        if (*at == '"')
            text_add(out, "\"");
    }
    text_add(out, quote);
    free(valid);
}

static void write_heading(csv_writer *writer)
{
    text_add(writer->out, "t_ms,duration_ms");
    for (size_t at = 0; at < writer->source->series.count; at++) {
        const csv_column *column = &writer->columns[at];
        text_add(writer->out, ",");
        write_text(writer->out, column->series->name);
        if (column->multiplexed) {
            char name[HWS_NAME_SIZE + 16];
            snprintf(name, sizeof name, "%s coverage", column->series->name);
            text_add(writer->out, ",");
            write_text(writer->out, name);
        }
    }
    text_printf(writer->out, "%s%s\n", writer->has_markers ? ",marker" : "",
                writer->simulated ? ",simulated" : "");
}

/* Holds the streams that are `in_line`, and the waiting markers. */
static void write_line(csv_writer *writer, int64_t start_ns, int64_t end_ns)
{
    export_source *source = writer->source;
    char *first = text_reserve(writer->out, (source->series.count + 1) * 2 * (TEXT_NUMBER_SIZE + 1));
    if (first == NULL)
        return;
    char *at = format_milliseconds(first, end_ns);
    *at++ = ',';
    at = format_milliseconds(at, end_ns - start_ns);
    for (const csv_column *column = writer->columns; column < writer->columns + source->series.count;
         column++) {
        const int64_t *row = column->stream != NULL && column->stream->in_line ? column->stream->row : NULL;
        *at++ = ',';
        if (row != NULL)
            at = format_sample(at, export_sample(source, column->index, column->series, row));
        if (column->multiplexed)
            *at++ = ',';
        if (column->multiplexed && row != NULL)
            at = format_sample(at, (sample){.number = export_row_coverage(source, column->series, row)});
    }
    writer->out->length += (size_t)(at - first);
    if (writer->has_markers)
        text_add(writer->out, ",");
    if (writer->markers.length > 0)
        write_text(writer->out, text_string(&writer->markers));
    writer->markers.length = 0;
    text_add(writer->out, writer->simulated ? ",true\n" : "\n");
}

static void write_lines_before(csv_writer *writer, int64_t limit_ns)
{
    csv_stream *end = writer->streams + writer->stream_count;
    while (!writer->out->failed) {
        const int64_t *first = NULL;
        for (csv_stream *stream = writer->streams; stream < end; stream++)
            if (stream->row != NULL && (first == NULL || stream->row[HWS_ROW_END] < first[HWS_ROW_END]))
                first = stream->row;
        if (first == NULL || first[HWS_ROW_END] >= limit_ns)
            return;
        for (csv_stream *stream = writer->streams; stream < end; stream++)
            stream->in_line = stream->row != NULL && stream->row[HWS_ROW_START] == first[HWS_ROW_START] &&
                              stream->row[HWS_ROW_END] == first[HWS_ROW_END];
        write_line(writer, first[HWS_ROW_START], first[HWS_ROW_END]);
        for (csv_stream *stream = writer->streams; stream < end; stream++) {
            if (stream->in_line)
                stream->row = export_next_row(writer->source, stream->rows);
            stream->in_line = false;
        }
    }
}

static bool write_up_to_marker(void *arg, const hws_event *marker)
{
    csv_writer *writer = arg;
    write_lines_before(writer, marker->start_ns);
    text_add(&writer->markers, writer->markers.length > 0 ? " | " : "");
    text_add(&writer->markers, marker->name);
    writer->marker_ns = marker->start_ns;
    return !writer->out->failed;
}

static bool note_marker(void *found, const hws_event *marker)
{
    *(bool *)found = true;
    return false;
}

static void open_columns(csv_writer *writer)
{
    export_source *source = writer->source;
    for (size_t at = 0; at < source->series.count; at++) {
        int32_t index = source->series.indexes[at];
        const hws_series *series = hws_series_set_get(source->set, index);
        int32_t number = export_stream_of(source, index);
        csv_stream *stream = number != HWS_NONE ? &writer->streams[number] : NULL;
        if (stream != NULL && stream->rows == NULL) {
            stream->rows = export_rows(source, number, source->series);
            stream->row = export_next_row(source, stream->rows);
        }
        bool multiplexed = series->enabled != HWS_NONE && meter_read(source->totals, index).coverage < 1;
        writer->columns[at] = (csv_column){index, series, stream, multiplexed};
    }
}

bool write_csv(export_source *source, text *out, problem *why)
{
    csv_writer writer = {.source = source,
                         .out = out,
                         .stream_count = (size_t)reader_stream_count(source->session),
                         .simulated = reader_session(source->session)->simulated};
    writer.streams = calloc(writer.stream_count + 1, sizeof *writer.streams);
    writer.columns = calloc(source->series.count + 1, sizeof *writer.columns);
    bool ready = writer.streams != NULL && writer.columns != NULL;
    if (ready) {
        open_columns(&writer);
        reader_events(source->session, HWS_EVENT_MARKER, source->range, note_marker, &writer.has_markers);
        write_heading(&writer);
        reader_events(source->session, HWS_EVENT_MARKER, source->range, write_up_to_marker, &writer);
        write_lines_before(&writer, INT64_MAX);
        if (writer.markers.length > 0)
            write_line(&writer, writer.marker_ns, writer.marker_ns);
        for (size_t at = 0; at < writer.stream_count; at++)
            store_cursor_close(writer.streams[at].rows);
    }
    free(writer.streams);
    free(writer.columns);
    return (text_finish(&writer.markers) && ready) || refuse_memory(why);
}
