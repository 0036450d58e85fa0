/* The source of all that a program reports: annotations, its own counters, its presents and its OpenCL work.
 * A launched command gets a channel of its own. Any other target is searched for one that `hwscope run` made.
 */
#include <stdlib.h>
#include <string.h>

#include "annotate/injection.h"
#include "annotate/reader.h"
#include "annotate/watchable.h"
#include "proc/target/set.h"

#define POLL_NS INT64_C(25000000)
/* While messages come this fast, the channel is emptied more often, which leaves more of it for when hwscope
 * has to wait for a CPU. */
#define BUSY_POLL_NS INT64_C(5000000)
#define BUSY_NS_PER_MESSAGE 20000
#define SEARCH_POLL_NS INT64_C(250000000)

/* A process may be seen before it has executed `hwscope run`, so a new one is looked at for this many
 * censuses. */
enum { YOUNG_CENSUSES = 10 };

typedef struct {
    hws_channel_reader reader;
    hws_pace *pace;
    bool is_launched;
    bool expects_frames; /* They were asked for by name. */
    hws_injection injection;

    hws_target_view target;
    uint32_t searched_census; /* 0 to search all. */
    int watched_pid;
    bool has_watched;
    int64_t sampled_ns; /* Without a command it never ticks, and poll() samples the totals. */
} annotations;

static const hws_preset presets[] = {
    {"cl.timer", "A program's OpenCL kernels and their times."},
    {"cl.memory", "A program's OpenCL buffers, images and shared virtual memory."},
    {"cl.all", "A program's OpenCL kernels and memory."},
    {NULL, NULL},
};

static void annotate_list(const hws_query *query)
{
    static const hws_error not_launched = {
        .status = HWS_ERR_UNSUPPORTED,
        .cause = "only a program that hwscope launches can report this",
        .remedy = "record it as a command, or start it with `hwscope run` and make it the target",
    };
    if (!hws_frames_concern(query) && !hws_opencl_concerns(query))
        return;
    bool can_report =
        query->target->kind == HWS_TARGET_COMMAND || hws_may_be_watchable(query->context->os, query->target);
    hws_frames_offer(query, can_report ? NULL : &not_launched, can_report);
    hws_opencl_offer(query, can_report ? NULL : &not_launched);
}

static void annotate_describe(const hws_context *context, hws_topic topic, const hws_target *target,
                              hws_facts *facts)
{
    hws_error why = {0};
    bool has_shim = hws_check_shim(&why) == HWS_OK;
    if (topic == HWS_TOPIC_DEVICE)
        hws_fact_source(facts, "opencl", has_shim, why.cause, why.remedy);
}

static hws_status set_for_command(void *output, const char *key, const char *value, hws_error *error)
{
    return hws_add_environment(output, key, value, error);
}

static hws_status open_for_command(annotations *self, hws_error *error)
{
    const hws_request *request = self->reader.request;
    bool wants_presents = self->expects_frames && hws_check_shim(NULL) == HWS_OK;
    self->injection = (hws_injection){request->os, set_for_command, self->reader.output};
    hws_status status = hws_injection_open(
        &self->injection, request->target.pid,
        (wants_presents ? HWS_SHIM_PRESENTS : 0) | (self->reader.wants_opencl ? HWS_SHIM_OPENCL : 0), error);
    if (status == HWS_OK) {
        self->reader.channel = self->injection.channel;
        self->reader.channel->only_pid = request->no_inherit ? request->target.pid : 0;
    }
    return status;
}

static hws_status annotate_open(const hws_request *request, hws_output *output, hws_pace *pace, void **out,
                                hws_error *error)
{
    bool is_launched = request->target.kind == HWS_TARGET_COMMAND;
    if (!hws_target_has_processes(&request->target))
        return HWS_OK;
    annotations *self = *out = calloc(1, sizeof *self);
    if (self == NULL)
        return hws_fail_memory(error);
    self->reader.request = request;
    self->reader.output = output;
    self->reader.frames = (hws_frame_feed){request->os, output, hws_frames_wanted(request)};
    self->reader.wants_opencl = hws_opencl_is_wanted(request);
    self->pace = pace;
    self->is_launched = is_launched;
    self->expects_frames =
        self->reader.frames.is_wanted && (request->explain || hws_is_asked_for(output, "frame."));
    *pace = (hws_pace){.ticks = is_launched, .poll_ns = is_launched ? POLL_NS : SEARCH_POLL_NS};
    return is_launched ? open_for_command(self, error)
                       : hws_target_join(&self->target, request, output, error);
}

static void find_totals(annotations *self, const hws_interval *interval)
{
    hws_program_counters_find(&self->reader, interval);
    hws_opencl_find(&self->reader, interval);
}

/* Of a program that began since the last one ended, all is still in its channel. */
static void watch(annotations *self, hws_channel *channel, int pid, int64_t now_ns)
{
    hws_channel_reader *reader = &self->reader;
    int64_t made_ns = channel->made_ns;
    bool joins_late = made_ns < reader->since_ns || made_ns > now_ns;
    reader->channel = channel;
    reader->is_watchable = self->has_watched = true;
    reader->since_ns = self->sampled_ns = joins_late ? now_ns : made_ns;
    reader->follows_opencl = false;
    memset(reader->follows_cell, 0, sizeof reader->follows_cell);
    self->watched_pid = pid;
    self->pace->poll_ns = POLL_NS;
    hws_begin_events(reader, joins_late);
    reader->totals.joins_late = joins_late;
    find_totals(self, &(hws_interval){self->sampled_ns, self->sampled_ns});
    reader->totals.joins_late = false;
}

