#include "android/cpu/relay_reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/lines.h"

static hws_relayed_stream *take_stream(const hws_relay_reader *reader, const char **at)
{
    int64_t index;
    return hws_take_number(at, &index) && index < (int64_t)(reader->count - reader->first)
               ? &reader->streams[reader->first + (size_t)index]
               : NULL;
}

static void read_stream(hws_relay_reader *reader, const char *at)
{
    int64_t index;
    int64_t period_ns;
    int64_t width;
    if (!hws_take_number(&at, &index) || index != (int64_t)(reader->count - reader->first) ||
        !hws_take_number(&at, &period_ns) || period_ns < HWS_MIN_INTERVAL_NS ||
        period_ns > HWS_MAX_INTERVAL_NS || !hws_take_number(&at, &width) ||
        width > (int64_t)(HWS_MAX_SERIES - reader->column_count) || reader->count == HWS_MAX_STREAMS ||
        !HWS_GROW(reader->streams, reader->count))
        return;
    hws_relayed_stream stream = {.period_ns = period_ns,
                                 .columns = calloc((size_t)width + 1, sizeof(hws_column))};
    stream.width = stream.columns != NULL ? (uint32_t)width : 0;
    snprintf(stream.label, sizeof stream.label, "%s", at + (*at == ' '));
    reader->column_count += stream.width;
    reader->streams[reader->count++] = stream;
}

static bool are_same(const hws_relayed_stream *a, const hws_relayed_stream *b)
{
    bool same = a->width == b->width;
    for (uint32_t at = 0; same && at < a->width; at++)
        same = strcmp(a->columns[at].counter, b->columns[at].counter) == 0 &&
               strcmp(a->columns[at].part, b->columns[at].part) == 0;
    return same;
}

static void open_stream(const hws_relay_reader *reader, hws_relayed_stream *stream)
{
    for (const hws_relayed_stream *old = reader->streams; old < reader->streams + reader->first; old++)
        if (old->ring != NULL && are_same(old, stream)) {
            stream->ring = old->ring;
            return;
        }
    hws_stream_plan plan = {stream->columns, stream->width, stream->period_ns, stream->label};
    hws_add_stream(reader->output, &plan, &stream->ring, NULL);
}

static bool is_time_column(const hws_relayed_stream *stream, int64_t number)
{
    return number > 0 && number <= stream->known && stream->columns[number - 1].is_time;
}

static void read_column(hws_relay_reader *reader, const char *at)
{
    hws_relayed_stream *stream = take_stream(reader, &at);
    int64_t is_time;
    int64_t enabled;
    int64_t running;
    if (stream == NULL || stream->known == stream->width || !hws_take_number(&at, &is_time) ||
        !hws_take_number(&at, &enabled) || !hws_take_number(&at, &running) ||
        ((enabled != 0 || running != 0) &&
         !(is_time_column(stream, enabled) && is_time_column(stream, running))))
        return;
    char *end;
    double scale = strtod(at, &end);
    char *name = *end == ' ' && scale > 0 && scale < 1e18 ? strndup(end + 1, HWS_NAME_SIZE) : NULL;
    if (name == NULL)
        return;
    char *part = name + strcspn(name, "@");
    if (*part != '\0')
        *part++ = '\0';
    if (hws_after(name, "cpu.") == NULL || (is_time == 0 && !hws_request_has(reader->request, name))) {
        free(name);
        return;
    }
    stream->columns[stream->known++] =
        (hws_column){name, part, scale, is_time != 0, (uint32_t)enabled, (uint32_t)running};
    if (stream->known == stream->width)
        open_stream(reader, stream);
}

static void read_row(hws_relay_reader *reader, const char *at)
{
    const hws_relayed_stream *stream = take_stream(reader, &at);
    int64_t start_ns;
    int64_t end_ns;
    if (stream == NULL || stream->ring == NULL || !hws_take_number(&at, &start_ns) ||
        !hws_take_number(&at, &end_ns) || start_ns < reader->earliest_ns || start_ns >= reader->latest_ns ||
        end_ns <= start_ns)
        return;
    int64_t *row = hws_row_begin(stream->ring);
    for (uint32_t column = 0; row != NULL && column < stream->width; column++) {
        if (hws_take_number(&at, &row[column]))
            continue;
        if ((at = hws_after(at, " -")) == NULL)
            return;
        row[column] = HWS_NOT_MEASURED;
    }
    if (row != NULL)
        hws_row_commit(stream->ring, start_ns, end_ns < reader->latest_ns ? end_ns : reader->latest_ns);
}

static void read_lost(hws_relay_reader *reader, const char *at)
{
    int64_t count;
    if (hws_take_number(&at, &count) && count < INT32_MAX && reader->count > 0 &&
        reader->streams[0].ring != NULL)
        hws_count_lost(reader->streams[0].ring, count);
}

static void read_error(const char *at, hws_error *error)
{
    int length = (int)strcspn(at, "\t");
    hws_set_error(error, HWS_ERR_DENIED, 0, "%.*s", length, at);
    hws_set_remedy(error, "%s", at + length + (at[length] == '\t'));
}

static void read_note(hws_relay_reader *reader, const char *at)
{
    hws_error note;
    read_error(at, &note);
    hws_add_note(reader->output, note.cause, note.remedy);
}

static void read_modes(hws_relay_reader *reader, const char *at)
{
    if (strcmp(at, "user") == 0 || strcmp(at, "user and kernel") == 0)
        hws_add_condition(reader->output, "cpu_modes", at);
}

static void read_ready(hws_relay_reader *reader, const char *at)
{
    reader->is_ready = true;
}

static void read_failure(hws_relay_reader *reader, const char *at)
{
    read_error(at, &reader->failure);
}

void hws_relay_read_line(hws_relay_reader *reader, const char *line)
{
    static const struct {
        const char *word;
        void (*read)(hws_relay_reader *reader, const char *at);
    } kinds[] = {
        {"row ", read_row},   {"stream ", read_stream}, {"column ", read_column},  {"lost ", read_lost},
        {"note ", read_note}, {"ready", read_ready},    {"failed ", read_failure}, {"modes ", read_modes},
    };
    for (size_t at = 0; at < HWS_LENGTH(kinds); at++) {
        const char *rest = hws_after(line, kinds[at].word);
        if (rest != NULL) {
            kinds[at].read(reader, rest);
            return;
        }
    }
}

void hws_relay_reader_free(hws_relay_reader *reader)
{
    for (size_t at = 0; at < reader->count; at++) {
        for (uint32_t column = 0; column < reader->streams[at].known; column++)
            free((char *)reader->streams[at].columns[column].counter);
        free(reader->streams[at].columns);
    }
    free(reader->streams);
}
