#include "measure/tally.h"

#include <stdlib.h>
#include <string.h>

#include "query/arrivals.h"
#include "support/array.h"
#include "support/series_json.h"

/* A formula across streams is summed over the time that those have in common. */
struct tally_join {
    track *formula;
    arrivals *steps;
    hws_sum *sums;
    hws_sum *with_unfinished; /* Room to read it in. */
};

static void on_stream(void *self, int32_t index, const hws_stream *stream)
{
    tally *counted = self;
    tally_stream *added = counted->failed ? NULL : ARRAY_ADD(counted->streams, counted->stream_count);
    if (!(counted->failed = added == NULL))
        *added = (tally_stream){
            .label = strdup(stream->label), .width = stream->width, .period_ns = stream->period_ns};
}

/* A stream that comes late may reach back to the start, so a new formula gets the others' past as one row
 * each. */
static bool add_past(const tally *counted, const struct tally_join *join)
{
    bool added = true;
    for (size_t at = 0; added && at < join->formula->input_count; at++) {
        const track_input *input = &join->formula->inputs[at];
        const tally_stream *stream = &counted->streams[input->stream];
        if (stream->to_ns == 0)
            continue;
        int64_t *row = calloc(HWS_ROW_HEAD + stream->width, sizeof *row);
        if (row == NULL)
            return false;
        row[HWS_ROW_START] = stream->from_ns;
        row[HWS_ROW_END] = stream->to_ns;
        for (size_t leaf = 0; leaf < input->series.count; leaf++) {
            hws_sum sum = counted->sums[input->series.indexes[leaf]];
            row[input->leaves[leaf].sample_at] = sum.measured_ns == 0 ? HWS_NOT_MEASURED
                                                 : input->leaves[leaf].kind == HWS_COUNT
                                                     ? sum.total
                                                     : llround(sum.weighted / (double)sum.measured_ns);
        }
        added = arrivals_add(join->steps, input->stream, row);
        free(row);
    }
    return added;
}

static bool add_join(tally *counted, int32_t index)
{
    struct tally_join *added = ARRAY_ADD(counted->joins, counted->join_count);
    return added != NULL &&
           (added->formula = track_new((series_layout){counted->set}, (series_list){&index, 1})) != NULL &&
           (added->steps = arrivals_new(added->formula)) != NULL &&
           (added->sums = track_new_sums(added->formula)) != NULL &&
           (added->with_unfinished = track_new_sums(added->formula)) != NULL && add_past(counted, added);
}

static void free_join(struct tally_join *join)
{
    arrivals_free(join->steps);
    track_free(join->formula);
    free(join->sums);
    free(join->with_unfinished);
}

static bool add_series(tally *counted, int32_t index, const hws_series *series)
{
    if ((counted->set == NULL && (counted->set = hws_series_set_new()) == NULL) ||
        !ARRAY_GROW(counted->sums, counted->series_count) ||
        hws_series_set_add(counted->set, series, NULL) != HWS_OK)
        return false;
    counted->sums[counted->series_count++] = (hws_sum){0};
    if (series->kind != HWS_DERIVED) {
        int32_t *member = ARRAY_ADD(counted->streams[series->stream].members,
                                    counted->streams[series->stream].member_count);
        if (member != NULL)
            *member = index;
        return member != NULL;
    }
    size_t joins = counted->join_count;
    if (hws_series_set_get(counted->set, index)->stream != HWS_NONE || series->role == HWS_ROLE_INTERNAL ||
        add_join(counted, index))
        return true;
    if (counted->join_count > joins)
        free_join(&counted->joins[--counted->join_count]);
    return false;
}

static void on_series(void *self, int32_t index, const hws_series *series)
{
    tally *counted = self;
    counted->failed = counted->failed || !add_series(counted, index, series);
}

static void add_row(tally *counted, int32_t stream, const int64_t *row)
{
    tally_stream *of = &counted->streams[stream];
    of->from_ns = of->to_ns == 0 ? row[HWS_ROW_START] : of->from_ns;
    of->to_ns = row[HWS_ROW_END];
    int64_t row_ns = row[HWS_ROW_END] - row[HWS_ROW_START];
    for (const int32_t *member = of->members; member < of->members + of->member_count; member++) {
        const hws_series *series = hws_series_set_get(counted->set, *member);
        hws_sum_add(&counted->sums[*member], series->kind, row[HWS_ROW_HEAD + series->column], row_ns,
                    row_ns);
    }
    for (struct tally_join *join = counted->joins; join < counted->joins + counted->join_count; join++) {
        counted->failed |= !arrivals_add(join->steps, stream, row);
        for (const step *next; (next = arrivals_next(join->steps)) != NULL;)
            track_merge_sums(join->formula, join->sums, next->sums);
    }
}

static void on_rows(void *self, int32_t stream, const int64_t *row, size_t count)
{
    tally *counted = self;
    for (; !counted->failed && count > 0; count--, row += HWS_ROW_HEAD + counted->streams[stream].width)
        add_row(counted, stream, row);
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
    for (int32_t index = 0; index < counted->stream_count; index++)
        counted->streams[index].from_ns = counted->streams[index].to_ns = 0;
    for (int32_t index = 0; index < counted->series_count; index++)
        counted->sums[index] = (hws_sum){0};
    for (size_t at = 0; at < counted->join_count; at++)
        track_clear_sums(counted->joins[at].formula, counted->joins[at].sums);
}

void tally_free(tally *counted)
{
    for (int32_t index = 0; index < counted->stream_count; index++) {
        free(counted->streams[index].label);
        free(counted->streams[index].members);
    }
    for (size_t at = 0; at < counted->join_count; at++)
        free_join(&counted->joins[at]);
    free(counted->joins);
    free(counted->streams);
    free(counted->sums);
    hws_series_set_free(counted->set);
    cJSON_Delete(counted->messages);
    *counted = (tally){0};
}

hws_reading tally_read(const tally *counted, int32_t index)
{
    for (const struct tally_join *join = counted->joins; join < counted->joins + counted->join_count;
         join++) {
        if (join->formula->series.indexes[0] != index)
            continue;
        const step *unfinished = arrivals_unfinished(join->steps);
        track_clear_sums(join->formula, join->with_unfinished);
        track_merge_sums(join->formula, join->with_unfinished, join->sums);
        if (unfinished != NULL)
            track_merge_sums(join->formula, join->with_unfinished, unfinished->sums);
        return track_read(join->formula, 0, join->with_unfinished);
    }
    return hws_series_read(counted->set, index, counted->sums);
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
    hws_reading reading = tally_read(counted, index);
    json_add_number(entry, "value", reading.value);
    json_add_total(entry, reading, counted->sums[index]);
    json_add_number(entry, "coverage", reading.coverage);
    return entry;
}
