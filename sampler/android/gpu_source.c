/* The time that the GPU worked for an app, which Android keeps by user id. */
#include <stdlib.h>

#include "android/gpu_work.h"
#include "android/tools.h"
#include "core/lines.h"
#include "os/files.h"
#include "proc/target/set.h"

/* A driver reports its work in periods of up to a second. */
#define POLL_NS INT64_C(1000000000)
#define FIRST_POLL_NS INT64_C(50000000)
#define GPU_WORK HWS_ARGV("dumpsys", "gpu", "--gpuwork")
#define NO_TABLE                                                                                             \
    "Android keeps each app's GPU time only from version 13, and only where the driver reports it"

static const hws_counter gpu_time = {
    "app.gpu_time",
    HWS_COUNT,
    "ns",
    "Process",
    "The time that the GPU worked for the app, and for any other that shares its user id.",
    NULL,
    "overview app.process"};

enum { MOST_USERS = 32 };

typedef struct {
    const hws_os *os;
    hws_output *output;
    hws_pace *pace;
    hws_ring *ring;
    hws_target_view view;
    int64_t users[MOST_USERS]; /* All that the target has had. */
    size_t user_count;
    hws_gpu_work before;
    int64_t read_ns; /* 0 when there is no reading to count from. */
    bool is_missing;
} gpu_watch;

static bool has_table(const hws_os *os)
{
    char *text;
    bool has =
        hws_run_tool(os, GPU_WORK, &text) == 0 && hws_parse_gpu_work(text, NULL, 0, &(hws_gpu_work){0});
    free(text);
    return has;
}

/* A preset is not held up by a dumpsys that hangs: the series then comes with the first answer. */
static void list(const hws_query *query)
{
    const hws_os *os = query->context->os;
    if (!hws_query_wants(query, gpu_time.name, gpu_time.presets))
        return;
    hws_counter counter = gpu_time;
    char package[HWS_PACKAGE_SIZE];
    if (!hws_has_android_tools(query->context) || !hws_target_package(os, query->target, package)) {
        counter.reason = "it is kept only for an app on Android";
        counter.presets = NULL;
    } else if (query->preset == NULL && !has_table(os)) {
        counter.reason = NO_TABLE;
    }
    counter.status = counter.reason != NULL ? HWS_ERR_UNSUPPORTED : HWS_OK;
    hws_offer(query, &counter);
}

static hws_status open_watch(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                             hws_error *error)
{
    gpu_watch *w = *self = malloc(sizeof *w);
    if (w == NULL)
        return hws_fail_memory(error);
    *w = (gpu_watch){request->os, output, pace};
    pace->poll_ns = FIRST_POLL_NS;
    return hws_target_join(&w->view, request, output, error);
}

static void follow_users(gpu_watch *w)
{
    hws_target_look(&w->view, HWS_TARGET_POLL_NS);
    for (size_t at = 0; at < w->view.census.count && w->user_count < MOST_USERS; at++) {
        char status[1024];
        hws_read_text(w->os, status, sizeof status, "/proc/%d/status", w->view.census.processes[at].pid);
        const char *value = hws_find_value(status, "Uid");
        int64_t uid;
        if (hws_take_number(&value, &uid) && !hws_is_among_users(uid, w->users, w->user_count)) {
            w->users[w->user_count++] = uid;
            w->read_ns = 0;
        }
    }
}

static void write_row(gpu_watch *w, const hws_gpu_work *now, int64_t end_ns)
{
    hws_error why;
    if (w->ring == NULL &&
        hws_add_stream(w->output, &(hws_stream_plan){&(hws_column){gpu_time.name}, 1, POLL_NS}, &w->ring,
                       &why) != HWS_OK) {
        hws_add_note(w->output, why.cause, why.remedy);
        w->is_missing = true;
    }
    int64_t *row = w->ring != NULL && w->read_ns != 0 ? hws_row_begin(w->ring) : NULL;
    if (row == NULL)
        return;
    bool follows = now->active_ns >= w->before.active_ns && now->everyones_ns >= w->before.everyones_ns &&
                   now->errors == w->before.errors && now->everyones_ns > 0;
    *row = follows ? now->active_ns - w->before.active_ns : HWS_NOT_MEASURED;
    hws_row_commit(w->ring, w->read_ns, end_ns);
}

static void poll_watch(void *self, const hws_interval *interval)
{
    gpu_watch *w = self;
    follow_users(w);
    w->pace->poll_ns = w->user_count > 0 ? POLL_NS : 2 * FIRST_POLL_NS;
    if (w->user_count == 0 || w->is_missing)
        return;
    char *text = hws_ask_dumpsys(w->output, w->os, GPU_WORK, &(bool){false});
    hws_gpu_work now;
    bool understood = text != NULL && hws_parse_gpu_work(text, w->users, w->user_count, &now);
    if (understood) {
        write_row(w, &now, interval->end_ns);
        w->before = now;
    } else if (text != NULL && w->ring == NULL) {
        w->is_missing = true;
        hws_add_note(w->output, "Left out app.gpu_time: " NO_TABLE, NULL);
    }
    w->read_ns = understood ? interval->end_ns : 0;
    free(text);
}

static void close_watch(void *self)
{
    hws_target_leave(&((gpu_watch *)self)->view);
    free(self);
}

const hws_source hws_android_gpu_source = {
    .name = "gpu-work",
    .list = list,
    .open = open_watch,
    .poll = poll_watch,
    .close = close_watch,
};
