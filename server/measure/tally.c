#include "measure/tally.h"

#include <stdlib.h>
#include <string.h>

#include "support/series_json.h"

static void on_stream(void *self, int32_t index, const hws_stream *stream)
{
    tally *counted = self;
    tally_stream *grown = counted->failed ? NULL : realloc(counted->streams, (index + 1) * sizeof *grown);
    if ((counted->failed = grown == NULL))
        return;
    counted->streams = grown;
    grown[counted->stream_count++] = (tally_stream){
        .label = strdup(stream->label), .width = stream->width, .period_ns = stream->period_ns};
}

static bool add_series(tally *counted, int32_t index, const hws_series *series)
{
    if (counted->set == NULL && (counted->set = hws_series_set_new()) == NULL)
        return false;
    hws_sum *sums = realloc(counted->sums, (index + 1) * sizeof *sums);
    if (sums == NULL)
        return false;
    counted->sums = sums;
    sums[index] = (hws_sum){0};
    if (hws_series_set_add(counted->set, series, NULL) != HWS_OK)
        return false;
    counted->series_count++;
    if (series->stream == HWS_NONE)
        return true;
    tally_stream *stream = &counted->streams[series->stream];
    int32_t *members = realloc(stream->members, (stream->member_count + 1) * sizeof *members);
    if (members == NULL)
        return false;
    stream->members = members;
    members[stream->member_count++] = index;
    return true;
}

static void on_series(void *self, int32_t index, const hws_series *series)
{
    tally *counted = self;
    counted->failed = counted->failed || !add_series(counted, index, series);
}

void tally_add_row(const tally *counted, int32_t stream, const int64_t *row, int64_t inside_ns, hws_sum *sums)
{
    const tally_stream *of = &counted->streams[stream];
    for (size_t at = 0; at < of->member_count; at++) {
        const hws_series *series = hws_series_set_get(counted->set, of->members[at]);
        if (series->kind != HWS_DERIVED)
            hws_sum_add(&sums[of->members[at]], series->kind, row[HWS_ROW_HEAD + series->column],
                        row[HWS_ROW_END] - row[HWS_ROW_START], inside_ns);
    }
}

static void on_rows(void *self, int32_t stream, const int64_t *row, size_t count)
{
    tally *counted = self;
    for (; !counted->failed && count > 0; count--, row += HWS_ROW_HEAD + counted->streams[stream].width) {
        tally_add_row(counted, stream, row, row[HWS_ROW_END] - row[HWS_ROW_START], counted->sums);
        counted->streams[stream].until_ns = row[HWS_ROW_END];
    }
}

static void on_event(void *self, const hws_event *event)
{
    tally *counted = self;
    if (event->kind != HWS_EVENT_NOTE)
        return;
    cJSON *message = json_add_object(counted->messages, NULL);
    json_add_text(message, "message", event->name);
    json_add_optional_text(message, "hint", event->detail);
}

hws_sink tally_sink(tally *counted)
{
    if (counted->messages == NULL)
        counted->messages = cJSON_CreateArray();
    return (hws_sink){counted, on_stream, on_series, on_rows, on_event};
}

void tally_clear(tally *counted)
{
    for (int32_t index = 0; index < counted->series_count; index++)
        counted->sums[index] = (hws_sum){0};
}

void tally_free(tally *counted)
{
    for (int32_t index = 0; index < counted->stream_count; index++) {
        free(counted->streams[index].label);
        free(counted->streams[index].members);
    }
    free(counted->streams);
    free(counted->sums);
    hws_series_set_free(counted->set);
    cJSON_Delete(counted->messages);
    *counted = (tally){0};
}

cJSON *tally_describe(const tally *counted, int32_t index, cJSON *list)
{
    int32_t stream = hws_series_set_get(counted->set, index)->stream;
    cJSON *entry = json_add_object(list, NULL);
    json_describe_series(entry, counted->set, index,
                         stream != HWS_NONE ? counted->streams[stream].label : NULL);
    return entry;
}

cJSON *tally_report(const tally *counted, int32_t index, cJSON *list)
{
    cJSON *entry = tally_describe(counted, index, list);
    hws_reading reading = hws_series_read(counted->set, index, counted->sums);
    json_add_number(entry, "value", reading.value);
    if (reading.exact)
        json_add_integer(entry, "total", counted->sums[index].total);
    else
        json_add_number(entry, "total", reading.total);
    json_add_number(entry, "coverage", reading.coverage);
    return entry;
}
