#include <inttypes.h>
#include <stdlib.h>

#include "session/parts.h"
#include "session/summary_rows.h"
#include "storage/transfer.h"
#include "support/array.h"
#include "support/clock.h"

// NOLINTNEXTLINE(misc-redundant-expression)
_Static_assert(HWS_NOT_MEASURED == STORE_NO_VALUE,
               "values pass between the sampler and the store as they are");
_Static_assert((int)HWS_ROW_START == STORE_ROW_START && (int)HWS_ROW_END == STORE_ROW_END &&
                   (int)HWS_ROW_HEAD == STORE_ROW_HEAD,
               "and so do rows");

void *reader_allocate(reader *self, size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (memory == NULL)
        (void)refuse_memory(&self->failure);
    return memory;
}

void *reader_grow(reader *self, void *array, size_t count, size_t size)
{
    if (array_grow(array, count, size))
        return memset(*(char **)array + count * size, 0, size);
    (void)refuse_memory(&self->failure);
    return NULL;
}

static bool refuse_description(reader *self, const char *cause)
{
    return refuse(&self->failure, PROBLEM_BAD_FILE, "remove it with `hwscope delete ID`",
                  "session %" PRId64 " is damaged: %s", reader_session(self)->id, cause);
}

static bool load_stream(void *arg, const store_stream *stream)
{
    reader *self = arg;
    if (self->stream_count == HWS_MAX_STREAMS || (self->column_count += stream->width) > HWS_MAX_SERIES)
        return refuse_description(self, "it has too many streams or columns");
    reader_stream_entry *entry = reader_grow(self, &self->streams, (size_t)self->stream_count, sizeof *entry);
    if (entry == NULL)
        return false;
    self->stream_count++;
    entry->stream =
        (hws_stream){valid_utf8(stream->source), valid_utf8(stream->label), stream->width, stream->period_ns};
    entry->summary_width = SUMMARY_HEAD;
    return (entry->stream.source != NULL && entry->stream.label != NULL) || refuse_memory(&self->failure);
}

const char *role_name(hws_role role)
{
    return role == HWS_ROLE_CHOSEN ? "chosen" : role == HWS_ROLE_INPUT ? "input" : "internal";
}

static hws_series series_of(const store_series *stored)
{
    hws_series series = {.name = stored->name,
                         .unit = stored->unit,
                         .group = stored->group,
                         .description = stored->description,
                         .formula = stored->formula,
                         .scale = stored->scale,
                         .stream = stored->stream,
                         .column = stored->column,
                         .enabled = stored->enabled,
                         .running = stored->running,
                         .traits = stored->traits};
    while (series.kind < HWS_DERIVED && strcmp(kind_name(series.kind), stored->kind) != 0)
        series.kind++;
    while (series.role < HWS_ROLE_INTERNAL && strcmp(role_name(series.role), stored->role) != 0)
        series.role++;
    return series;
}

/* Summary columns follow each other, and every count and gauge has them. */
static bool place_summary(reader *self, const hws_series *series, int32_t column)
{
    if (column == HWS_NONE)
        return series->kind == HWS_DERIVED;
    if (series->stream == HWS_NONE || (uint32_t)column != self->streams[series->stream].summary_width)
        return false;
    self->streams[series->stream].summary_width += summary_column_count(series);
    return true;
}

static bool load_series(void *arg, const store_series *stored)
{
    reader *self = arg;
    hws_series series = series_of(stored);
    bool has_place =
        series.kind == HWS_DERIVED || (series.stream >= 0 && series.stream < self->stream_count &&
                                       (uint32_t)series.column < self->streams[series.stream].stream.width);
    if (!has_place || series.stream >= self->stream_count || strlen(series.name) >= HWS_NAME_SIZE)
        return refuse_description(self, "a series has no place in its stream");
    hws_error error = {0};
    if (hws_series_set_add(self->set, &series, &error) != HWS_OK)
        return error.status == HWS_ERR_NO_MEMORY ? refuse_memory(&self->failure)
                                                 : refuse_description(self, error.cause);
    if (!place_summary(self, hws_series_set_get(self->set, self->stored_count), stored->summary_column))
        return refuse_description(self, "a series has no place in its stream's summaries");
    if (reader_grow(self, &self->summary_columns, (size_t)self->stored_count, sizeof(int32_t)) == NULL)
        return false;
    self->summary_columns[self->stored_count++] = stored->summary_column;
    return true;
}

