/* The kinds of record, and how spans and kernels look as events. */
#include <inttypes.h>
#include <stdio.h>

#include "hwscope/sampler.h"

static const hws_field span_fields[HWS_SPAN_FIELDS] = {{"name", HWS_FIELD_TEXT}, {"thread"}, {"depth"}};
const hws_record_kind hws_span_records = {"span", span_fields, HWS_SPAN_FIELDS, .key_width = 3};

static const hws_field kernel_fields[HWS_KERNEL_FIELDS] = {
    {"name", HWS_FIELD_TEXT}, {"thread"}, {"sizes", HWS_FIELD_TEXT}, {"queued"}, {"submitted"}};
const hws_record_kind hws_kernel_records = {"kernel", kernel_fields, HWS_KERNEL_FIELDS, .key_width = 3};

static const hws_field frame_fields[HWS_FRAME_FIELDS] = {{"jank"}, {"thread"}};
const hws_record_kind hws_frame_records = {"frame", frame_fields, HWS_FRAME_FIELDS, .key_width = 1};

static const hws_field thread_fields[HWS_THREAD_FIELDS] = {{"thread"}, {"name", HWS_FIELD_TEXT}};
const hws_record_kind hws_thread_records = {"thread", thread_fields, HWS_THREAD_FIELDS, .key_width = 2};

static int64_t time_before(const hws_record *record, int field)
{
    int64_t start_ns = record->start_ns - record->origin_ns;
    int64_t wait_ns = record->values[field].number;
    return wait_ns < 0 || wait_ns > start_ns ? 0 : start_ns - wait_ns;
}

/* Its sizes, with `queued` and `submitted` in ms from the origin if they are known. */
static const char *describe_kernel(const hws_record *record, char *text, size_t size)
{
    const hws_value *sizes = &record->values[HWS_KERNEL_SIZES];
    if (record->values[HWS_KERNEL_QUEUED].number == HWS_NOT_MEASURED || sizes->number < 2)
        return sizes->bytes;
    int64_t queued_ns = time_before(record, HWS_KERNEL_QUEUED);
    int64_t submitted_ns = time_before(record, HWS_KERNEL_SUBMITTED);
    int length = snprintf(text, size, "%.*s,\"queued\":%" PRId64 ".%06d,\"submitted\":%" PRId64 ".%06d}",
                          (int)sizes->number - 1, sizes->bytes, queued_ns / 1000000,
                          (int)(queued_ns % 1000000), submitted_ns / 1000000, (int)(submitted_ns % 1000000));
    return (size_t)length < size ? text : sizes->bytes;
}

void hws_sink_record(const hws_sink *sink, const hws_record *record)
{
    if (sink->record != NULL) {
        sink->record(sink->self, record);
        return;
    }
    bool is_span = record->kind == &hws_span_records;
    if (sink->event == NULL || (!is_span && record->kind != &hws_kernel_records))
        return;
    const hws_value *values = record->values;
    char detail[256];
    sink->event(sink->self,
                &(hws_event){.kind = is_span ? HWS_EVENT_SPAN : HWS_EVENT_KERNEL,
                             .start_ns = record->start_ns,
                             .end_ns = record->end_ns,
                             .name = values[is_span ? HWS_SPAN_NAME : HWS_KERNEL_NAME].bytes,
                             .detail = is_span ? "" : describe_kernel(record, detail, sizeof detail),
                             .source = record->source,
                             .thread = (int32_t)values[is_span ? HWS_SPAN_THREAD : HWS_KERNEL_THREAD].number,
                             .depth = is_span ? (int32_t)values[HWS_SPAN_DEPTH].number : 0});
}
