/* cl.*: puts the tracer of sampler/inject into a command, and reads the totals that it keeps. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "annotate/reader.h"
#include "os/files.h"

#define TRACER "libhwscope-opencl.so"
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

/* Beside the program, or in the library folder of the prefix that the program is installed in. */
static int open_tracer(const hws_context *context, char path[HWS_PATH_SIZE], hws_error *error)
{
    static const char *const places[] = {"", HWS_LIBRARY_FROM_PROGRAM "/"};
    const char *slash = context->program != NULL ? strrchr(context->program, '/') : NULL;
    for (size_t at = 0; slash != NULL && at < HWS_LENGTH(places); at++) {
        snprintf(path, HWS_PATH_SIZE, "%.*s/%s" TRACER, (int)(slash - context->program), context->program,
                 places[at]);
        int fd = hws_open_file(context->os, "%s", path);
        if (fd >= 0)
            return fd;
    }
    hws_set_error(error, HWS_ERR_UNSUPPORTED, 0, "the OpenCL tracer, " TRACER ", is not beside the program");
    hws_set_remedy(error,
                   "build it, which needs the OpenCL headers (for Android, the NDK too), and copy it there");
    return -1;
}

static bool has_tracer(const hws_context *context, hws_error *error)
{
    char path[HWS_PATH_SIZE];
    int fd = open_tracer(context, path, error);
    bool found = fd >= 0;
    hws_close_file(context->os, &fd);
    return found;
}

void hws_opencl_offer(const hws_query *query, const hws_error *why_not)
{
    hws_error missing;
    for (const opencl_counter *row = counters; row < counters + HWS_LENGTH(counters); row++) {
        if (!hws_query_wants(query, row->name, row->presets))
            continue;
        if (why_not == NULL && !has_tracer(query->context, &missing))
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

void hws_opencl_describe(const hws_context *context, hws_facts *facts)
{
    hws_error why = {0};
    bool available = has_tracer(context, &why);
    hws_fact_source(facts, "opencl", available, why.cause, why.remedy);
}

static hws_status append_to_variable(hws_output *output, const char *key, const char *path, hws_error *error)
{
    const char *before = getenv(key);
    before = before != NULL ? before : "";
    char *value;
    if (asprintf(&value, "%s%s%s", before, *before != '\0' ? ":" : "", path) < 0)
        return hws_fail_memory(error);
    hws_status status = hws_add_environment(output, key, value, error);
    free(value);
    return status;
}

hws_status hws_opencl_open(hws_channel_reader *reader, hws_error *error)
{
    bool wanted = false;
    for (size_t at = 0; at < HWS_LENGTH(counters); at++)
        wanted |= hws_request_has(reader->request, counters[at].name);
    if (!wanted)
        return HWS_OK;
    char path[HWS_PATH_SIZE];
    if ((reader->tracer_fd = open_tracer(reader->request->context, path, error)) < 0)
        return HWS_ERR_UNSUPPORTED;
    /* LD_PRELOAD cannot quote its separators. */
    if (strpbrk(path, " :") != NULL)
        snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), reader->tracer_fd);
    /* Both: a layer needs a loader that knows layers, and a preload misses programs that use dlsym(). */
    hws_status status = append_to_variable(reader->output, "OPENCL_LAYERS", path, error);
    return status == HWS_OK ? append_to_variable(reader->output, "LD_PRELOAD", path, error) : status;
}

/* Unless the tracer was reached, the series get no samples: nothing is known. */
static void add_series(hws_channel_reader *reader, bool reached, const hws_interval *interval)
{
    int64_t *shared = reader->channel->opencl;
    for (const opencl_counter *row = counters; row < counters + HWS_LENGTH(counters); row++) {
        if (!hws_request_has(reader->request, row->name))
            continue;
        hws_column column = {row->name};
        hws_total total = {row->reading, &shared[row->total], &shared[HWS_CL_RECENT_PEAK]};
        hws_ring *empty;
        hws_error why;
        if ((reached
                 ? hws_totals_add(&reader->totals, reader->output, &column, total, interval, &why)
                 : hws_add_stream(reader->output, &(hws_stream_plan){&column, 1}, &empty, &why)) != HWS_OK)
            hws_add_note(reader->output, why.cause, why.remedy);
    }
}

void hws_opencl_poll(hws_channel_reader *reader, const hws_interval *interval)
{
    if (reader->tracer_fd < 0)
        return;
    bool reached = HWS_LOAD(reader->channel->has_opencl);
    if (!reader->follows_opencl && (reached || interval->last)) {
        reader->follows_opencl = true;
        add_series(reader, reached, interval);
    }
    if (!interval->last)
        return;
    if (!reached)
        hws_add_note(reader->output, "No OpenCL call reached the tracer",
                     "a program that finds OpenCL with dlsym() needs an ICD loader that knows layers");
    int64_t enqueued = HWS_LOAD(reader->channel->opencl[HWS_CL_KERNELS]);
    int64_t timed = HWS_LOAD(reader->channel->opencl[HWS_CL_KERNELS_TIMED]);
    if (timed < enqueued) {
        char cause[HWS_TEXT_SIZE];
        snprintf(cause, sizeof cause, "Only %" PRId64 " of %" PRId64 " kernels were timed", timed, enqueued);
        hws_add_note(reader->output, cause,
                     "the others failed or had not finished: call clFinish() before exit");
    }
}
