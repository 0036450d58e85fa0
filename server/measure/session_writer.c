#include "measure/session_writer.h"

#include <stdlib.h>

#include "measure/settle.h"
#include "session/loss.h"
#include "session/parts.h"
#include "session/stored_kinds.h"
#include "session/summary_rows.h"
#include "support/array.h"
#include "support/clock.h"

/* While another program holds the store, samples wait in memory for this many commits. */
enum { MOST_BUSY_COMMITS = 30 };

typedef struct {
    uint32_t width;
    int64_t end_ns;
    int64_t *row; /* The one at hand, in the session's time. */
    summariser *summaries;
} written_stream;

struct session_writer {
    store *sessions;
    store_recorder *recorder;
    hws_series_set *set;
    written_stream *streams;
    int32_t stream_count;
    const hws_record_kind **kinds; /* Of its record streams. */
    int32_t kind_count;
    int64_t start_ns;
    int64_t duration_ns;
    int busy_commits;
    problem failure;
};

static bool has_name(const char *name)
{
    return name != NULL && *name != '\0';
}

bool session_name_check(const char *name, problem *why)
{
    char *line = has_name(name) ? sessions_tidy_line(name, "a name", MAX_NAME_LENGTH, why) : NULL;
    bool valid = line != NULL || !has_name(name);
    free(line);
    return valid;
}

static const char *print_object(text *out, const cJSON *object)
{
    if (object == NULL)
        return "{}";
    json_print(out, object);
    return text_string(out);
}

/* The wall clock is read once, so a later jump in it changes nothing. */
static store_recorder *begin_session(store *sessions, const session_header *header, const char *name,
                                     problem *why)
{
    cJSON *date = cJSON_CreateObject();
    json_add_date(date, "start", clock_ns(CLOCK_REALTIME) - (clock_ns(CLOCK_BOOTTIME) - header->start_ns));
    store_session session = {.name = name,
                             .started_at = json_text(date, "start", ""),
                             .boot_ns = header->start_ns,
                             .interval_ns = header->interval_ns,
                             .simulated = header->simulated};
    text settings = {0};
    text device = {0};
    store_error error;
    store_recorder *recorder = store_record(sessions, &session, print_object(&settings, header->settings),
                                            print_object(&device, header->device), &error);
    if (recorder == NULL)
        refuse_store(why, &error);
    text_finish(&settings);
    text_finish(&device);
    cJSON_Delete(date);
    return recorder;
}

static void free_writer(session_writer *writer)
{
    if (writer == NULL)
        return;
    for (int32_t index = 0; index < writer->stream_count; index++) {
        free(writer->streams[index].row);
        summariser_free(writer->streams[index].summaries);
    }
    free(writer->streams);
    free(writer->kinds);
    hws_series_set_free(writer->set);
    free(writer);
}

session_writer *session_writer_open(store *sessions, const session_header *header, problem *why)
{
    char *name = NULL;
    if (has_name(header->name) && !(name = sessions_tidy_line(header->name, "a name", MAX_NAME_LENGTH, why)))
        return NULL;
    session_writer *writer = calloc(1, sizeof *writer);
    bool opened = (writer != NULL && (writer->set = hws_series_set_new()) != NULL) || refuse_memory(why);
    opened = opened && (writer->recorder = begin_session(sessions, header, name != NULL ? name : "", why));
    free(name);
    if (!opened) {
        free_writer(writer);
        return NULL;
    }
    writer->sessions = sessions;
    writer->start_ns = header->start_ns;
    return writer;
}

int64_t session_writer_id(const session_writer *writer)
{
    return store_recorder_id(writer->recorder);
}

static bool is_sound(const session_writer *writer)
{
    return writer->failure.code == PROBLEM_NONE;
}