static bool load(reader *self, problem *why)
{
    if ((self->set = hws_series_set_new()) == NULL)
        return refuse_memory(why);
    store_view_streams(self->view, load_stream, self);
    if (self->failure.code == PROBLEM_NONE)
        store_view_series(self->view, load_series, self);
    return reader_succeeded(self, why);
}

static void unload(reader *self)
{
    for (int32_t index = 0; index < self->stream_count; index++) {
        free((char *)self->streams[index].stream.source);
        free((char *)self->streams[index].stream.label);
    }
    free(self->streams);
    free(self->summary_columns);
    hws_series_set_free(self->set);
}

bool reader_accepts(store_view *view)
{
    const store_session *session = store_view_session(view);
    /* Every listing carries these. A byte of a tag takes at most two in JSON. */
    if (strlen(session->name) > MAX_NAME_LENGTH || strlen(session->notes) > MAX_NOTES_LENGTH ||
        strlen(session->tags) > MAX_TAGS * (2 * MAX_TAG_LENGTH + 4) || strlen(session->started_at) > 32)
        return false;
    reader trial = {.view = view};
    problem why;
    bool accepted = load(&trial, &why);
    unload(&trial);
    return accepted;
}

reader *reader_open(store *sessions, int64_t id, problem *why)
{
    reader *self = calloc(1, sizeof *self);
    store_error error;
    if (self == NULL)
        (void)refuse_memory(why);
    else if ((self->view = store_view_open(sessions, id, &error)) == NULL)
        refuse_store(why, &error);
    else if (load(self, why))
        return self;
    reader_close(self);
    return NULL;
}

void reader_close(reader *self)
{
    if (self == NULL)
        return;
    unload(self);
    store_view_close(self->view);
    free(self);
}

bool reader_succeeded(const reader *self, problem *why)
{
    const store_error *error = store_view_error(self->view);
    if (error != NULL)
        return refuse_store(why, error);
    if (self->failure.code != PROBLEM_NONE)
        *why = self->failure;
    return self->failure.code == PROBLEM_NONE;
}

cJSON *reader_conclude(reader *self, cJSON *document, problem *why)
{
    bool succeeded = self != NULL && reader_succeeded(self, why) && (document != NULL || refuse_memory(why));
    reader_close(self);
    if (succeeded)
        return document;
    cJSON_Delete(document);
    return NULL;
}

const store_session *reader_session(const reader *self)
{
    return store_view_session(self->view);
}

hws_loss reader_loss(const reader *self)
{
    return loss_of_stored(&reader_session(self)->progress);
}

const hws_series_set *reader_series(const reader *self)
{
    return self->set;
}

int32_t reader_stream_count(const reader *self)
{
    return self->stream_count;
}

const hws_stream *reader_stream(const reader *self, int32_t index)
{
    return &self->streams[index].stream;
}

int32_t reader_summary_column(const reader *self, int32_t series)
{
    return series < self->stored_count ? self->summary_columns[series] : HWS_NONE;
}

time_range reader_whole(const reader *self)
{
    return (time_range){0, reader_session(self)->progress.duration_ns};
}

static int64_t time_within(time_range whole, double ms, int64_t fallback_ns)
{
    double ns = ms * (double)NS_PER_MS;
    return isnan(ms) ? fallback_ns : ns <= 0 ? 0 : ns >= (double)whole.to_ns ? whole.to_ns : llround(ns);
}

bool reader_range(const reader *self, double from_ms, double to_ms, time_range *out, problem *why)
{
    if (from_ms >= to_ms)
        return refuse(why, PROBLEM_INVALID, "both are milliseconds from the session's start",
                      "from (%g) must come before to (%g)", from_ms, to_ms);
    time_range whole = reader_whole(self);
    *out = (time_range){time_within(whole, from_ms, 0), time_within(whole, to_ms, whole.to_ns)};
    return true;
}

static int64_t boundary(time_range whole, size_t index, size_t count)
{
    int64_t length = whole.to_ns - whole.from_ns;
    return whole.from_ns + length / (int64_t)count * (int64_t)index +
           length % (int64_t)count * (int64_t)index / (int64_t)count;
}

time_range range_part(time_range whole, size_t index, size_t count)
{
    return (time_range){boundary(whole, index, count), boundary(whole, index + 1, count)};
}

static bool write_text(void *out, const void *bytes, size_t size)
{
    text_append(out, bytes, size);
    return !((text *)out)->failed;
}

void reader_export(reader *self, text *out)
{
    store_view_export(self->view, write_text, out);
}
