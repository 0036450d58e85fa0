/* cl.*: the totals that the shim keeps of a program's OpenCL calls. */
#include <inttypes.h>
#include <stdio.h>

#include "annotate/injection.h"
#include "annotate/reader.h"

#define KERNELS "OpenCL kernels", "cl.timer cl.all"
#define MEMORY "OpenCL memory", "cl.memory cl.all"

typedef struct {
    const char *name;
    const char *unit;
    const char *group;
    const char *presets;
    hws_cl_total total;
    hws_total_reading reading;
    const char *description;
    uint32_t traits;
} opencl_counter;

static const opencl_counter counters[] = {
    {"cl.kernels", "", KERNELS, HWS_CL_KERNELS, HWS_TOTAL_GROWTH, "Kernels enqueued."},
    {"cl.kernel_time", "ns", KERNELS, HWS_CL_KERNEL_TIME, HWS_TOTAL_GROWTH,
     "Time that kernels ran on the device, counted as each one ends."},
    {"cl.buffers", "", MEMORY, HWS_CL_BUFFERS, HWS_TOTAL_GROWTH, "Buffers created."},
    {"cl.images", "", MEMORY, HWS_CL_IMAGES, HWS_TOTAL_GROWTH, "Images created."},
    {"cl.svm_blocks", "", MEMORY, HWS_CL_SVM_BLOCKS, HWS_TOTAL_GROWTH,
     "Blocks of shared virtual memory allocated."},
    {"cl.bytes_allocated", "bytes", MEMORY, HWS_CL_BYTES_ALLOCATED, HWS_TOTAL_GROWTH,
     "Bytes of the buffers, images and shared virtual memory created."},
    {"cl.bytes_in_use", "bytes", MEMORY, HWS_CL_BYTES_IN_USE, HWS_TOTAL_HIGHEST,
     "Bytes created and not yet released: the most in each interval.", HWS_PEAK_MATTERS},
    {"cl.bytes_peak", "bytes", MEMORY, HWS_CL_BYTES_PEAK, HWS_TOTAL_GROWTH,
     "Growth of the most bytes ever in use. Its total is the peak.", HWS_NO_RATE},
    {"cl.bytes_leaked", "bytes", MEMORY, HWS_CL_BYTES_IN_USE, HWS_TOTAL_AT_END,
     "Bytes that had not been released when the measurement ended.", HWS_NO_RATE},
};

bool hws_opencl_concerns(const hws_query *query)
{
    for (const opencl_counter *row = counters; row < counters + HWS_LENGTH(counters); row++)
        if (hws_query_wants(query, row->name, row->presets))
            return true;
    return false;
}

void hws_opencl_offer(const hws_query *query, const hws_error *why_not)
{
    hws_error missing;
    for (const opencl_counter *row = counters; row < counters + HWS_LENGTH(counters); row++) {
        if (!hws_query_wants(query, row->name, row->presets))
            continue;
        if (why_not == NULL && hws_check_shim(&missing) != HWS_OK)
            why_not = &missing;
        hws_counter counter = {.name = row->name,
                               .kind = row->reading == HWS_TOTAL_HIGHEST ? HWS_GAUGE : HWS_COUNT,
                               .unit = row->unit,
                               .group = row->group,
                               .description = row->description,
                               .presets = row->presets,
                               .traits = row->traits};
        counter = hws_available_unless(counter, why_not);
        query->visit(query->arg, &counter);
    }
}

bool hws_opencl_is_wanted(const hws_request *request)
{
    for (size_t at = 0; at < HWS_LENGTH(counters); at++)
        if (hws_request_has(request, counters[at].name))
            return true;
    return false;
}

/* Without an interval the series get no samples: no call was seen, so nothing is known. */
static void add_series(hws_channel_reader *reader, const hws_interval *interval)
{
    reader->has_opencl_series = true;
    for (const opencl_counter *row = counters; row < counters + HWS_LENGTH(counters); row++) {
        if (!hws_request_has(reader->request, row->name))
            continue;
        hws_column column = {row->name};
        int64_t *shared = interval != NULL ? reader->channel->opencl : NULL;
        hws_ring *empty;
        hws_error why;
        hws_status status =
            shared == NULL
                ? hws_add_stream(reader->output, &(hws_stream_plan){&column, 1}, &empty, &why)
                : hws_totals_add(&reader->totals, reader->output, &column,
                                 (hws_total){row->reading, &shared[row->total], &shared[HWS_CL_RECENT_PEAK],
                                             row->total == HWS_CL_BYTES_PEAK},
                                 interval, &why);
        if (status != HWS_OK)
            hws_add_note(reader->output, why.cause, why.remedy);
    }
}

void hws_opencl_find(hws_channel_reader *reader, const hws_interval *interval)
{
    if (reader->wants_opencl && !reader->follows_opencl && HWS_LOAD(reader->channel->has_opencl)) {
        reader->follows_opencl = true;
        add_series(reader, interval);
    }
}

void hws_opencl_finish(hws_channel_reader *reader, const char *why_none)
{
    if (reader->wants_opencl && !reader->has_opencl_series) {
        add_series(reader, NULL);
        hws_add_note(reader->output, "No OpenCL call reached the tracer", why_none);
    }
    if (!reader->wants_opencl || reader->is_watchable || reader->channel == NULL)
        return;
    int64_t enqueued = HWS_LOAD(reader->channel->opencl[HWS_CL_KERNELS]);
    int64_t timed = HWS_LOAD(reader->channel->opencl[HWS_CL_KERNELS_TIMED]);
    if (timed < enqueued) {
        char cause[HWS_TEXT_SIZE];
        snprintf(cause, sizeof cause, "Only %" PRId64 " of %" PRId64 " kernels were timed", timed, enqueued);
        hws_add_note(reader->output, cause,
                     "the others failed or had not finished: call clFinish() before exit");
    }
}
