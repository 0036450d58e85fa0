/* CSV by RFC 4180: a column for each series and a line for each sampling interval, in time order. Streams
 * that were sampled together share a line; the others' cells in it are empty. */
#include <stdlib.h>
#include <string.h>

#include "export/writers.h"
#include "session/loss.h"

typedef struct {
    export_rows rows; /* At the next to be written. */
    bool in_line;
} csv_stream;

typedef struct {
    const hws_series *series;
    const csv_stream *stream;
    size_t at;        /* In the stream's track. */
    bool multiplexed; /* A column with its coverage follows. */
} csv_column;

typedef struct {
    export_source *source;
    text *out;
    csv_stream *streams;
    size_t stream_count;
    csv_column *columns;
    bool simulated;
    bool has_loss;
    loss_wording loss; /* Emptied once the first line has it. */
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
    text_printf(writer->out, "%s%s%s\n", writer->has_markers ? ",marker" : "",
                writer->has_loss ? ",lost" : "", writer->simulated ? ",simulated" : "");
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
        sample value = column->stream->in_line ? export_sample(&column->stream->rows, column->at)
                                               : (sample){.number = NAN, .coverage = NAN};
        *at++ = ',';
        at = format_sample(at, value);
        if (column->multiplexed) {
            *at++ = ',';
            at = format_sample(at, (sample){.number = value.coverage});
        }
    }
    writer->out->length += (size_t)(at - first);
    if (writer->has_markers)
        text_add(writer->out, ",");
    if (writer->markers.length > 0)
        write_text(writer->out, text_string(&writer->markers));
    writer->markers.length = 0;
    if (writer->has_loss) {
        text_add(writer->out, ",");
        write_text(writer->out, writer->loss.text);
        writer->loss.text[0] = '\0';
    }
    text_add(writer->out, writer->simulated ? ",true\n" : "\n");
}

static void write_lines_before(csv_writer *writer, int64_t limit_ns)
{
    csv_stream *end = writer->streams + writer->stream_count;
    while (!writer->out->failed) {
        time_range first = {.to_ns = limit_ns};
        for (csv_stream *stream = writer->streams; stream < end; stream++)
            if (stream->rows.has_row && stream->rows.inside.to_ns < first.to_ns)
                first = stream->rows.inside;
        if (first.to_ns == limit_ns)
            return;
        for (csv_stream *stream = writer->streams; stream < end; stream++)
            stream->in_line = stream->rows.has_row && stream->rows.inside.from_ns == first.from_ns &&
                              stream->rows.inside.to_ns == first.to_ns;
        write_line(writer, first.from_ns, first.to_ns);
        for (csv_stream *stream = writer->streams; stream < end; stream++) {
            if (stream->in_line)
                export_next_row(&stream->rows);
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

static void open_columns(csv_writer *writer, const track *followed, csv_stream *stream)
{
    export_source *source = writer->source;
    stream->rows = export_track_rows(source, followed);
    export_next_row(&stream->rows);
    for (size_t at = 0; at < followed->series.count; at++) {
        int32_t index = followed->series.indexes[at];
        const hws_series *series = hws_series_set_get(source->set, index);
        bool multiplexed = series->enabled != HWS_NONE && meter_read(source->totals, index).coverage < 1;
        writer->columns[followed->places[at]] = (csv_column){series, stream, at, multiplexed};
    }
}

bool write_csv(export_source *source, text *out, problem *why)
{
    track_list tracks = reader_tracks(source->session, source->series);
    hws_loss loss = reader_loss(source->session);
    csv_writer writer = {.source = source,
                         .out = out,
                         .stream_count = tracks.count,
                         .simulated = reader_session(source->session)->simulated,
                         .has_loss = loss_is_any(&loss),
                         .loss = loss_words(&loss)};
    writer.streams = calloc(writer.stream_count + 1, sizeof *writer.streams);
    writer.columns = calloc(source->series.count + 1, sizeof *writer.columns);
    bool ready = writer.streams != NULL && writer.columns != NULL && reader_succeeded(source->session, why);
    if (ready) {
        for (size_t at = 0; at < tracks.count; at++)
            open_columns(&writer, tracks.items[at], &writer.streams[at]);
        reader_events(source->session, HWS_EVENT_MARKER, source->range, note_marker, &writer.has_markers);
        write_heading(&writer);
        reader_events(source->session, HWS_EVENT_MARKER, source->range, write_up_to_marker, &writer);
        write_lines_before(&writer, INT64_MAX);
        if (writer.markers.length > 0)
            write_line(&writer, writer.marker_ns, writer.marker_ns);
        for (size_t at = 0; at < writer.stream_count; at++)
            export_close_rows(&writer.streams[at].rows);
    }
    tracks_free(&tracks);
    free(writer.streams);
    free(writer.columns);
    return (text_finish(&writer.markers) && ready) || refuse_memory(why);
}