static void write_stream(void *self, int32_t index, const hws_stream *stream)
{
    session_writer *writer = self;
    if (!is_sound(writer) || !(ARRAY_GROW(writer->streams, index) || refuse_memory(&writer->failure)))
        return;
    written_stream *added = &writer->streams[writer->stream_count++];
    *added = (written_stream){.width = stream->width,
                              .row = calloc(HWS_ROW_HEAD + (size_t)stream->width, sizeof(int64_t)),
                              .summaries = summariser_new(writer->set, writer->recorder, index)};
    store_add_stream(writer->recorder,
                     &(store_stream){stream->source, stream->label, stream->width, stream->period_ns});
    if (added->row == NULL || added->summaries == NULL)
        (void)refuse_memory(&writer->failure);
}

static void write_series(void *self, int32_t index, const hws_series *given)
{
    session_writer *writer = self;
    hws_error error = {0};
    if (!is_sound(writer) || !(hws_series_set_add(writer->set, given, &error) == HWS_OK ||
                               refuse_sampler(&writer->failure, &error)))
        return;
    const hws_series *series = hws_series_set_get(writer->set, index);
    store_series stored = {.name = series->name,
                           .kind = kind_name(series->kind),
                           .role = role_name(series->role),
                           .unit = series->unit,
                           .group = series->group,
                           .description = series->description,
                           .formula = series->formula,
                           .scale = series->scale,
                           .stream = series->stream,
                           .column = series->column,
                           .enabled = series->enabled,
                           .running = series->running,
                           .summary_column = HWS_NONE,
                           .traits = series->traits};
    if (series->stream == HWS_NONE ||
        summariser_add_series(writer->streams[series->stream].summaries, index, &stored.summary_column) ||
        refuse_memory(&writer->failure))
        store_add_series(writer->recorder, &stored);
}

static int64_t session_time(const session_writer *writer, int64_t boot_ns, int64_t earliest_ns)
{
    if (boot_ns <= writer->start_ns + earliest_ns)
        return earliest_ns;
    return boot_ns - writer->start_ns < STORE_MAX_TIME ? boot_ns - writer->start_ns : STORE_MAX_TIME;
}

/* A row that overlaps the one before, or has no length, is moved rather than lost, so totals stay exact. */
static void write_rows(void *self, int32_t index, const int64_t *rows, size_t count)
{
    session_writer *writer = self;
    for (; count > 0 && is_sound(writer); count--) {
        written_stream *stream = &writer->streams[index];
        int64_t *row = memcpy(stream->row, rows, (HWS_ROW_HEAD + (size_t)stream->width) * sizeof *rows);
        rows += HWS_ROW_HEAD + stream->width;
        row[HWS_ROW_START] = session_time(writer, row[HWS_ROW_START], stream->end_ns);
        row[HWS_ROW_END] = stream->end_ns = session_time(writer, row[HWS_ROW_END], row[HWS_ROW_START] + 1);
        writer->duration_ns = stream->end_ns > writer->duration_ns ? stream->end_ns : writer->duration_ns;
        store_add_row(writer->recorder, index, 0, row, stream->width);
        if (!summariser_add_sample(stream->summaries, row))
            (void)refuse_memory(&writer->failure);
    }
}

static int32_t record_stream_of(session_writer *writer, const hws_record *record)
{
    for (int32_t index = 0; index < writer->kind_count; index++)
        if (writer->kinds[index] == record->kind)
            return index;
    if (!array_grow(&writer->kinds, (size_t)writer->kind_count, sizeof(const hws_record_kind *))) {
        (void)refuse_memory(&writer->failure);
        return HWS_NONE;
    }
    writer->kinds[writer->kind_count++] = record->kind;
    store_record_stream stream = describe_record_kind(record->kind, record->source);
    return store_add_record_stream(store_recorder_records(writer->recorder), &stream);
}

static void write_record(void *self, const hws_record *record)
{
    session_writer *writer = self;
    int32_t stream = record_stream_of(writer, record);
    if (stream == HWS_NONE)
        return;
    store_record_writer *records = store_recorder_records(writer->recorder);
    int64_t row[STORE_ROW_HEAD + STORE_MOST_FIELDS];
    row[STORE_ROW_START] = session_time(writer, record->start_ns, 0);
    row[STORE_ROW_END] = session_time(writer, record->end_ns, row[STORE_ROW_START]);
    for (uint32_t at = 0; at < record->kind->width; at++) {
        const char *blob_kind = blob_kind_of(&record->kind->fields[at]);
        const hws_value *value = &record->values[at];
        row[STORE_ROW_HEAD + at] = blob_kind != NULL
                                       ? store_intern(records, blob_kind, value->bytes, (size_t)value->number)
                                       : value->number;
    }
    store_add_record(records, stream, row);
}

