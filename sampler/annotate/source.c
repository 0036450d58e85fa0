/* The source of all that a launched command reports: annotations, its own counters, and its OpenCL work. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "annotate/reader.h"
#include "os/files.h"

#define POLL_NS INT64_C(25000000)
/* While messages come this fast, the channel is emptied more often, which leaves more of it for when hwscope
 * has to wait for a CPU. */
#define BUSY_POLL_NS INT64_C(5000000)
#define BUSY_NS_PER_MESSAGE 20000

static const hws_preset presets[] = {
    {"cl.timer", "A command's OpenCL kernels and their times."},
    {"cl.memory", "A command's OpenCL buffers, images and shared virtual memory."},
    {"cl.all", "A command's OpenCL kernels and memory."},
    {NULL, NULL},
};

static void annotate_list(const hws_query *query)
{
    static const hws_error not_launched = {
        .status = HWS_ERR_UNSUPPORTED,
        .cause = "only a command that hwscope launches can report this",
        .remedy = "use `hwscope record -- CMD` or `hwscope stat -- CMD`",
    };
    const hws_error *why_not = query->target->kind == HWS_TARGET_COMMAND ? NULL : &not_launched;
    hws_frames_offer(query, why_not, why_not == NULL);
    hws_opencl_offer(query, why_not);
}

static void annotate_describe(const hws_context *context, hws_topic topic, const hws_target *target,
                              hws_facts *facts)
{
    if (topic == HWS_TOPIC_DEVICE)
        hws_opencl_describe(context, facts);
}

static hws_status open_channel(hws_channel_reader *reader, hws_error *error)
{
    const hws_os *os = reader->request->os;
    void *memory = NULL;
    int result = reader->channel_fd = os->memory_fd(os, sizeof(hws_channel));
    if (result >= 0)
        result = os->mmap(os, sizeof(hws_channel), PROT_READ | PROT_WRITE, MAP_SHARED, result, 0, &memory);
    if (result < 0)
        return hws_fail_system(error, HWS_ERR_SYSTEM, -result, "cannot share memory with the command");
    reader->channel = memory;
    reader->channel->magic = HWS_CHANNEL_MAGIC;
    reader->channel->only_pid = reader->request->no_inherit ? reader->request->target.pid : 0;
    /* A path, since an inherited descriptor would not survive a wrapper that closes them. */
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), reader->channel_fd);
    return hws_add_environment(reader->output, HWS_CHANNEL_VARIABLE, path, error);
}

static hws_status annotate_open(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                                hws_error *error)
{
    if (request->target.kind != HWS_TARGET_COMMAND)
        return HWS_OK;
    hws_channel_reader *reader = *self = calloc(1, sizeof *reader);
    if (reader == NULL)
        return hws_fail_memory(error);
    reader->request = request;
    reader->output = output;
    reader->pace = pace;
    reader->tracer_fd = -1;
    reader->wants_frames = hws_frames_wanted(request);
    reader->expects_frames = reader->wants_frames && hws_is_asked_for(output, "frame.");
    *pace = (hws_pace){.ticks = true, .poll_ns = POLL_NS};
    hws_status status = open_channel(reader, error);
    return status == HWS_OK ? hws_opencl_open(reader, error) : status;
}

static hws_status annotate_start(void *self, int64_t start_ns, hws_error *error)
{
    if (self != NULL)
        ((hws_channel_reader *)self)->totals.start_ns = start_ns;
    return HWS_OK;
}

static void annotate_tick(void *self, const hws_interval *interval)
{
    hws_totals_sample(&((hws_channel_reader *)self)->totals, interval);
}

static void annotate_poll(void *self, const hws_interval *interval)
{
    hws_channel_reader *reader = self;
    int64_t messages = hws_read_events(reader, interval);
    if (!interval->last)
        reader->pace->poll_ns =
            messages * BUSY_NS_PER_MESSAGE > reader->pace->poll_ns ? BUSY_POLL_NS : POLL_NS;
    hws_program_counters_find(reader, interval);
    hws_opencl_poll(reader, interval);
    /* For a total that was added while the last tick ran. */
    if (interval->last)
        hws_totals_sample(&reader->totals, interval);
}

static void annotate_close(void *self)
{
    hws_channel_reader *reader = self;
    const hws_os *os = reader->request->os;
    if (reader->channel != NULL)
        os->munmap(os, reader->channel, sizeof *reader->channel);
    hws_close_file(os, &reader->channel_fd);
    hws_close_file(os, &reader->tracer_fd);
    free(reader);
}

const hws_source hws_annotate_source = {
    .name = "annotate",
    .presets = presets,
    .always_open = true,
    .list = annotate_list,
    .describe = annotate_describe,
    .open = annotate_open,
    .start = annotate_start,
    .tick = annotate_tick,
    .poll = annotate_poll,
    .close = annotate_close,
};