static void search(annotations *self, int64_t now_ns)
{
    const hws_census *census = &self->target.census;
    for (size_t at = 0; at < census->count && self->reader.channel == NULL; at++) {
        const hws_process *process = &census->processes[at];
        bool is_new =
            self->searched_census == 0 || process->joined_at + YOUNG_CENSUSES > self->searched_census;
        hws_channel *channel = is_new ? hws_map_watchable(self->reader.request->os, process->pid) : NULL;
        if (channel != NULL)
            watch(self, channel, process->pid, now_ns);
    }
    self->searched_census = census->number;
}

/* `since_ns` passes the channel's making, so that the same one is only ever joined again late. */
static void stop_watching(annotations *self)
{
    const hws_os *os = self->reader.request->os;
    hws_totals_let_go(&self->reader.totals);
    os->munmap(os, self->reader.channel, sizeof *self->reader.channel);
    self->reader.channel = NULL;
    self->reader.since_ns++;
    self->searched_census = 0;
}

static hws_status annotate_start(void *arg, int64_t start_ns, hws_error *error)
{
    annotations *self = arg;
    if (self == NULL)
        return HWS_OK;
    self->reader.totals.start_ns = self->reader.since_ns = start_ns;
    if (self->is_launched) {
        hws_begin_events(&self->reader, false);
    } else {
        hws_target_look(&self->target, 2 * HWS_TARGET_POLL_NS);
        search(self, start_ns);
    }
    return HWS_OK;
}

static void annotate_tick(void *self, const hws_interval *interval)
{
    hws_totals_sample(&((annotations *)self)->reader.totals, interval);
}

static uint32_t poll_command(annotations *self, const hws_interval *interval)
{
    uint32_t messages = hws_read_events(&self->reader, interval);
    find_totals(self, interval);
    if (!interval->last)
        return messages;
    int64_t began_ns;
    int64_t ended_ns;
    hws_command_times(self->reader.output, &began_ns, &ended_ns);
    bool has_exited = ended_ns != 0 && ended_ns <= interval->end_ns;
    hws_frame_feed_end(&self->reader.frames, has_exited && ended_ns > 0 ? ended_ns : interval->end_ns,
                       has_exited);
    /* For a total that was added while the last tick ran. */
    hws_totals_sample(&self->reader.totals, interval);
    return messages;
}

static uint32_t poll_watched(annotations *self, const hws_interval *interval)
{
    hws_target_look(&self->target, interval->last ? 0 : 2 * HWS_TARGET_POLL_NS);
    if (self->reader.channel == NULL)
        search(self, interval->end_ns);
    if (self->reader.channel == NULL)
        return 0;
    const hws_process *process = hws_census_find(&self->target.census, self->watched_pid);
    bool has_ended = process == NULL || process->stat.has_exited;
    hws_interval row = {self->sampled_ns, interval->end_ns, interval->last || has_ended};
    uint32_t messages = hws_read_events(&self->reader, &row);
    if (row.last ||
        row.end_ns - row.start_ns + self->pace->poll_ns / 2 >= self->reader.request->interval_ns) {
        hws_totals_sample(&self->reader.totals, &row);
        find_totals(self, &row);
        self->sampled_ns = row.end_ns;
    }
    /* It ended at a time that is not known, so no last frame can be measured. */
    if (row.last)
        hws_frame_feed_end(&self->reader.frames, has_ended ? 0 : row.end_ns, has_ended);
    if (has_ended)
        stop_watching(self);
    return messages;
}

static void explain_silence(annotations *self)
{
    const char *why = self->is_launched   ? (HWS_LOAD(self->reader.channel->has_shim)
                                                 ? NULL
                                                 : "the command is statically linked, set-user-ID or of "
                                                   "another architecture, so nothing can be loaded into it")
                      : self->has_watched ? NULL
                                          : "start it with `hwscope run`, as this user";
    hws_opencl_finish(
        &self->reader,
        why != NULL
            ? why
            : "a child that is statically linked, set-user-ID or of another architecture is not traced");
    if (!self->expects_frames || self->reader.frames.frames.ring != NULL)
        return;
    hws_frame_feed_open(&self->reader.frames);
    hws_add_note(self->reader.output, "The program reported no frames",
                 why != NULL ? why
                             : "it presented none through EGL, GLX or Vulkan, or is statically linked or "
                               "set-user-ID; have it call hws_frame_end()");
}

static void annotate_poll(void *arg, const hws_interval *interval)
{
    annotations *self = arg;
    int64_t messages = self->is_launched ? poll_command(self, interval) : poll_watched(self, interval);
    if (interval->last)
        explain_silence(self);
    else
        self->pace->poll_ns = self->reader.channel == NULL                           ? SEARCH_POLL_NS
                              : messages * BUSY_NS_PER_MESSAGE > self->pace->poll_ns ? BUSY_POLL_NS
                                                                                     : POLL_NS;
}

static void annotate_close(void *arg)
{
    annotations *self = arg;
    if (self->is_launched)
        hws_injection_close(&self->injection);
    else if (self->reader.channel != NULL)
        stop_watching(self);
    hws_target_leave(&self->target);
    free(self);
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