static void write_timed_event(session_writer *writer, const hws_event *event)
{
    bool is_span = event->kind == HWS_EVENT_SPAN;
    hws_value values[HWS_KERNEL_FIELDS] = {
        {(int64_t)strlen(event->name), event->name},
        {event->thread},
        is_span ? (hws_value){event->depth, ""} : (hws_value){(int64_t)strlen(event->detail), event->detail},
        {HWS_NOT_MEASURED},
        {HWS_NOT_MEASURED}};
    write_record(writer, &(hws_record){is_span ? &hws_span_records : &hws_kernel_records, event->start_ns,
                                       event->end_ns, values, event->source});
}

static void write_event(void *self, const hws_event *event)
{
    session_writer *writer = self;
    int64_t at_ns = session_time(writer, event->start_ns, 0);
    if (event->kind == HWS_EVENT_MARKER)
        store_add_marker(writer->recorder, &(store_marker){.at_ns = at_ns,
                                                           .text = event->name,
                                                           .kind = hws_marker_kind_name(event->marker_kind),
                                                           .source = event->source,
                                                           .thread = event->thread});
    else if (event->kind == HWS_EVENT_NOTE || event->kind == HWS_EVENT_CONDITION)
        store_add_remark(writer->recorder, &(store_remark){event_kind_name(event->kind), at_ns, event->name,
                                                           event->detail, event->source});
    else
        write_timed_event(writer, event);
}

hws_sink session_writer_sink(session_writer *writer)
{
    return (hws_sink){writer, write_stream, write_series, write_rows, write_event, write_record};
}

static store_progress progress_of(const session_writer *writer, const hws_progress *progress)
{
    store_progress stored = {.duration_ns = session_time(writer, progress->stop_ns, writer->duration_ns),
                             .samples = progress->samples};
    hws_loss lost = progress->lost;
    lost.of[HWS_LOST_SAMPLES] = progress->lost_samples;
    loss_to_stored(&lost, &stored);
    return stored;
}

bool session_writer_seal(session_writer *writer, const hws_progress *progress, problem *why)
{
    if (!is_sound(writer)) {
        *why = writer->failure;
        return false;
    }
    store_progress stored = progress_of(writer, progress);
    store_seal(writer->recorder, &stored);
    return true;
}

bool session_writer_commit(session_writer *writer, bool *stop_asked, problem *why)
{
    *stop_asked = false;
    store_error error;
    bool committed = store_commit(writer->recorder, stop_asked, &error);
    writer->busy_commits = committed ? 0 : writer->busy_commits + 1;
    return committed || (error.status == STORE_BUSY && writer->busy_commits < MOST_BUSY_COMMITS) ||
           refuse_store(why, &error);
}

bool session_writer_finish(session_writer *writer, const hws_progress *progress, const problem *cut_short_by,
                           problem *why)
{
    bool failed_unseen = cut_short_by == NULL && !is_sound(writer);
    const problem *cause = failed_unseen ? &writer->failure : cut_short_by;
    if (cause != NULL)
        write_event(writer, &(hws_event){.kind = HWS_EVENT_NOTE,
                                         .name = cause->message,
                                         .detail = cause->hint,
                                         .source = "storage"});
    store_progress stored = progress_of(writer, progress);
    store_error error;
    store *sessions = writer->sessions;
    bool finished =
        store_finish(writer->recorder, &stored, cause != NULL ? STORE_INTERRUPTED : STORE_COMPLETE, &error);
    if (failed_unseen)
        *why = writer->failure;
    else if (!finished)
        refuse_store(why, &error);
    free_writer(writer);
    if (finished)
        sessions_settle(sessions);
    return finished && !failed_unseen;
}
